"""The state of an athlete's connections, for `get_status`, the commands and the pages."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from django.db.models import Count, Max, Min

from wearables.access import Authorised
from wearables.basics.days import Span, describe, merge, subtract
from wearables.models import Activity, Connection, Coverage
from wearables.providers.registry import provider_of
from wearables.queries import activities, remedies
from wearables.sync.plan import horizon

# Last night may simply not have been uploaded yet.
SILENT_AFTER_DAYS = 2
RECENT_DAYS = 30
STATE_LABELS = {
    "ok": "Up to date",
    "syncing": "Syncing",
    "partial": "Partly working",
    "retrying": "Retrying",
    "reconnect_needed": "Reconnect needed",
    "disconnected": "Disconnected",
    "imported": "Imported",
    "not_shared": "Not shared",
}


@dataclass(frozen=True)
class Extent:
    first_day: date | None
    last_day: date | None
    days: int


@dataclass(frozen=True)
class ConnectionStatus:
    connection: Connection
    state: str
    problems: list[str]
    synced_at: datetime | None = None
    history_complete: bool = False
    is_readable: bool = True
    failing: frozenset[str] = frozenset()
    """Collections whose recent days cannot be fetched."""

    @cached_property
    def extent(self) -> Extent:
        if not self.is_readable:
            return Extent(None, None, 0)
        days = self.connection.days.filter(day__lte=self.connection.athlete.today())
        for rows in (days, Activity.objects.filter(connection=self.connection)):
            found = Extent(
                **rows.aggregate(first_day=Min("day"), last_day=Max("day"), days=Count("day", distinct=True))
            )
            if found.days:
                break
        return found

    @property
    def label(self) -> str:
        return self.word.capitalize() if self.needs_key else STATE_LABELS[self.state]

    @property
    def needs_key(self) -> bool:
        return self.is_readable and remedies.needs_key(self.connection)

    @property
    def word(self) -> str:
        """As commands print it. Scripts may match the other states by name."""
        return remedies.NEEDS_KEY if self.needs_key else self.state


def statuses(who: Authorised) -> list[ConnectionStatus]:
    return [
        _status(who, connection)
        if connection in who.connections
        else ConnectionStatus(
            connection, "not_shared", [remedies.unshared_note(who, connection.provider)], is_readable=False
        )
        for connection in who.all_connections
    ]


def _status(who: Authorised, connection: Connection) -> ConnectionStatus:
    collections = provider_of(connection).collections
    coverages = who.snapshot.coverages(connection, collections)
    working = [coverage for coverage in coverages if not coverage.permission_missing]
    complete = bool(working) and not any(
        subtract([horizon(connection, collections[c.collection]).padded(-1)], c.fetched) or not c.synced_at
        for c in working
    )
    trouble = remedies.problem(who, connection)
    if connection.state != Connection.State.CONNECTED:
        state = connection.state
    elif trouble:
        state = "retrying"
    elif any(coverage.fault for coverage in coverages):
        state = "partial"
    else:
        state = "ok" if complete else "syncing"
    return ConnectionStatus(
        connection,
        state,
        problems=([trouble] if trouble else []) + collection_faults(coverages) + unreadable_notes(coverages),
        synced_at=min((c.synced_at for c in working if c.synced_at and collections[c.collection].dated), default=None),
        history_complete=complete,
        failing=frozenset(coverage.collection for coverage in coverages if coverage.fault_in_recent),
    )


def collection_faults(coverages: list[Coverage]) -> list[str]:
    affected = defaultdict(list)
    for coverage in coverages:
        if coverage.fault:
            affected[coverage.fault].append(coverage.collection)
    return [f"{', '.join(names)}: {fault}" for fault, names in affected.items()]


def unreadable_notes(coverages: list[Coverage]) -> list[str]:
    return [
        f"{coverage.collection}: unreadable records ({coverage.unreadable[-1]['reason']}) were skipped on "
        f"{describe(merge(coverage.unreadable_spans))}. They are tried again at each re-read or import."
        for coverage in coverages
        if coverage.unreadable
    ]


def silent_gaps(who: Authorised, found: list[ConnectionStatus]) -> list[str]:
    """What is missing although the sync works."""
    today, notes = who.athlete.today(), []
    working = [each for each in found if each.state == "ok"]
    recorded = activities.recorded_in(who, Span.ending(today, RECENT_DAYS)) if working else []
    for each in working:
        last = each.extent.last_day
        if last and (today - last).days >= SILENT_AFTER_DAYS:
            notes.append(f"{each.connection.label} syncs, but has had no data since {last}.")
        recent = [activity for activity in recorded if activity.connection_id == each.connection.pk]
        notes += activities.withheld_notes([a for a in recent if a.is_stub], f"in the last {RECENT_DAYS} days")
    return notes
