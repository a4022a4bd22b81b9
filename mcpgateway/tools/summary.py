from dataclasses import replace
from typing import Any

from mcpgateway import results, totals
from mcpgateway.dates import read_date
from mcpgateway.parameters import ATHLETE, BUCKET, SPORT_TYPE, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from wearables.analysis.buckets import MOST_ROWS, Bucket, aggregate, bucket_of
from wearables.analysis.shown import shown
from wearables.basics.days import DAY, Span, intersect
from wearables.basics.errors import UserError
from wearables.basics.text import counted, quoted
from wearables.models import Activity, Connection
from wearables.queries import (
    activities,
    daily,
    events,
    heart_zones,
    one_activity,
    races,
    roles,
    scoring,
    stand_ins,
    training,
)
from wearables.queries.gaps import Provenance, synced_days_of
from wearables.queries.series import Daily
from wearables.queries.training import Totals

MOST_SPORT_ROWS = 120
NIGHTS = ("total_h", "avg_hrv")
LABELS = {"week": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}
Periods = dict[str, tuple[Totals, bool]]
"""By label, each with whether it is partial."""


@tool(
    "Training summary",
    ATHLETE,
    *date_range(84),
    replace(BUCKET, choices=("week", "month")),
    SPORT_TYPE,
    Parameter("before", description="Race name or date: the days_back before it"),
    Parameter("with_sleep", "boolean", "Add mean sleep and HRV"),
)
def get_training_summary(call: Call) -> Result:
    """Use for training totals by week and sport: hours, distance, load, intensity mix, monotony, and the plan, done
    or ahead."""
    who, span = call.who, _span(call)
    connection = roles.best(who, "calendar")
    if not connection and not call["before"]:
        span = call.past_span
    whole, provenance = _totals(call, span, connection)
    bucket: Bucket = call["bucket"] or ("week" if span.days <= 7 * MOST_ROWS else "month")
    periods = _periods(call, whole, bucket)
    if connection:
        provenance.notes += _edge_notes(call, whole, bucket, connection)
    body = {"period": results.period(span), "sport_type": call["sport_type"]}
    body |= _tables(call, whole, periods, bucket, provenance)

    def advice(newest_dropped: list[Any]) -> str:
        return f"For the rest, pass start_date={span.start} and end_date={periods[newest_dropped[0]][0].span.end}."

    return results.keep_latest(results.answer(who, results.compact(body) | {"rows": body["rows"]}, provenance), advice)


def _tables(call: Call, whole: Totals, periods: Periods, bucket: Bucket, provenance: Provenance) -> Result:
    lived, has_training = _lived(whole), bool(activities.recorders(call.who))
    nights = daily.load_if_any(
        call.who, stand_ins.as_measured(call.who, NIGHTS) if call["with_sleep"] and lived else (), lived or whole.span
    )
    provenance.add(nights.provenance)
    rows, by_sport = [], []
    for label, (part, _) in periods.items():
        rows.append({bucket: label} | totals.figures(part, has_training) | _nights(nights, part.span))
        by_sport += [{bucket: label, "sport": sport} | totals.volume(done) for sport, done in _by_sport(part).items()]
    if len(by_sport) > MOST_SPORT_ROWS:
        by_sport = []
        provenance.notes.append(f"The range is too long to split each {bucket} by sport: ask for a shorter one.")
    return {
        "total": results.compact(totals.figures(whole, has_training) | {"monotony": None}) if periods else None,
        "total_by_sport": {
            sport: results.compact(totals.volume(done) | totals.mix(done)) for sport, done in _by_sport(whole).items()
        },
        **results.table_of(rows),
        "partial": [label for label, (_, is_partial) in periods.items() if is_partial],
        "by_sport": results.table_of(by_sport) if by_sport else None,
    }


def _span(call: Call) -> Span:
    if not (before := call["before"]):
        return call.span
    if call["end_date"]:
        raise UserError("before sets the end of the range: send it or end_date, not both.")
    try:
        day, what = read_date("before", before, call.who.athlete.today()), ""
    except UserError:
        race = races.latest_named(call.who, events.calendar_of(call.who), before)
        day, what = race.start_day, f"the race {quoted(race.name)} on "
    call.notes.append(f"The range ends the day before {what}{day}, and weeks are counted back from there.")
    bounded = replace(call, arguments=call.arguments | {"end_date": str(day - DAY)}).span
    if bounded.end >= day:
        raise UserError(f"start_date must be earlier than {day}, the day of before.")
    return bounded


def _lived(whole: Totals) -> Span | None:
    return Span(whole.span.start, min(whole.span.end, whole.today)) if whole.span.start <= whole.today else None


