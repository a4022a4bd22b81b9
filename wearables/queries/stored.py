"""Reads of one connection's rows. After `preload` they come from memory, so a roster costs a fixed few queries."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, NamedTuple

from django.db import connection as database
from django.db.models import Q, QuerySet

from wearables.access import Authorised, guests
from wearables.basics import fast_json
from wearables.basics.days import Span
from wearables.metrics import Value
from wearables.models import Activity, Connection, Coverage, Document, Event, Tag
from wearables.providers.records import ANSWERED_NO
from wearables.queries import journal
from wearables.queries.series import Days
from wearables.storage.loading import loaded

Reader = Callable[[list[int], Span], Iterable[Any]]


class _Day(NamedTuple):
    connection_id: int
    day: date
    values: dict[str, Value]


def _days(connections: list[int], span: Span) -> list[_Day]:
    """In plain SQL, since the ORM would double the cost of what most answers are made of."""
    with database.cursor() as cursor:
        cursor.execute(
            'SELECT connection_id, day, "values" FROM wearables_dailymetrics WHERE day BETWEEN %s AND %s '
            f"AND connection_id IN ({', '.join('%s' for _ in connections)}) ORDER BY connection_id, day",
            [str(span.start), str(span.end), *connections],
        )
        return [_Day(pk, day, fast_json.loads(values)) for pk, day, values in cursor.fetchall()]


def _activities(connections: list[int], span: Span) -> list[Activity]:
    rows = Activity.objects.filter(connection__in=connections, day__range=(span.start, span.end))
    return loaded(rows.order_by("start_local", "remote_id"))


def _events(connections: list[int], span: Span) -> list[Event]:
    rows = Event.objects.filter(connection__in=connections, start_day__lte=span.end, end_day__gte=span.start)
    return loaded(rows.order_by("start_day", "category", "remote_id"))


def _tags(connections: list[int], span: Span) -> list[Tag]:
    rows = Tag.objects.filter(connection__in=connections, start_day__lte=span.end).exclude(kind=ANSWERED_NO)
    return loaded(rows.filter(Q(end_day__gte=span.start) | Q(end_day=None)))


_UNDATED: dict[str, QuerySet[Any]] = {
    "impossible": Activity.objects.filter(impossible__isnull=False),
    "model_changes": Event.objects.filter(category="FITNESS_DAYS").select_related("document").order_by("start_day"),
    "profile": Document.objects.filter(collection="profile"),
}


def _grouped(rows: Iterable[Any], by: str = "connection_id") -> dict[int, list[Any]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, by)].append(row)
    return groups


def preload(everyone: list[Authorised], nights: Span, training: Span, plan: Span) -> None:
    connections = list(Connection.objects.filter(athlete__in=[who.athlete.pk for who in everyone]))
    own, coverages = (
        _grouped(connections, "athlete_id"),
        _grouped(loaded(Coverage.objects.filter(connection__in=connections))),
    )
    for who in everyone:
        who.snapshot.take(own[who.athlete.pk], coverages)
    journal.preload(everyone, nights)
    readable = {connection.pk: who for who in everyone for connection in who.connections}
    if not readable:
        return
    dated: dict[Reader, Span] = {_days: nights, _tags: nights, _activities: training, _events: plan}
    tables: list[tuple[str, Span | None, Iterable[Any]]] = [
        (read.__name__, span, read(list(readable), span)) for read, span in dated.items()
    ]
    for name, span, rows in tables + [
        (name, None, rows.filter(connection__in=readable)) for name, rows in _UNDATED.items()
    ]:
        grouped = _grouped(rows)
        for pk, who in readable.items():
            who.snapshot.rows[pk, name] = span, grouped[pk]


def _dated(who: Authorised, connection: Connection, read: Reader, span: Span) -> Iterable[Any]:
    """From memory, it may have rows outside `span`."""
    held, rows = who.snapshot.rows.get((connection.pk, read.__name__), (None, []))
    is_loaded = held is not None and span.start in held and span.end in held
    return rows if is_loaded else read([connection.pk], span)


def _undated(who: Authorised, connection: Connection, name: str) -> list[Any]:
    held = who.snapshot.rows.get((connection.pk, name))
    return held[1] if held else list(_UNDATED[name].filter(connection=connection.pk))


def days(who: Authorised, connection: Connection, span: Span) -> Days:
    return {day: values for _, day, values in _dated(who, connection, _days, span) if span.start <= day <= span.end}


def activities(who: Authorised, connection: Connection, span: Span) -> list[Activity]:
    return _readable(who, connection, [row for row in _dated(who, connection, _activities, span) if row.day in span])


def _readable(who: Authorised, connection: Connection, rows: list[Activity]) -> list[Activity]:
    withheld = {name for name in {row.device for row in rows} if not guests.may_read(who, connection, name)}
    return [row for row in rows if row.device not in withheld] if withheld else rows


def events(who: Authorised, connection: Connection, span: Span) -> list[Event]:
    """Hidden ones included."""
    rows = _dated(who, connection, _events, span)
    return [row for row in rows if row.start_day <= span.end and row.end_day >= span.start]


def tags(who: Authorised, connection: Connection, span: Span) -> list[Tag]:
    """Those about the cycle included."""
    rows = _dated(who, connection, _tags, span)
    return [row for row in rows if row.start_day <= span.end and (row.end_day or span.end) >= span.start]


def impossible_activities(who: Authorised, connection: Connection) -> list[Activity]:
    """Of any date: those with a figure that cannot be true."""
    return _readable(who, connection, _undated(who, connection, "impossible"))


def model_changes(who: Authorised, connection: Connection) -> list[Event]:
    return _undated(who, connection, "model_changes")


def profiles(who: Authorised, connection: Connection) -> list[Document]:
    return _undated(who, connection, "profile")
