"""Findings as verdicts and sentences. They speak of association, never of cause or diagnosis."""

import math

from mcpgateway import results
from mcpgateway.analyses.wording import Asked, delay_of, disagreement
from mcpgateway.registry import Result
from wearables.analysis.estimator import Coefficient, holm
from wearables.analysis.regression import Change
from wearables.basics.days import Span

SIGNIFICANT = 0.05
ERRORS_TO_STAND_OUT = 4


def report(asked: list[Asked]) -> list[Result]:
    tested = {index: each.finding.p_value for index, each in enumerate(asked) if each.finding.p_value is not None}
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [_result(each, adjusted.get(index, 1.0) < SIGNIFICANT) for index, each in enumerate(asked)]


def _result(asked: Asked, is_found: bool) -> Result:
    key, finding = asked.metric.key, asked.finding
    result: Result = {"metric": key, **results.compact({"lag": asked.lag}), "verdict": "cannot_tell"}
    result |= {
        "estimate": None,
        "interval": None,
        "unit": asked.unit,
        "n": finding.n,
        "means": asked.means(with_halves=True),
    }
    result["source"] = asked.series.source
    if asked.series.guest:
        result["device"] = asked.series.guest
    means = f" {asked.plain_means}." if asked.plain_means else ""
    if asked.is_weekly:
        result["unit"] = f"{asked.unit} a day".strip()
        if finding.shortfall:
            means = " The known days need not be typical of a week: get_training_summary gives the totals."
        else:
            result["per_week"] = {"means": asked.means(weekly=True)}
    if finding.shortfall:
        sentence = f"Too little data to test {key}: this needs {finding.shortfall}.{means}"
        return result | {"verdict": "not_enough_data", "sentence": sentence}
    if finding.coefficient is None:
        return result | {"sentence": f"{key} has no noise here, as with a fixed value, so no test applies.{means}"}
    if asked.kind == "search" and not is_found:
        return _no_date(asked, finding.coefficient, result)
    result |= _figures(asked, result)
    if is_found:
        result["verdict"] = "increase" if finding.coefficient.estimate > 0 else "decrease"
    sentence = _found(asked, result) if is_found else _not_found(asked)
    if finding.change:
        result |= _dates(asked, finding.change, is_found)
        sentence += _when(asked, finding.change, is_found)
    elif asked.kind == "trend" and is_found:
        result["shape"] = "slope"
    said = disagreement(asked, is_found=is_found)
    needs_means = asked.is_weekly or asked.kind in ("step", "apart") or finding.change is not None
    return result | {"sentence": sentence + (said or (means if needs_means else ""))}


def _figures(asked: Asked, result: Result) -> Result:
    estimate, *interval = asked.differences(asked.bounds)
    figures: Result = {"estimate": estimate, "interval": interval}
    if asked.is_weekly:
        estimate, *interval = asked.differences(asked.bounds, weekly=True)
        figures["per_week"] = {"estimate": estimate, "interval": interval} | result["per_week"]
    if asked.metric.log_scale:
        reference = next(iter(asked.finding.means.values()))
        if "first_half" in asked.finding.means:
            reference /= math.exp(asked.bounds[0] / 4)  # The first half's mean already holds a quarter of the change.
        in_ms = [results.rounded(math.expm1(figure) * reference, 1) for figure in asked.bounds]
        figures |= {"estimate_ms": in_ms[0], "interval_ms": in_ms[1:]}
    return figures


def _between(asked: Asked) -> str:
    _, low, high = asked.differences(asked.bounds, weekly=asked.is_weekly)
    return f"{low:+g} to {high:+g}{asked.suffix}"


def _allowing(asked: Asked) -> str:
    """Says why an interval that leaves out zero is no finding."""
    _, low, high = asked.bounds
    search = "the search for a date and " if asked.finding.change is not None else ""
    return f" after allowing for {search}the number of things tested" if low * high > 0 else ""


def _found(asked: Asked, result: Result) -> str:
    (estimate,) = asked.differences(asked.bounds[:1], weekly=asked.is_weekly)
    words = ("earlier", "later") if asked.metric.aggregation == "clock" else ("lower", "higher")
    also = f", about {abs(result['estimate_ms']):g} ms" if asked.metric.log_scale else ""
    setting = "After its clearest step against before" if asked.kind == "search" else asked.setting
    return (
        f"{setting}, {asked.metric.key} was {abs(estimate):g}{asked.suffix} {words[asked.bounds[0] > 0]}{also} "
        f"(95% interval {_between(asked)}), beyond its usual wander."
    )


def _not_found(asked: Asked) -> str:
    return (
        f"{asked.setting}, {asked.metric.key} cannot be told from its usual wander{_allowing(asked)}: a real "
        f"difference of {_between(asked)} could have been missed."
    )


def _no_date(asked: Asked, size: Coefficient, result: Result) -> Result:
    """The best of many dates flatters any step, so its date and figures are kept back."""
    unseen = ERRORS_TO_STAND_OUT * float(size.weights @ size.errors)
    largest = max(map(abs, asked.differences([*asked.bounds, unseen], weekly=asked.is_weekly)))
    sentence = (
        f"No date stands out on which {asked.metric.key} changed by more than its usual wander, after allowing for the "
        f"search. A step of about {largest:g}{asked.suffix} could have been missed; analyze_trend tests a gradual one."
    )
    result.pop("per_week", None)
    return result | {"means": {}, "change_date": None, "sentence": sentence}


def _as_change_dates(asked: Asked, change: Change) -> tuple[str, Span]:
    delay = delay_of(asked.metric)
    return str(change.day - delay), Span(change.between.start - delay, change.between.end - delay)


def _dates(asked: Asked, change: Change, is_found: bool) -> Result:
    day, between = _as_change_dates(asked, change)
    dates = {"change_date": day, "change_date_interval": [str(between.start), str(between.end)]}
    return {"shape": "step" if change.beats_slope else "slope", **dates} if is_found else {}


def _when(asked: Asked, change: Change, is_found: bool) -> str:
    day, between = _as_change_dates(asked, change)
    when = f"around {day} (95% interval {between})" if between.days > 1 else f"on {day}"
    if not is_found:
        return f" If it did change, a step {when} fits better than a steady slope."
    if change.beats_slope:
        return f" A step {when} fits better than a steady slope."
    return f" A steady slope fits better than a step, so it may have no one date; as a step, it came {when}."