def _totals(call: Call, span: Span, connection: Connection | None) -> tuple[Totals, Provenance]:
    who, sport = call.who, call["sport_type"]
    whole = Totals(span, who.athlete.today(), [])
    provenance, everything = Provenance(), []
    if lived := _lived(whole):
        found = activities.in_span(who, lived)
        provenance, everything = found.provenance, found.newest_first
        whole = replace(
            whole,
            recorded=[each for each in found.recorded if activities.is_of(each, sport)],
            detected=[each for each in found.detected if activities.is_of(each, sport)],
        )
        one_activity.add_intensity_mixes(who, whole.recorded)
        provenance.notes += scoring.notes(whole.recorded) + heart_zones.mix_notes(who, whole.recorded)
    if connection:
        entries, calendar = events.overlapping(who, span)
        provenance.add(calendar)
        whole = replace(whole, sessions_planned=events.sessions_in(entries, span, sport))
    if lived and not sport and daily.has_source(who, ["load"]):
        whole = replace(whole, daily_load=daily.load_if_any(who, ["load"], lived).series["load"].numbers)
        if lacking := activities.beyond_the_load(who, lived):
            provenance.notes.append(f"Total load may lack {lacking}.")
    provenance.notes += totals.notes(whole, everything, is_one_sport=bool(sport))
    if lived and not whole.recorded + whole.detected:
        others = ", ".join(sorted({each.sport for each in everything} - {""}))
        what = f"activity of type {quoted(sport)}" if sport else "activity"
        provenance.notes.append(
            f"No {what} is stored for {lived}." + (f" The types there are {others}." if others else "")
        )
    return whole, provenance


def _edge_notes(call: Call, whole: Totals, bucket: Bucket, connection: Connection) -> list[str]:
    """What lies at the end of the range, or just past it."""
    found, end, sessions = [], whole.span.end, whole.sessions_planned
    if end > whole.today:
        found.append(f"Days after {whole.today} are still to come: they count in the plan's figures only.")
        last = max((entry.event.start_day for entry in sessions), default=whole.today)
        if last <= whole.today or bucket_of(last, bucket).end < end:
            found.append(f"Nothing is planned in this range after {max(last, whole.today)}.")
    rest = Span(end + DAY, bucket_of(end, bucket).end)
    if end >= whole.today and rest.days > 0 and not call["before"]:
        entries = events.entries(call.who, connection, rest)
        if later := [each for each in entries if each.outcome and activities.is_of(each.event, call["sport_type"])]:
            found.append(
                f"The {bucket}'s plan goes on after {end}, with {counted(len(later), 'more session')} and a load "
                f"of {training.total([entry.load for entry in later]) or 0:.0f}: pass end_date={rest.end} to count it."
            )
    if any(entry.event.category in events.RACES and entry.event.start_day == end for entry in sessions):
        found.append(f"The figures include the race on {end}. For the build-up alone, pass before={end}.")
    return found


def _periods(call: Call, whole: Totals, bucket: Bucket) -> Periods:
    """A week with no training is a row of zeros, but only once it has been synced and training has begun."""
    known = synced_days_of(call.who, activities.counted_sources(call.who))
    days = [a.day for a in whole.recorded + whole.detected] + [e.event.start_day for e in whole.sessions_planned]
    days += [day for day, load in whole.daily_load.items() if load]
    last = min(whole.span.end, max([*days, whole.today]))
    known = [*known, Span(whole.today + DAY, last)]
    day = max(whole.span.start, min([*days, last - 7 * MOST_ROWS * DAY]))
    shift = (whole.span.end + DAY).weekday() * DAY if call["before"] and bucket == "week" else 0 * DAY
    periods = {}
    while day <= last:
        unshifted = bucket_of(day - shift, bucket)
        calendar = Span(unshifted.start + shift, unshifted.end + shift)
        (span,) = intersect([calendar], [whole.span])
        if intersect([span], known):
            is_under_way = span.start <= whole.today < span.end
            periods[calendar.start.strftime(LABELS[bucket])] = whole.within(span), span != calendar or is_under_way
        day = calendar.end + DAY
    return periods


def _nights(nights: Daily, span: Span) -> Result:
    """Means of the nights that ended in `span`."""
    figures: Result = {}
    for key, series in nights.series.items():
        values = [value for day, value in series.numbers.items() if day in span]
        figures[key] = shown(series.metric, aggregate(values, "mean"))
        if key == "total_h":
            figures["nights"] = len(values)
    return figures


def _by_sport(part: Totals) -> dict[str, list[Activity]]:
    sports: dict[str, list[Activity]] = {}
    for activity in part.readable:
        sports.setdefault(activity.sport, []).append(activity)
    for activity in part.detected:
        sports.setdefault(f"{activity.sport} (ring only)", []).append(activity)
    return dict(sorted(sports.items()))
