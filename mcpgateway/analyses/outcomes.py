"""The metrics to test, as the estimator takes them."""

from collections.abc import Sequence
from datetime import date

from mcpgateway.registry import Call
from wearables.access import Authorised
from wearables.analysis.regression import Outcome
from wearables.analysis.stretches import SHORTEST_CHANGE_DAYS
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.metrics import FITNESS, VOLUME, metric_for
from wearables.queries import any_metric, cycle, daily, devices, roles
from wearables.queries.conditions import drop_note_on_today, incomplete_days
from wearables.queries.derived import DERIVED
from wearables.queries.keys import known_keys
from wearables.queries.series import Daily, Series

MOST_METRICS = 8
HRV = ("avg_hrv", "hrv_sdnn")
USUAL = (("total_h",), HRV, ("lowest_hr", "resting_hr"))
USUAL_FOR_A_SPORT = ("distance_km", "moving_h")
ASSOCIATION = (
    "These are associations in one person's data: other things that changed at the same time may explain them."
)


def load(call: Call, span: Span, is_enough: devices.Enough, *, sport_is_used: bool = False) -> Daily:
    """`sport_is_used` where sport_type already narrows something else."""
    who = call.who
    keys = known_keys(who, call["metrics"] or [])
    if len(keys) > MOST_METRICS:
        raise UserError(f"Each metric makes every finding harder to show: pass at most {MOST_METRICS}.")
    for key in keys:
        if key in DERIVED or key in set(FITNESS) - {"load"}:
            base = DERIVED[key].inputs[0] if key in DERIVED else "load"
            raise UserError(
                f"{key} is smoothed over days, so any test would overstate it: test {base}, or see it with get_metrics."
            )
        if metric_for(key).is_text:
            raise UserError(f"{key} is text, not a number: see it with get_metrics.")
    if not keys and call["sport_type"] and not sport_is_used:
        keys = list(USUAL_FOR_A_SPORT)
    elif not keys:
        has = daily.without_notes(who, [key for group in USUAL for key in group], span).series
        keys = [_usual(group, has, is_enough) for group in USUAL]
        measured = [key for key in HRV if key in has and has[key].values and key not in keys]
        if measured and len(roles.devices(who)) > 1:
            call.notes.append(f"{measured[0]} is another device's measure of HRV: pass it in metrics to test it.")
    sport = None if sport_is_used and not set(keys) & set(VOLUME) else call["sport_type"]
    return devices.one_each(any_metric.load(who, keys, span, sport), is_enough)


def _usual(group: Sequence[str], has: dict[str, Series], is_enough: devices.Enough) -> str:
    """The fullest, unless its device has given way to one that measures another of the group for long enough."""
    fullest = _fullest(group, has)
    ends = {key: max(has[key].values) for key in group if key in has and has[key].values}
    later = (key for key, end in ends.items() if (end - ends.get(fullest, end)).days >= SHORTEST_CHANGE_DAYS)
    return next((key for key in later if is_enough(has[key].as_of(ends[key]))), fullest)


def _fullest(group: Sequence[str], has: dict[str, Series]) -> str:
    """The first that has half as many days as any."""
    days = {key: len(has[key].values) for key in group if key in has}
    return next((key for key, count in days.items() if 2 * count >= max(days.values())), group[0])


def earlier(who: Authorised, loaded: Daily, days: int) -> dict[str, dict[date, float]]:
    """By metric, the same device's values from before the range."""
    keys = [key for key, series in loaded.series.items() if series.values and key not in VOLUME]
    found = daily.without_notes(who, keys, Span.ending(loaded.span.start - DAY, days)).series if keys else {}
    return {
        key: own.on_a_line for key, series in found.items() if (own := series.by_device.get(loaded.series[key].device))
    }


def of(
    call: Call, loaded: Daily, beside: Sequence[dict[date, float]] = (), *, allow_for_cycle: bool = True
) -> list[tuple[Series, Outcome]]:
    notes, covariates = loaded.provenance.notes, list(beside)
    if allow_for_cycle and set(loaded.series) - set(VOLUME) and (phases := cycle.luteal(call.who, loaded.span)):
        covariates += [{day: float(is_luteal) for day, is_luteal in phases.items()}, dict.fromkeys(phases, 1.0)]
        notes.append("The phase of the cycle is allowed for.")
    outcomes = []
    for key, series in loaded.series.items():
        if key in VOLUME:
            unknown = incomplete_days(call.who, loaded.span, key, call["sport_type"]) if series.values else set()
            values = {day: value for day, value in series.numbers.items() if day not in unknown}
            outcomes.append((series, Outcome(values, is_training=True)))
        else:
            outcomes.append((series, Outcome(series.on_a_line, series.metric.log_scale, covariates)))
    if any(outcome.is_training and outcome.values for _, outcome in outcomes):
        drop_note_on_today(notes)
        notes.append("Training leaves out today, and days with a withheld or unscored activity.")
    return outcomes
