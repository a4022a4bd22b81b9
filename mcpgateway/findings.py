"""Findings as verdicts and sentences. They speak of association, never of cause or diagnosis."""

import math
from dataclasses import dataclass

from mcpgateway import results
from mcpgateway.registry import Result
from mcpgateway.tables import shown
from wearables.analysis.estimator import holm
from wearables.analysis.questions import Finding
from wearables.queries.series import Series

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Asked:
    series: Series
    finding: Finding
    setting: str
    """Opens the sentence, as in "Over these 90 days"."""
    lag: int | None = None


def report(asked: list[Asked]) -> list[Result]:
    tested = {index: each.finding.coefficient.p_value for index, each in enumerate(asked) if each.finding.coefficient}
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [_result(each, adjusted.get(index, 1.0)) for index, each in enumerate(asked)]


def _result(asked: Asked, p_value: float) -> Result:
    metric, finding = asked.series.metric, asked.finding
    is_clock = metric.aggregation == "clock"
    unit = "%" if metric.log_scale else "min" if is_clock else {"%": "points"}.get(metric.unit, metric.unit)
    unit = "points" if "," in unit or unit == "score" else unit
    result: Result = {"metric": metric.key, **results.compact({"lag": asked.lag}), "verdict": "cannot_tell"}
    result |= {"estimate": None, "interval": None, "unit": unit, "n": finding.n}
    result["means"] = {name: shown(metric, value, int(metric.precision == 0)) for name, value in finding.means.items()}
    result["source"] = asked.series.source
    if finding.shortfall:
        return result | {
            "verdict": "not_enough_data",
            "sentence": f"Too little data for {metric.key}: this needs {finding.shortfall}.",
        }
    if finding.coefficient is None:
        return result | {
            "sentence": f"{metric.key} has no day-to-day noise here, as with a fixed value, so no test applies."
        }

    figures = [finding.coefficient.estimate, *finding.coefficient.interval()]
    if metric.log_scale:
        shares, reference = [math.expm1(figure) for figure in figures], next(iter(finding.means.values()))
        if "first_half" in finding.means:
            reference /= math.exp(figures[0] / 4)  # The first half's mean already holds a quarter of the change.
        in_ms = [results.rounded(share * reference, 1) for share in shares]
        result |= {"estimate_ms": in_ms[0], "interval_ms": in_ms[1:]}
        figures = [100 * share for share in shares]
    digits = 1 if metric.log_scale or is_clock else max(metric.precision, 1)
    if figures[2] - figures[1] > 30 and not (metric.log_scale or is_clock):
        digits = 0
    estimate, low, high = (round(figure, digits) + 0.0 for figure in figures)
    result |= {"estimate": estimate, "interval": [low, high]}
    spaced = unit if unit in ("%", "") else f" {unit}"
    between = f"{low:+g} to {high:+g}{spaced}"
    if p_value < SIGNIFICANT:
        rose = finding.coefficient.estimate > 0
        direction = ("earlier", "later")[rose] if is_clock else ("lower", "higher")[rose]
        also = f", about {abs(result['estimate_ms']):g} ms" if metric.log_scale else ""
        sentence = (
            f"{asked.setting}, {metric.key} was {abs(estimate):g}{spaced} {direction}{also} (95% interval "
            f"{between}), beyond its usual wander."
        )
        return result | {"verdict": "increase" if rose else "decrease", "sentence": sentence}
    several = " once the number of things tested is allowed for" * (finding.coefficient.p_value < SIGNIFICANT)
    sentence = (
        f"{asked.setting}, {metric.key} cannot be told from its usual wander{several}: a real difference of "
        f"{between} could have been missed."
    )
    return result | {"sentence": sentence}
