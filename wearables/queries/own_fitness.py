"""Fitness, fatigue and form from the activities, for an athlete whose sources keep no such series."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.analysis.fitness import ATL_DAYS, CTL_DAYS, FATIGUE_ONLY_SPORTS, Pair
from wearables.analysis.possible import MOST_LOAD_A_DAY
from wearables.analysis.sports import family
from wearables.basics.days import DAY, Span, describe, subtract
from wearables.basics.text import counted
from wearables.metrics import FITNESS
from wearables.models import Activity, Connection
from wearables.providers.base import Corrections
from wearables.providers.registry import provider_of
from wearables.queries import activities, gaps, impossible, roles, scoring, stored
from wearables.queries.series import Days, Series

# What came before this has faded to under a millionth, so a day's values do not depend on the range asked for.
LEAD_IN = 600 * DAY
# Values go on for this long after the last load, and for WARM_UP after the last day that the files account for.
LONGEST_BREAK = 365 * DAY
WARM_UP = int(CTL_DAYS) * DAY
FRESH_FOR, WEEK = 2 * DAY, 7 * DAY


@dataclass(frozen=True)
class _Course:
    span: Span
    done: list[Activity]
    known: list[Span]
    days: Days


def _course(who: Authorised, span: Span) -> _Course:
    span = Span(span.start, min(span.end, who.athlete.today()))
    known: _Course | None = who.snapshot.worked_out.get("fitness")
    if known is None or span.start < known.span.start or span.end > known.span.end:
        # A request often goes on to ask about the weeks before.
        wider = Span(
            min(span.start, known.span.start if known else span.start) - 2 * WARM_UP,
            max(span.end, known.span.end if known else span.end),
        )
        known = who.snapshot.worked_out["fitness"] = _worked_out(who, wider)
    return known


def _worked_out(who: Authorised, span: Span) -> _Course:
    done = activities.recorded_in(who, Span(span.start - LEAD_IN, span.end))
    known = gaps.synced_days_of(who, activities.recorders(who))
    loads: dict[date, Pair] = defaultdict(Pair)
    for each in done:
        if each.load is not None:
            loads[each.day] += Pair(each.load * (each.sport not in FATIGUE_ONLY_SPORTS), each.load)
    shown = _loads_of_stub_days(who, done)
    for day, total in shown.items():
        loads[day] += Pair(1, 1) * max(0, total - loads[day].atl)
    done = [each for each in done if not (each.is_stub and each.day in shown)]
    unscored = {each.day for each in done if each.load is None}
    days: Days = {}
    state, week, last_load = Pair(), [0.0] * 7, min(loads, default=span.end + DAY)
    for day in Span(last_load, min(span.end, known[-1].end + WARM_UP if known else span.end)):
        load, last_load = loads.get(day, Pair()), day if day in loads else last_load
        state = state.after(load, Pair(CTL_DAYS, ATL_DAYS))
        week.append(state.ctl)
        if day >= span.start and day - last_load <= LONGEST_BREAK:
            days[day] = {"ctl": state.ctl, "atl": state.atl, "form": state.form, "ramp_rate": state.ctl - week[-8]}
            if day in loads or (day not in unscored and any(day in each for each in known)):
                days[day]["load"] = load.atl
    return _Course(span, done, known, days)


def _loads_of_stub_days(who: Authorised, done: list[Activity]) -> dict[date, float]:
    """As the source that withheld them counted those days, before it was disconnected."""
    found = {}
    for connection in who.connections:
        if days := {each.day for each in done if each.is_stub and each.connection_id == connection.pk}:
            for day, row in stored.days(who, connection, Span(min(days), max(days))).items():
                if day in days and isinstance(load := row.get("load"), int | float) and 0 < load <= MOST_LOAD_A_DAY:
                    found[day] = load
    return found


def _days(who: Authorised, connection: Connection, measured: Days, span: Span, for_fitness: bool) -> Days:
    if not for_fitness or roles.fitness_keeper(who.connections) != connection:
        return measured
    own = {day: row for day, row in _course(who, span).days.items() if day in span}
    return {day: measured.get(day, {}) | own.get(day, {}) for day in sorted({*measured, *own})}


def _bearing(course: _Course, span: Span, lead_in: bool = True) -> list[Activity]:
    return [each for each in course.done if span.start - WARM_UP * lead_in <= each.day <= span.end]


def _first_day(course: _Course, span: Span) -> date | None:
    """Of the series, if that is recent enough to matter."""
    first = min((each.day for each in course.done if each.load is not None), default=None)
    return first if first and span.start - WARM_UP < first <= span.end else None


def _files_end(who: Authorised, course: _Course, span: Span) -> date | None:
    last = course.known[-1].end if course.known else None
    return last if last and last < min(span.end, who.athlete.today()) else None


def _notes(who: Authorised, connection: Connection, span: Span, own: list[Series]) -> list[str]:
    if not (keys := {each.metric.key for each in own} & set(FITNESS)):
        return []
    course, of_fitness = _course(who, span), keys != {"load"}
    bearing = _bearing(course, span, of_fitness)
    found = scoring.notes(bearing) + impossible.activity_notes(bearing)
    if lacking := [each for each in bearing if each.load is None]:
        found.append(f"The series lacks {activities.named(lacking)}.")
    if detected := activities.only_detected(who, Span(span.start - WEEK * of_fitness, span.end)):
        found.append(activities.detected_note(detected))
    if not of_fitness:
        return found
    found.insert(0, "ctl, atl and form are this server's own, from the stored activities. A day with none is rest.")
    found += edge_notes(who, span)
    if span.end > who.athlete.today():
        found.append("There is no plan to project from: pass loads to project_fitness.")
    return found


def edge_notes(who: Authorised, span: Span) -> list[str]:
    """Where the series lacks the training before, between or after the files."""
    course, found = _course(who, span), []
    if first := _first_day(course, span):
        found.append(f"The series starts from zero on {first}, so for six weeks ctl and form are too low.")
    if last := _files_end(who, course, span):
        advice = "" if _syncs(who) else ": import any newer ones"
        found.append(f"The {_records(who)} end on {last}, and later days count as rest{advice}.")
    since = min((each.day for each in course.done), default=span.end)
    between = Span(max(since, span.start - WARM_UP), min(span.end, course.known[-1].end)) if course.known else span
    if unknown := subtract([between], course.known):
        what = "No sync or import" if _syncs(who) else "No import"
        found.append(f"{what} covers {describe(unknown, most=2)}, which the series counts as rest.")
    return found


def _syncs(who: Authorised) -> bool:
    return any(provider_of(each).api for each in roles.scored_here(who))


def _records(who: Authorised) -> str:
    return "stored activities" if _syncs(who) else "files"


def _is_ours(who: Authorised) -> bool:
    keeper = roles.fitness_keeper(who.connections)
    return bool(keeper and roles.is_scored_here(keeper))


def warming_up_since(who: Authorised, day: date) -> date | None:
    """The start of our own series, if that still holds down the values of `day`."""
    return _first_day(_course(who, Span(day, day)), Span(day, day)) if _is_ours(who) else None


def doubts(who: Authorised, day: date) -> list[str]:
    """About the form of one day, in a few words each. None where a source keeps the series."""
    if not _is_ours(who):
        return []
    span = Span(day, day)
    course = _course(who, span)
    bearing, first, last = _bearing(course, span), _first_day(course, span), _files_end(who, course, span)
    unscored = sum(each.load is None for each in bearing)
    # A ring sees a walk on most days.
    detected = activities.only_detected(who, Span.ending(day, WEEK.days))
    unfiled = sum(family(each.sport) in ("ride", "run", "swim") for each in detected)
    found = {
        f"form lacks {counted(unfiled, 'workout')} that only the ring saw": unfiled,
        "form rests on an estimated threshold": any(each.score and each.score.is_estimated for each in bearing),
        f"form lacks {counted(unscored, 'activity', 'activities')} with no load": unscored,
        f"form is too low, as its history starts on {first}": first,
        f"form counts no training since the {_records(who)} end on {last}": last and day - last > FRESH_FOR,
    }
    return [words for words, holds in found.items() if holds]


CORRECTIONS = Corrections(_days, lambda who, connection, keys: keys, _notes, lambda who, connection, span, keys: [])
