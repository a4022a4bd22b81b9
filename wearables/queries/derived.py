"""Catalogue metrics that are worked out from others when asked for, so a change of setting applies at once."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.analysis import rolling
from wearables.basics.days import Span
from wearables.models import Activity
from wearables.queries import activities, daily
from wearables.queries.series import Daily
from wearables.queries.training import Totals


@dataclass(frozen=True)
class Derived:
    inputs: tuple[str, ...]
    """The first decides the device."""
    compute: Callable[[Authorised, Daily], dict[date, float]]
    rule: str
    days: int = rolling.WEEK


def _debt(who: Authorised, loaded: Daily) -> dict[date, float]:
    nights, naps = loaded.series["total_h"], loaded.series.get("naps_h")
    same_device = naps.numbers if naps and naps.by_device.keys() <= nights.by_device.keys() else {}
    return rolling.sleep_debt(nights.numbers, same_device, who.athlete.sleep_need_h)


def _regularity(who: Authorised, loaded: Daily) -> dict[date, float]:
    asleep = loaded.series.get("asleep_spans")
    spans = {
        day: [(int(start), int(end)) for start, end in (span.split(":") for span in str(text).split())]
        for day, text in (asleep.values.items() if asleep else ())
    }
    return rolling.sleep_regularity(spans)


def known_loads(who: Authorised, loaded: Daily) -> dict[date, float]:
    """A day with an unscored activity, or a stub of which its load shows nothing, is not a rest day."""
    loads = loaded.series["load"].numbers
    totals = Totals(loaded.span, who.athlete.today(), activities.recorded_in(who, loaded.span), loads)
    unknown = totals.incomplete_days("load")
    return {day: load for day, load in loads.items() if day not in unknown}


def withheld_loads(who: Authorised, recorded: list[Activity], span: Span) -> dict[date, float]:
    """By day, what the daily load shows of the activities that are withheld."""
    if not any(activity.is_stub for activity in recorded):
        return {}
    series = daily.without_notes(who, ["load"], span).series.get("load")
    totals = Totals(span, who.athlete.today(), recorded, series.numbers if series else {})
    return {day: load for day, load in totals.withheld_loads.items() if load}


_WEEK_OF_LOAD = "needs seven days of known load"
DERIVED = {
    "sleep_debt_h": Derived(
        ("total_h", "naps_h"),
        _debt,
        "is against a need of {need:g} h over 14 days, naps included; missing nights are skipped, and 5 are needed",
        rolling.FORTNIGHT,
    ),
    "sleep_regularity": Derived(
        ("bedtime", "asleep_spans"),
        _regularity,
        "covers 14 days, and 100 is the same times every day; it needs 5 pairs of nights",
        rolling.FORTNIGHT,
    ),
    "hrv_7d": Derived(
        ("avg_hrv",),
        lambda who, loaded: rolling.weekly_hrv(loaded.series["avg_hrv"].numbers),
        "needs 3 of the 7 nights",
    ),
    "hrv_sdnn_7d": Derived(
        ("hrv_sdnn",),
        lambda who, loaded: rolling.weekly_hrv(loaded.series["hrv_sdnn"].numbers),
        "needs 3 of the 7 nights",
    ),
    "hrv_cv_pct": Derived(
        ("avg_hrv",),
        lambda who, loaded: rolling.hrv_variation(loaded.series["avg_hrv"].numbers),
        "is of ln(HRV), and needs 5 of the 7 nights",
    ),
    "monotony": Derived(("load",), lambda who, loaded: rolling.monotony(known_loads(who, loaded)), _WEEK_OF_LOAD),
    "strain": Derived(("load",), lambda who, loaded: rolling.strain(known_loads(who, loaded)), _WEEK_OF_LOAD),
}
