"""What one request has read about an athlete, so that it reads nothing twice.

Every call runs these queries, and building them in the ORM would cost three times as much as running them.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db import connection as database

from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.models import Athlete, Connection, Coverage
from wearables.providers.registry import provider_of, providers


class Snapshot:
    def __init__(self, athlete: Athlete) -> None:
        self._athlete = athlete
        self._coverages: dict[tuple[int, str], Coverage] = {}
        self.rows: dict[tuple[int, str], tuple[Span | None, list[Any]]] = {}
        """By connection and table, the days read and their rows. See `wearables.queries.stored`."""
        self.worked_out: dict[str, Any] = {}
        """What queries made of those rows, by a name of theirs."""

    @cached_property
    def connections(self) -> list[Connection]:
        return self._own(
            Connection.everything.raw("SELECT * FROM wearables_connection WHERE athlete_id = %s", [self._athlete.pk])
        )

    def _own(self, connections: Iterable[Connection]) -> list[Connection]:
        ordered = sorted(connections, key=lambda each: list(providers()).index(each.provider))
        for connection in ordered:
            connection.athlete = self._athlete
        return ordered

    def coverages(self, connection: Connection, collections: Iterable[str]) -> list[Coverage]:
        keys = [(connection.id, name) for name in collections]
        if missing := [name for pk, name in keys if (pk, name) not in self._coverages]:
            query = "SELECT * FROM wearables_coverage WHERE connection_id = %s AND collection IN "
            stored = Coverage.objects.raw(f"{query}({', '.join('%s' for _ in missing)})", [connection.pk, *missing])
            self._keep(connection, missing, stored)
        return [self._coverages[key] for key in keys]

    def _keep(self, connection: Connection, names: Iterable[str], stored: Iterable[Coverage]) -> None:
        found = {each.collection: each for each in stored}
        self._coverages |= {(connection.pk, name): found.get(name) or Coverage(collection=name) for name in names}

    def take(self, connections: Iterable[Connection], coverages: dict[int, list[Coverage]]) -> None:
        """What was read for many athletes at once."""
        self.connections = self._own(connections)
        for connection in self.connections:
            self._keep(connection, provider_of(connection).collections, coverages[connection.pk])

    def reload(self) -> None:
        """After a wait. Connections are updated in place, since callers hold on to them."""
        self._coverages.clear()
        self.worked_out.clear()
        latest = Connection.objects.filter(athlete=self._athlete).select_related("athlete").in_bulk()
        for connection in self.connections:
            if connection.pk not in latest or latest[connection.pk].athlete.withheld != self._athlete.withheld:
                raise UserError(f"{self._athlete}'s connections have just changed: ask again.")
            for name in ("state", "fault", "failures", "paused_until", "credentials", "ring_fields"):
                setattr(connection, name, getattr(latest[connection.pk], name))


def is_outdated(snapshots: Iterable[Snapshot]) -> bool:
    """Whether a connection was replaced or erased while it was read. Its rows go in turns, so some may have gone."""
    read = [each.pk for snapshot in snapshots for each in vars(snapshot).get("connections", ())]
    if not read:
        return False
    with database.cursor() as cursor:
        query = "SELECT count(athlete_id) FROM wearables_connection WHERE id IN "
        cursor.execute(f"{query}({', '.join('%s' for _ in read)})", read)
        return bool(cursor.fetchone()[0] < len(read))
