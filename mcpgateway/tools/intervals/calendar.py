from collections import Counter
from datetime import date

from mcpgateway import results
from mcpgateway.dates import read_period, read_span
from mcpgateway.parameters import ATHLETE, OFFSET, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded, scaled
from mcpgateway.tools.intervals.steps import WorkoutDetails
from wearables.analysis.pace import clock
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.basics.text import counted, quoted
from wearables.providers.intervals.queries import faulty_loads, setup
from wearables.queries import daily, events, races
from wearables.queries.activities import STUB_REMEDY
from wearables.queries.events import Entry
from wearables.queries.gaps import Provenance
from wearables.queries.series import Daily

DAYS_AHEAD = 28
MOST_DAYS_WITH_STEPS = 7
PLAIN_CATEGORIES = (
    *("WORKOUT", *events.RACES, "NOTE", *events.UNWELL, "HOLIDAY", "PLAN", "TARGET"),
    *("SEASON_START", "SET_EFTP", "SET_FITNESS", "FITNESS_DAYS"),
)
CATEGORIES = {name: (name,) for name in PLAIN_CATEGORIES} | {
    "RACE": races.CATEGORIES,
    "SICKNESS": ("SICK",),
    "ILLNESS": ("SICK",),
    "INJURY": ("INJURED",),
    "INJURIES": ("INJURED",),
}
RACE_NOTE = (
    "morning_form (also given as race_form) and morning_ctl are before the race: quote those for freshness. form is "
    "at the end of that day, after the race, as in other tools. Ahead of today they are projections that assume the "
    "plan is followed, up to 180 days."
)


@tool(
    "Calendar",
    ATHLETE,
    *date_range(None),
    Parameter("category", "string", "race (past and coming), workout, note, sick"),
    Parameter("event_id"),
    OFFSET,
)
def get_events(call: Call) -> Result:
    """Use for the plan: workouts (planned, done, missed; steps for a week or less), races with form, notes,
    sickness. Default: today to +28d."""
    if call["event_id"]:
        return _one(call)
    span, entries, provenance = _found(call, _categories(call["category"] or ""))
    records = _records(call, entries, provenance)
    _add_steps(call, span, entries, records, provenance)
    outcomes = Counter(entry.outcome for entry in entries if entry.outcome)
    head = {"period": results.period(span)} | results.compact({"sessions": dict(outcomes)})
    return results.paged_table(call.who, head, records, provenance, call["offset"])


def _found(call: Call, wanted: tuple[str, ...]) -> tuple[Span, list[Entry], Provenance]:
    who, connection = call.who, setup.training_source(call.who)
    is_unbounded = bool(wanted) and "WORKOUT" not in wanted and not call.sent & {"days_back", "start_date", "end_date"}
    span = races.whole_calendar(who, connection) if is_unbounded else _span(call)
    everything, provenance = events.overlapping(who, span, wanted)
    entries = everything + (races.unplanned(who, span, everything) if races.UNPLANNED in wanted else [])
    entries.sort(key=lambda entry: entry.event.start_day)
    if not entries:
        provenance.notes.append(_why_none(call, span, wanted))
    elif is_unbounded:
        provenance.notes.append("No dates were given, so the whole calendar was searched.")
        span = Span(entries[0].event.start_day, max(entry.event.end_day for entry in entries))
    if len(entries) > len(everything):
        provenance.notes.append(f"Category {races.UNPLANNED} is an activity marked as a race, with no calendar entry.")
    return span, entries, provenance


def _span(call: Call) -> Span:
    today, start, end = call.who.athlete.today(), call.start, call["end_date"]
    if call["days_back"]:
        return call.span
    if start and end:
        return read_span(today, 1, start, end, ahead=True)
    given = read_period("end_date" if end else "start_date", end or start or "today", today, ahead=True)
    if given.days > 1:
        return given
    return Span(*sorted((today, given.end))) if end else Span(given.start, max(given.start, today) + DAYS_AHEAD * DAY)


def _categories(text: str) -> tuple[str, ...]:
    wanted: list[str] = []
    for word in filter(None, ("_".join(part.split()) for part in text.replace("|", ",").split(","))):
        if not (known := CATEGORIES.get(word.upper()) or CATEGORIES.get(word.upper().removesuffix("S"))):
            raise UserError(
                f"category cannot be {quoted(word)}: pass race, {', '.join(PLAIN_CATEGORIES).lower()}, "
                "or several such as sick|injured."
            )
        wanted += known
    return tuple(wanted)


