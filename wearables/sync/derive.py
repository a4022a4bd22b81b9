"""Derives daily metrics and rows from stored documents, with no network."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from django.db import connection as database
from django.db import transaction

from wearables import metrics
from wearables.basics import fast_json
from wearables.basics.days import DAY, Span
from wearables.models import Activity, Athlete, Connection, DailyMetrics, Event, Tag, Task
from wearables.models.connections import current_derivation
from wearables.providers import sound
from wearables.providers.base import Collection
from wearables.providers.records import ActivityRow, EventRow, Facts, Payload, TagRow
from wearables.providers.registry import provider_of
from wearables.sync import layers, lease, temperature
from wearables.tasks.running import Progress, unwatched

ROW_MODELS: dict[type, Any] = {TagRow: Tag, ActivityRow: Activity, EventRow: Event}
BATCH_DAYS = 120
MOST_DAYS_REGROUPED_AT_ONCE = 120


def derive(connection: Connection, collection: Collection, changed_days: set[date]) -> None:
    if changed_days and collection.daily:
        _derive_daily(connection, [collection], _with_neighbours(changed_days, collection))
    _derive_rows(connection, collection, changed_days)


def _derive_rows(connection: Connection, collection: Collection, changed_days: set[date]) -> None:
    if changed_days and collection.facts:
        for payload in _payloads(connection, collection, changed_days).values():
            learn(connection, collection.facts(payload))
    if changed_days and collection.row:
        rows, zone = defaultdict(list), _zone(connection) if collection.follows_zone else connection.athlete.zone
        documents = _payloads(connection, collection, changed_days)
        for pk, payload in documents.items():
            row = collection.row(payload)
            row = _placed(sound.activity(row), zone) if isinstance(row, ActivityRow) else row
            model = ROW_MODELS[type(row)]
            rows[model].append(model(connection_id=connection.pk, document_id=pk, **vars(row)))
        for model, objects in rows.items():
            model.objects.filter(document__in=documents).delete()
            model.objects.bulk_create(objects)


def _placed(row: ActivityRow, zone: ZoneInfo) -> ActivityRow:
    if row.start_local or not row.started_at:
        return row
    local = row.started_at.astimezone(zone)
    return replace(row, day=local.date(), start_local=f"{local:%Y-%m-%dT%H:%M:%S}")


def learn(connection: Connection, facts: Facts) -> None:
    # Values stay in the wellness history after a field stops coming from the ring, so this list only grows.
    row = Connection.everything.filter(pk=connection.pk)
    row.update(ring_fields=sorted({*(row.get().ring_fields or []), *facts.ring_fields}))
    if connection.is_draft:
        return
    athlete = Athlete.objects.get(pk=connection.athlete.pk)
    if facts.timezone and facts.timezone != athlete.learned_timezone:
        Athlete.objects.filter(pk=athlete.pk).update(learned_timezone=facts.timezone)
        if not athlete.timezone:
            regroup_days(athlete)


def catch_up(published: list[Connection], *, grouped_by: ZoneInfo) -> None:
    """With what a draft could not do to its athlete, nor know of them."""
    for connection in published:
        for collection in provider_of(connection).collections.values():
            if collection.facts:
                derive(connection, collection, stored_days(connection, collection))
    if published and _zone(published[0]) != grouped_by:
        regroup_days(published[0].athlete)


def following_zone(connections: Iterable[Connection]) -> list[tuple[Connection, Collection]]:
    return [(each, c) for each in connections for c in provider_of(each).collections.values() if c.follows_zone]


@transaction.atomic
def regroup_days(athlete: Athlete) -> None:
    """Heart rate and some files have only UTC, so their days follow the zone. More than a few months are queued."""
    for connection, collection in following_zone(athlete.connections.select_for_update(no_key=True)):
        if len(days := stored_days(connection, collection)) <= MOST_DAYS_REGROUPED_AT_ONCE:
            derive_in_batches(connection, {collection.name: days})
        elif not athlete.tasks.filter(kind=Task.Kind.REGROUP, state=Task.State.QUEUED).exists():
            Task.objects.create(kind=Task.Kind.REGROUP, athlete=athlete)


def rebuild(connection: Connection) -> None:
    """In one transaction. Beside a server, use `wearables.sync.rebuilding`."""
    with transaction.atomic():
        lease.lock(connection, leased=False)
        remake(connection)


def remake(connection: Connection, progress: Progress = unwatched) -> None:
    for model in (DailyMetrics, *ROW_MODELS.values()):
        model.objects.filter(connection=connection).delete()
    collections = provider_of(connection).collections
    for collection in collections.values():
        layers.settle(connection, collection)
    derive_in_batches(connection, {name: stored_days(connection, each) for name, each in collections.items()}, progress)
    Connection.everything.filter(pk=connection.pk).update(derivation=current_derivation())


def stored_days(connection: Connection, collection: Collection) -> set[date]:
    return set(connection.documents.filter(collection=collection.name).values_list("day", flat=True))


def derive_in_batches(connection: Connection, changed: Mapping[str, set[date]], progress: Progress = unwatched) -> None:
    """`changed` has the days by collection. Each day's values are written once, however many bear on it."""
    all_days = sorted(set().union(*changed.values()))
    for number, batch in enumerate(layers.in_batches(all_days, BATCH_DAYS)):
        progress("Working out the figures", number * BATCH_DAYS / len(all_days))
        daily, days = [], set()
        for name, collection in provider_of(connection).collections.items():
            own = changed.get(name, set()).intersection(batch)
            _derive_rows(connection, collection, own)
            if own and collection.daily:
                daily.append(collection)
                days |= _with_neighbours(own, collection)
        if daily:
            _derive_daily(connection, daily, days)


