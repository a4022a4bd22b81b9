"""What the view needs beyond a result's text. A host may hold an older view, so keys are only ever added."""

from collections.abc import Iterable, Sequence

from mcpgateway import results
from mcpgateway.registry import Call, Result
from wearables.basics.days import Span
from wearables.metrics import Metric
from wearables.queries import extent, readiness
from wearables.queries.keys import known_keys
from wearables.queries.roster import Standing

KEY = "wearables/view"
# Claude puts a file in place of a result of over 150,000 characters. The picture stands in for a larger chart.
MOST_CHART_BYTES = 80_000
TREND_DAYS = 28
CHARTED_SIGNALS = ("HRV", "pulse", "sleep")
# The catalogue's labels are too long for a row of figures on a phone.
SHORT_LABELS = {
    "total_h": "Sleep",
    "bedtime": "Went to bed",
    "wake_time": "Got up",
    "avg_hrv": "HRV",
    "hrv_sdnn": "HRV (SDNN)",
    "lowest_hr": "Lowest pulse",
    "ctl": "Fitness",
    "atl": "Fatigue",
}


def meta(call: Call, tool_name: str, extras: Result) -> Result:
    athletes = [{"name": who.athlete.name, "today": str(who.athlete.today())} for who in call.access.athletes]
    view: Result = {"tool": tool_name, "athletes": athletes, **results.compact(extras)}
    if "athlete" in call.arguments:
        view["athlete"] = call.who.athlete.name
        if "chart" in view and not extent.has_nights(call.who):
            view["lacks_nights"] = True
    if tool_name == "get_metric_chart":
        view["metrics"] = known_keys(call.who, call["metrics"])
    if results.size(view.get("chart")) > MOST_CHART_BYTES:
        del view["chart"]
    return {KEY: view}


def labels(metrics: Iterable[Metric]) -> list[Result]:
    return [
        {
            "key": each.key,
            "label": SHORT_LABELS.get(each.key, each.label),
            "unit": "" if each.unit in ("score", each.key) else each.unit,
        }
        for each in metrics
    ]


def trends(standings: Sequence[Standing]) -> list[Result]:
    """From the history that the rows were judged by, so they cost no query."""
    return [_trend(standing) for standing in standings]


def _trend(standing: Standing) -> Result:
    history, span = readiness.as_preferred(standing.who, standing.history), Span.ending(standing.day, TREND_DAYS)
    measured = {
        name: max(held, key=lambda series: max(series.numbers))
        for name in CHARTED_SIGNALS
        if (held := [series for series in history.among(readiness.SIGNALS[name]) if series.numbers])
    }
    trend: Result = {"athlete": standing.who.athlete.name, "metrics": [each.metric.key for each in measured.values()]}
    if "HRV" in measured:
        # One line through two devices would show their difference as a change.
        numbers = measured["HRV"].as_of(standing.day).numbers
        trend |= {"end": str(span.end), "hrv": [results.rounded(numbers.get(day)) for day in span]}
    return trend
