from datetime import date

from mcpgateway import results
from mcpgateway.parameters import ATHLETE, BUCKET, DATE, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded, scaled
from mcpgateway.tables import daily_table, shown
from wearables.access import Authorised
from wearables.analysis.baseline import FEWEST_DAYS
from wearables.days import Span
from wearables.errors import UserError
from wearables.metrics import CATALOGUE, FITNESS
from wearables.models import Connection, Tag
from wearables.providers.intervals.normalize.wellness import METRICS
from wearables.queries import daily, events, readiness, setup, sources, tags
from wearables.queries.gaps import Provenance

# These have tools of their own, or can be worked out from the other columns.
ELSEWHERE = ("ramp_rate", "eftp_w", "steps", "floors", "spo2_avg", "avg_breath", "avg_hr", "vo2_max")
WELLNESS = ("ctl", "atl", "form", "load", "avg_hrv", "lowest_hr", *(key for key in METRICS if key not in ELSEWHERE))
RATINGS = ("sleep_quality", "mood", "motivation", "soreness", "fatigue_rating", "stress_rating", "injury")


@tool("Wellness", ATHLETE, *date_range(30), BUCKET)
def get_wellness(call: Call) -> Result:
    """Use for daily fitness (ctl), fatigue (atl), form and load beside HRV, resting heart rate, sleep, weight, own
    ratings and custom fields. Future dates are projections."""
    setup.training_source(call.who)
    loaded = daily.load(call.who, list(dict.fromkeys(WELLNESS)), call.span, with_custom=True)
    return daily_table(call.who, loaded, call["bucket"], name_empty=False)


@tool("Training readiness", ATHLETE, DATE)
def get_training_readiness(call: Call) -> Result:
    """Use for "train hard or rest?": form from completed load, last night against the athlete's own baseline, the
    day's plan, and sick or injured marks."""
    who, day = call.who, call.day
    if not who.connections:
        raise UserError(daily.no_source(who, ["avg_hrv"]))
    night = readiness.night_before(who, day)
    values = daily.load_if_any(who, [*FITNESS, "readiness_score", *RATINGS], Span(day, day))
    provenance = night.provenance
    provenance.add(values.provenance)
    figures = {key: shown(series.metric, series.values.get(day)) for key, series in values.series.items()}
    body: Result = {"date": day} | {key: value for key, value in figures.items() if key not in RATINGS}
    body["last_night"] = {signal.metric.key: signal_figures(signal) for signal in night.signals}
    body["own_ratings"] = {key: _rating(key, figures[key]) for key in RATINGS if figures.get(key) is not None}
    if not night.signals:
        latest = f" The latest is {night.latest}." if night.latest else ""
        provenance.notes.append(f"There is no night for {day}, so recovery cannot be judged.{latest}")
    elif any(signal.baseline is None for signal in night.signals):
        provenance.notes.append(f"A baseline needs {FEWEST_DAYS} nights in the 60 days before.")
    if not sources.optional_source(who, Connection.Provider.INTERVALS):
        provenance.notes.append("Fitness, form and the plan need an Intervals.icu connection.")
    elif figures.get("form") is None:
        provenance.notes.append(f"There are no fitness values for {day}.")
    return results.answer(who, results.compact(body) | _calendar(who, day, provenance), provenance)


def signal_figures(signal: readiness.Signal) -> Result:
    metric, baseline = signal.metric, signal.baseline
    figures: Result = {"value": shown(metric, signal.value), "unit": metric.unit, "source": signal.source}
    if baseline is None:
        return figures | {"status": "no baseline yet"}
    return figures | {
        "usual": shown(metric, baseline.usual),
        "usual_range": [shown(metric, baseline.low), shown(metric, baseline.high)],
        "status": baseline.position(signal.value),
    }


def _rating(key: str, value: object) -> str:
    steps = CATALOGUE[key].unit.split(", ")
    return next((step for step in steps if step.startswith(f"{value} ")), str(value)) + " (lower is better)"


def _calendar(who: Authorised, day: date, provenance: Provenance) -> Result:
    body: Result = {}
    marks = []
    if sources.optional_source(who, Connection.Provider.INTERVALS):
        entries, calendar = events.overlapping(who, Span(day, day))
        provenance.add(calendar)
        body["plan"] = [
            results.compact(
                {
                    "name": entry.event.name,
                    "type": entry.event.sport,
                    "race": entry.event.category if entry.event.category in events.RACES else None,
                    "moving_min": scaled(entry.event.moving_s, 60, 0),
                    "load": rounded(entry.event.load),
                    "status": entry.outcome,
                }
            )
            for entry in entries
            if entry.outcome
        ]
        marks += [
            {"mark": event.category, "name": event.name, "from": event.start_day, "to": event.end_day}
            for event in (entry.event for entry in entries)
            if event.category in events.UNWELL
        ]
    if sources.optional_source(who, Connection.Provider.OURA):
        rest: list[Tag] = list(tags.overlapping(who, Span(day, day))[0].filter(kind="rest_mode"))
        marks += [{"mark": "ring in rest mode", "from": tag.start_day, "to": tag.end_day or "ongoing"} for tag in rest]
    return body | {"marks": marks}