def _why_none(call: Call, span: Span, wanted: tuple[str, ...]) -> str:
    connection = setup.training_source(call.who)
    whole = races.whole_calendar(call.who, connection)
    others = events.visible_in(call.who, connection, whole)
    days = [event.start_day for event in others if not wanted or event.category in wanted]
    what = f"entry of category {call['category']}" if wanted else "entry"
    if not days:
        held = ", ".join(sorted({event.category for event in others}))
        return f"The synced calendar has no {what} on any date." + (f" It has {held}." if held else "")
    nearest = {
        "The last before is": max((day for day in days if day < span.start), default=None),
        "The next is": min((day for day in days if day > span.end), default=None),
    }
    return f"The calendar has no {what} for {span}." + "".join(f" {w} on {day}." for w, day in nearest.items() if day)


def _one(call: Call) -> Result:
    entry, provenance = events.one(call.who, call["event_id"])
    if unused := sorted(call.sent - {"athlete", "event_id"}):
        provenance.notes.append(f"event_id names one entry, so these are ignored: {', '.join(unused)}.")
    (record,) = _records(call, [entry], provenance)
    record |= WorkoutDetails(call.who, provenance.notes).of(entry)
    return results.answer(call.who, results.compact(record), provenance)


def _add_steps(call: Call, span: Span, entries: list[Entry], records: list[Result], provenance: Provenance) -> None:
    details = WorkoutDetails(call.who, provenance.notes)
    is_short = span.days <= MOST_DAYS_WITH_STEPS
    for entry, record in zip(entries, records, strict=True):
        record["steps"] = None
        if entry.event.category == "WORKOUT" and (is_short or entry.event.start_day == span.start):
            record |= details.of(entry)
    if not is_short and (workouts := sum(entry.event.category == "WORKOUT" for entry in entries)):
        provenance.notes.append(
            f"Steps are given for the first day only. For those of the {counted(workouts, 'workout')}, pass an "
            "event_id, or a week or less."
        )


def _records(call: Call, entries: list[Entry], provenance: Provenance) -> list[Result]:
    race_days = [entry.event.start_day for entry in entries if entry.event.category in races.CATEGORIES]
    fitness = None
    if race_days:
        fitness = daily.load_if_any(call.who, ["ctl", "form"], Span(min(race_days) - DAY, max(race_days)))
        provenance.notes.append(RACE_NOTE)
        if "form_pct" in fitness.series:
            provenance.notes.append("Intervals.icu shows this athlete form as a percentage of ctl: morning_form_pct.")
        ahead = Span(call.who.athlete.today(), max(race_days))
        connection = setup.training_source(call.who)
        provenance.notes += events.impossible_ahead(call.who, connection, ahead, but=entries)
        provenance.notes += faulty_loads.notes(call.who, connection, fitness.span, {"form"})
    if any(entry.outcome == "unknown" for entry in entries):
        provenance.notes.append(f"Unknown means that the day has a withheld activity, or is not synced. {STUB_REMEDY}")
    return [_record(entry, fitness, call.who.athlete.today()) for entry in entries]


def _record(entry: Entry, fitness: Daily | None, today: date) -> Result:
    event, activity = entry.event, entry.activity
    race = fitness if event.category in races.CATEGORIES else None
    raced = activity if race else None

    def value_on(key: str, day: date) -> float | None:
        return rounded(race.number(key, day), 0 if key == "form_pct" else 1) if race else None

    morning = races.morning(value_on, event.start_day)
    return {
        "day": event.start_day,
        "last_day": event.end_day if event.end_day != event.start_day else None,
        "days_to_go": (event.start_day - today).days if race and event.start_day >= today else None,
        "category": event.category,
        "type": event.sport,
        "name": event.name,
        "moving_min": scaled(entry.moving_s, 60, 0),
        "distance_km": scaled(entry.distance_m, 1000),
        "load": rounded(entry.load),
        "impossible_load": rounded(event.load) if entry.is_impossible else None,
        "status": entry.outcome,
        "event_id": event.remote_id,
        "activity_id": activity.remote_id if activity else event.paired_activity_id,
        "paired_by_day_and_sport": entry.is_inferred or None,
        "load_done": rounded(activity.load) if activity else None,
        "distance_done_km": scaled(raced.distance_m, 1000) if raced else None,
        "elapsed_done": clock(raced.elapsed_s) if raced and raced.elapsed_s else None,
        **morning,
        "form": value_on("form", event.start_day),
        **{key.replace("morning", "race"): value for key, value in morning.items()},
        "hidden_from_athlete": event.hidden or None,
        "description": event.description,
    }
