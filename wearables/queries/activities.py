"""Activities from every source, each counted once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from wearables.access import Authorised, guests
from wearables.analysis.sports import is_kind_of
from wearables.basics.days import Span
from wearables.basics.text import counted
from wearables.models import Activity, Connection, Event
from wearables.providers import activities as measures
from wearables.providers.base import Collection
from wearables.providers.registry import provider_of, providers
from wearables.queries import gaps, remedies, roles, scoring
from wearables.queries.distinct import distinct_in

STUB_REMEDY = (
    "Intervals.icu may not pass on activities that came through Strava: link the device to Intervals.icu "
    "directly, or import Strava's archive here."
)
MOST_NAMED = 4


@dataclass(frozen=True)
class Activities:
    recorded: list[Activity]
    """Stubs included."""
    detected: list[Activity]
    """What a device guessed, and nothing recorded."""
    provenance: gaps.Provenance

    @property
    def newest_first(self) -> list[Activity]:
        return sorted(self.recorded + self.detected, key=lambda each: (each.start_local, each.remote_id), reverse=True)


def is_of(row: Activity | Event, sport: str | None) -> bool:
    """Where no sport is asked for, any will do."""
    return not sport or is_kind_of(row.sport, sport)


def recorders(who: Authorised) -> list[tuple[Connection, Collection]]:
    return [(connection, home) for connection, home in roles.playing(who, "activities") if not home.is_detected]


def is_recorded(who: Authorised) -> bool:
    """Whether training is what was recorded, and not what a ring guessed. A source may hold only a guest's guesses."""
    sources = recorders(who)
    return any(not home.detected_by for _, home in sources) or bool(sources and recorded_rows(who).exists())


def counted_sources(who: Authorised) -> list[tuple[Connection, Collection]]:
    """Those whose activities make the totals of training."""
    return recorders(who) if is_recorded(who) else roles.playing(who, "activities")


def _needs(who: Authorised, connections: list[Connection]) -> list[tuple[Connection, Collection]]:
    return [
        (each, home)
        for each in who.connections
        if each in connections
        for home in provider_of(each).in_role("activities")
    ]


def provenance_of(
    who: Authorised, connections: list[Connection], span: Span, *, is_all: bool = True
) -> gaps.Provenance:
    """Brings them up to date. With `is_all`, it also names the sources that are withheld."""
    provenance = gaps.explain_all(who, _needs(who, connections), span)
    # A detected workout is no part of any total, so nothing reads as rest for want of it.
    provenance.notes += [
        remedies.unshared_note(who, name)
        for name, provider in providers().items()
        if is_all and who.is_withheld(name) and not all(home.is_detected for home in provider.in_role("activities"))
    ]
    return provenance


def in_span(who: Authorised, span: Span, *, only: Connection | None = None) -> Activities:
    connections = [only] if only else roles.required(who, "activities")
    provenance = provenance_of(who, connections, span, is_all=not only)
    found = counted_once(who, connections, span)
    for activity in found:
        activity.name = who.screened(activity.name)
    return Activities(only_recorded(found), [each for each in found if each.is_detected], provenance)


def only_recorded(found: list[Activity]) -> list[Activity]:
    return [each for each in found if not each.is_detected]


def counted_rows(who: Authorised) -> QuerySet[Activity]:
    everything = dict(roles.playing(who, "activities"))
    return recorded_rows(who) if is_recorded(who) else guests.readable_activities(who, everything)


def recorded_rows(who: Authorised) -> QuerySet[Activity]:
    rows = guests.readable_activities(who, dict(recorders(who)))
    for connection, home in recorders(who):
        rows = rows.exclude(connection=connection, device__in=home.detected_by) if home.detected_by else rows
    return rows


def recorded_in(who: Authorised, span: Span) -> list[Activity]:
    """What is stored now. Names are not screened."""
    return only_recorded(counted_once(who, list(dict(recorders(who))), span))


def only_detected(who: Authorised, span: Span) -> list[Activity]:
    """What a device guessed and nothing recorded, as it is stored now."""
    sources = roles.playing(who, "activities")
    if not any(home.is_detected or home.detected_by for _, home in sources):
        return []
    return [each for each in distinct_in(who, list(dict(sources)), span) if each.is_detected]


def detected_note(detected: list[Activity]) -> str:
    return f"Not counted: {counted(len(detected), 'workout')} that only the ring saw. See list_activities."


def beyond_the_load(who: Authorised, span: Span) -> str:
    """Completes "may lack ...": what sources other than the keeper of the daily load recorded. Empty if nothing."""
    keeper = roles.fitness_keeper(who.connections)
    if not keeper or roles.is_scored_here(keeper) or len(recorders(who)) == 1:
        return ""
    today, others = who.athlete.today(), (each for each in recorded_in(who, span) if each.connection_id != keeper.pk)
    # It counts the load of its stubs, though not yet today's.
    lacking = [each for each in others if not each.fills_stub or each.day == today]
    return f"{counted(len(lacking), 'activity', 'activities')} of another source: {named(lacking)}" if lacking else ""


def named(activities: list[Activity]) -> str:
    """The latest few."""
    listed = ", ".join(
        f"{each.remote_id} ({each.sport or 'withheld'}, {each.day})" for each in activities[-MOST_NAMED:]
    )
    return listed + (f" and {len(activities) - MOST_NAMED:,} earlier" if len(activities) > MOST_NAMED else "")


def counted_once(who: Authorised, connections: list[Connection], span: Span) -> list[Activity]:
    scoring.score(who, found := distinct_in(who, connections, span))
    return found


def withheld_notes(activities: Iterable[Activity], consequence: str) -> list[str]:
    activities = list(activities)
    notes = []
    if stubs := sum(activity.is_stub for activity in activities):
        notes.append(f"{counted(stubs, 'activity is', 'activities are')} withheld, {consequence}. {STUB_REMEDY}")
    if kept := sum(activity.is_kept_copy for activity in activities):
        notes.append(f"Intervals.icu now withholds {counted(kept, 'activity', 'activities')}; stored copies are used.")
    return notes + ignored_notes(activities)


def ignored_notes(activities: list[Activity]) -> list[str]:
    marked = [activity for activity in activities if activity.ignored]
    if not marked:
        return []
    if len(activities) == 1:
        what = measures.named(marked[0].ignored)
    else:
        counts = Counter(measure for activity in marked for measure in activity.ignored)
        what = ", ".join(f"{measures.MEASURES[m]} of {counted(n, 'activity', 'activities')}" for m, n in counts.items())
    return [
        f"Marked as bad (ignored) by the athlete, and left out with all that rests on it: {what}. "
        "Load is Intervals.icu's own, and may still count it."
    ]


def none_in(who: Authorised, span: Span) -> str:
    """For a span without activities: where the nearest is."""
    days = guests.readable_activities(who, who.connections).values_list("day", flat=True)
    if earlier := days.filter(day__lt=span.start).order_by("-day").first():
        return f"No activity is stored for {span}: the latest before is on {earlier}."
    if later := days.filter(day__gt=span.end).order_by("day").first():
        return f"No activity is stored for {span}: the first is on {later}."
    return "No activity is stored, on any date."
