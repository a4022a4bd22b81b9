"""Intervals.icu's wellness rows as a caller may see them, with today's fitness from completed load only."""

from datetime import date

from wearables.access import Authorised
from wearables.analysis.fitness import CTL_DAYS
from wearables.basics.cycle import mentions_cycle
from wearables.basics.days import DAY, Span, describe, runs
from wearables.basics.text import counted
from wearables.metrics import FITNESS, metric_for
from wearables.models import Activity, Connection
from wearables.providers.intervals.normalize import wellness
from wearables.providers.intervals.normalize.profile import RING_CAPABLE_FIELDS
from wearables.providers.intervals.queries import faulty_loads, true_fitness
from wearables.providers.registry import provider_of
from wearables.queries import activities, events
from wearables.queries.series import Days, Series


def ring_fields_withheld(who: Authorised, connection: Connection) -> list[str]:
    """An unshared ring's values must not reach an assistant by way of Intervals.icu."""
    if not who.is_withheld(provider_of(connection).relays):
        return []
    fields: list[str] | None = connection.ring_fields
    return [*(RING_CAPABLE_FIELDS if fields is None else fields), *who.athlete.former_ring_fields]


def corrected(who: Authorised, connection: Connection, days: Days, span: Span, for_fitness: bool) -> Days:
    visible = _as_visible(who, connection, days)
    if for_fitness:
        visible = _with_true_fitness(who, connection, visible, span)
        faulty_loads.remove(who, connection, visible, span, _open_day(who, connection))
        if true_fitness.as_percent(who, connection):
            true_fitness.add_percent(visible)
    return visible


def _as_visible(who: Authorised, connection: Connection, days: Days) -> Days:
    from_ring = set(map(wellness.key_of, ring_fields_withheld(who, connection)))
    keys = set[str]().union(*days.values())
    hidden = {key for key in keys if key in from_ring or metric_for(key).needs_category not in ("", *who.categories)}
    hidden_ahead = keys - set(FITNESS) | hidden
    open_day, today = _open_day(who, connection), who.athlete.today()
    visible = {}
    for day, stored_row in days.items():
        # Rows after the last sync were projections then, and must not pass for history now.
        if open_day < day <= today:
            continue
        row = dict(stored_row)
        for key in hidden if day <= today else hidden_ahead:
            row.pop(key, None)
        if "comment" in row and "cycle" not in who.categories and mentions_cycle(str(row["comment"])):
            del row["comment"]
        if row:
            visible[day] = row
    return visible


def _with_true_fitness(who: Authorised, connection: Connection, visible: Days, span: Span) -> Days:
    open_day, today = _open_day(who, connection), who.athlete.today()
    if span.end > today:
        reach = open_day + provider_of(connection).collections["wellness"].ahead_days * DAY
        true_fitness.correct_projections(who, connection, visible, Span(open_day, min(span.end, reach)))
    if open_day in span:
        measured = {key: value for key, value in visible.get(open_day, {}).items() if key not in FITNESS}
        visible[open_day] = measured | true_fitness.from_completed_load(who, connection, open_day)
    return {day: visible[day] for day in sorted(visible) if visible[day] and day in span}


def _open_day(who: Authorised, connection: Connection) -> date:
    """The day of the last sync: today, unless syncing has stopped."""
    (coverage,) = who.snapshot.coverages(connection, ["wellness"])
    today = who.athlete.today()
    return min(today, coverage.synced_on(who.athlete.zone) or today)


def notes(who: Authorised, connection: Connection, span: Span, own: list[Series]) -> list[str]:
    filled = {series.metric.key for series in own if series.values}
    found = [true_fitness.PERCENT_NOTE] if "form_pct" in filled else []
    open_day, of_fitness = _open_day(who, connection), filled & set(FITNESS)
    if of_fitness and open_day in span:
        found.append(f"On {open_day}, ctl, atl, form and load count completed activities only, not the plan.")
        if _stubs(who, connection, Span(open_day, open_day)):
            found.append(f"An activity on {open_day} is withheld, so its load is unknown and form is too high.")
    if projected := [day for series in own for day in series.projected]:
        found.append(
            f"From {min(projected)} on, values are projections, and not in the stats. "
            "They assume that every planned workout is done, today's included."
        )
        found += events.impossible_ahead(who, connection, Span(open_day, max(projected)))
    bearing = span if of_fitness == {"load"} else Span(span.start - CTL_DAYS * DAY, span.end)
    if of_fitness and len(activities.recorders(who)) > 1:
        found.append("load, ctl, atl and form are Intervals.icu's.")
    if of_fitness and (lacking := activities.beyond_the_load(who, bearing)):
        found.append(f"load, ctl, atl and form may lack {lacking}.")
    if "load" in filled:
        found += _withheld_load_notes(who, connection, span, open_day)
    if filled & {"form", "form_pct"}:
        found += _race_notes(who, connection, span, own)
    if filled & {"readiness_score", "sleep_score"}:
        found.append("Scores from Intervals.icu are on the scale of the device that sent them.")
    marked = connection.documents.filter(collection="wellness", withheld=True, day__range=(span.start, span.end))
    kept = {d.day: set(map(wellness.key_of, d.payload[wellness.KEPT_MARK])) & filled for d in marked}
    if keys := sorted(set().union(*kept.values())):
        when = describe(runs(day for day in kept if kept[day]), most=2)
        found.append(f"Intervals.icu now withholds {', '.join(keys)} for {when}; the stored values are shown.")
    return found


def _stubs(who: Authorised, connection: Connection, span: Span) -> int:
    """That no other source has filled."""
    if not Activity.objects.filter(connection=connection, is_stub=True, day__range=(span.start, span.end)).exists():
        return 0
    return sum(each.is_stub for each in activities.recorded_in(who, span))


def _withheld_load_notes(who: Authorised, connection: Connection, span: Span, open_day: date) -> list[str]:
    if not (count := _stubs(who, connection, Span(span.start, min(span.end, open_day - DAY)))):
        return []
    return [
        f"load is Intervals.icu's daily total, so it can hold {counted(count, 'activity', 'activities')} withheld "
        "from every list and sport. get_training_summary gives that part as withheld_load."
    ]


def _race_notes(who: Authorised, connection: Connection, span: Span, own: list[Series]) -> list[str]:
    """The nearest race stands for them all."""
    today = who.athlete.today()
    values = next(series.values for series in own if series.metric.key in ("form", "form_pct"))
    days = [e.start_day for e in events.visible_in(who, connection, span) if e.category in events.RACES]
    if not (days := [day for day in days if day in values]):
        return []
    day = min(days, key=lambda each: (each < today, abs(each - today)))
    return [
        f"form is at the end of the day, so on {day} it is after the race. "
        "Freshness at the start is that of the day before: morning_form in get_events."
    ]