def _zone(connection: Connection) -> ZoneInfo:
    """Read afresh: a zone that changed during a fetch has already been regrouped for."""
    return (connection.athlete if connection.is_draft else Athlete.objects.get(pk=connection.athlete.pk)).zone


def _with_neighbours(days: set[date], collection: Collection) -> set[date]:
    return {day + step * DAY for day in days for step in (-1, 0, 1)} if collection.draws_on_neighbours else days


def _payloads(connection: Connection, collection: Collection, days: set[date]) -> dict[int, Payload]:
    """By document, in the order of their days."""
    with database.cursor() as cursor:
        cursor.execute(
            "SELECT id, body FROM wearables_document WHERE connection_id = %s AND collection = %s AND NOT superseded "
            f"AND day IN ({', '.join('%s' for _ in days)}) ORDER BY day, id",
            [connection.pk, collection.name, *map(str, days)],
        )
        return {pk: fast_json.loads(body) for pk, body in cursor.fetchall()}


def _derive_daily(connection: Connection, changed: list[Collection], days: set[date]) -> None:
    """Replace the changed collections' share of each day's values, and leave the rest as it is."""
    zone, touched = _zone(connection), {key for each in changed for key in each.metrics}
    before = dict(connection.days.filter(day__in=days).values_list("day", "values"))
    siblings = [each for each in provider_of(connection).collections.values() if touched.intersection(each.metrics)]
    keys = {key for values in before.values() for key in values}
    replaced = {key for key in keys if any(collection.holds(key) for collection in siblings)}
    after = {day: {k: v for k, v in before.get(day, {}).items() if k not in replaced} for day in days}
    for collection in siblings:
        assert collection.daily is not None
        payloads = _payloads(connection, collection, _with_neighbours(days, collection))
        for day, values in collection.daily(list(payloads.values()), zone).items():
            if day in after:
                after[day] |= metrics.validated(values)

    if emptied := [day for day in before if not after[day]]:
        connection.days.filter(day__in=emptied).delete()
    DailyMetrics.objects.bulk_create(
        [
            DailyMetrics(connection_id=connection.pk, day=day, values=values)
            for day, values in after.items()
            if values and values != before.get(day)
        ],
        update_conflicts=True,
        unique_fields=["connection", "day"],
        update_fields=["values"],
    )
    if temperature.ABSOLUTE in touched:
        temperature.derive_deviations(connection, Span(min(days), max(days)))
