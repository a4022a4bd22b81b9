"""Activities from every source, each counted once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet

from wearables.access import Authorised, guests
from wearables.analysis.choosing import Outing, copies
from wearables.analysis.sports import is_kind_of
from wearables.basics.days import Span
from wearables.basics.text import counted
from wearables.models import Activity, Connection, Event
from wearables.providers import activities as measures
from wearables.providers.base import Collection
from wearables.providers.registry import provider_of, providers
from wearables.queries import gaps, remedies, roles, scoring, stored

STUB_REMEDY = (
    "Intervals.icu may not pass on activities that came through Strava: link the device to Intervals.icu "
    "directly, or import Strava's archive here."
)
MOST_NAMED = 4
# A stub has a start and no length. A detected workout that begins this soon after is taken to be the same outing.
STUB_LENGTH = timedelta(hours=1)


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


def counted_sources(who: Authorised) -> list[tuple[Connection, Collection]]:
    """Those whose activities make the totals of training."""
    return recorders(who) or roles.playing(who, "activities")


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


def rows_of(who: Authorised, sources: Sequence[tuple[Connection, Collection]]) -> QuerySet[Activity]:
    """Without what their guests only guessed."""
    rows = guests.readable_activities(who, dict(sources))
    for connection, home in sources:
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


def distinct_in(who: Authorised, connections: list[Connection], span: Span) -> list[Activity]:
    """Without the loads that are worked out here."""
    homes = [provider_of(each).in_role("activities") for each in connections]
    if len(connections) == 1 and not any(home.is_loose for home in homes[0]):
        return _marked(stored.activities(who, connections[0], span), homes[0])
    rows, outings = [], []
    for place, (connection, own) in enumerate(zip(connections, homes, strict=True)):
        is_loose = any(home.is_loose for home in own)
        # One outing can fall on either side of midnight by two devices.
        found = _marked(stored.activities(who, connection, span.padded(1)), own)
        for rank, row in enumerate(sorted(found, key=lambda each: -each.measures.worth) if is_loose else found):
            rows.append(row)
            # A ring's own source comes before its copy among guests.
            is_guess_of_guest = any(row.device in home.detected_by for home in own)
            outings.append(_outing(row, (len(connections), 0) if is_guess_of_guest else (place, rank * is_loose)))
    standing_for = copies(outings)
    aliases = {row.known_as: standing_for.get(at, at) for at, row in enumerate(rows) if row.known_as}
    standing_for |= {
        at: aliases[row.remote_id] for at, row in enumerate(rows) if row.is_stub and row.remote_id in aliases
    }
    for at, kept in standing_for.items():
        rows[kept].fills_stub |= rows[at].is_stub
        if rows[at].measured:
            _inherit(rows[kept], rows[at])
    found = [row for at, row in enumerate(rows) if at not in standing_for and row.day in span]
    return sorted(found, key=lambda each: (each.start_local, each.remote_id))


def _marked(rows: list[Activity], homes: list[Collection]) -> list[Activity]:
    are_all, guessers = any(home.is_detected for home in homes), {name for home in homes for name in home.detected_by}
    for row in rows:
        row.is_detected = are_all or row.device in guessers
    return rows


def _outing(row: Activity, source: tuple[int, int]) -> Outing:
    length = STUB_LENGTH if row.is_stub else timedelta(0, row.elapsed_s or row.moving_s or row.ignored_s or 60)
    breaks, is_entered = (row.measures.breaks, row.measures.is_entered) if row.measured else ((), False)
    moving = timedelta(0, row.moving_s) if row.moving_s and not breaks else None
    start = datetime.fromisoformat(row.start_local)
    return Outing(
        source, row.sport, start, row.started_at, length, row.is_detected, row.is_stub, breaks, moving, is_entered
    )


def _inherit(kept: Activity, copy: Activity) -> None:
    kept.name = kept.name or copy.name
    if kept.measured:
        kept.sport = copy.sport if kept.sport == "Other" else kept.sport
        kept.copies = (*(each for each in kept.copies if each != copy), copy)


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
