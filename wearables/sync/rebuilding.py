"""The tasks that derive an athlete's figures again: a rebuild, a change of zone, and clearing the cache."""

from collections.abc import Callable
from functools import partial

from django.db.models import QuerySet

from wearables.basics.text import counted
from wearables.models import Athlete, Connection, Coverage, Document, Task
from wearables.providers.registry import provider_of
from wearables.storage import discarding
from wearables.sync import derive, drafts, manual
from wearables.tasks.running import Running


def _on_each(
    running: Running,
    chosen: Callable[[Athlete], list[Connection]],
    work: Callable[[Connection], None],
    finish: Callable[[list[Connection]], list[str]],
) -> list[str]:
    def on_all(connections: list[Connection]) -> None:
        for each in connections:
            work(each)

    athlete = Athlete.objects.get(pk=running.task.athlete_id or 0)
    is_small = drafts.is_small(Document.objects.filter(connection__in=chosen(athlete)).count())
    change = drafts.Change(lambda now: [each.provider for each in chosen(now)], on_all, finish, is_small)
    return drafts.carry_out(athlete, change, running)


def _all(athlete: Athlete) -> list[Connection]:
    return list(athlete.connections.all())


def _forget_failed_regroups(running: Running) -> None:
    Task.objects.filter(athlete=running.task.athlete_id, kind=Task.Kind.REGROUP, state=Task.State.FAILED).delete()


def rebuild(running: Running) -> list[str]:
    def finish(connections: list[Connection]) -> list[str]:
        _forget_failed_regroups(running)
        return [
            f"{each}: rebuilt {counted(each.days.count(), 'day')} from {counted(each.documents.count(), 'record')}."
            for each in connections
        ]

    return _on_each(running, _all, partial(derive.remake, progress=running.progress), finish)


def perform_regroup(running: Running) -> None:
    def regroup(connection: Connection) -> None:
        for _, collection in derive.following_zone([connection]):
            days = derive.stored_days(connection, collection)
            derive.derive_in_batches(connection, {collection.name: days}, running.progress)

    def finish(connections: list[Connection]) -> list[str]:
        _forget_failed_regroups(running)
        return ["Days now follow the new zone."]

    _on_each(running, lambda athlete: list(dict(derive.following_zone(_all(athlete)))), regroup, finish)


def clear_cache(running: Running) -> list[str]:
    """Forgets what can be fetched again."""
    forgotten: dict[str, int] = {}

    def working(athlete: Athlete) -> list[Connection]:
        return list(athlete.connections.filter(state=Connection.State.CONNECTED, fault=""))

    def clear(connection: Connection) -> None:
        forgotten[connection.provider] = discarding.delete_documents(_forget_coverage(connection))
        connection.details.filter(document=None).delete()
        derive.remake(connection, running.progress)

    def finish(connections: list[Connection]) -> list[str]:
        for each in connections:
            manual.make_due(each)
        everyone = Connection.objects.filter(athlete=running.task.athlete_id)
        return [_cleared(each, forgotten.get(each.provider, 0)) for each in everyone]

    return _on_each(running, working, clear, finish)


def _forget_coverage(connection: Connection) -> QuerySet[Document]:
    """Returns the documents that the next sync will fetch again."""
    failing = set(connection.coverages.exclude(fault="").values_list("collection", flat=True))
    collections = set(provider_of(connection).collections) - failing
    for old in connection.coverages.filter(collection__in=collections):
        kept_fields = {"imported_days": old.imported_days, "unreadable": old.unreadable} if old.imported else {}
        Coverage(pk=old.pk, connection=connection, collection=old.collection, **kept_fields).save()
    synced = connection.documents.filter(collection__in=collections, origin=Document.Origin.SYNC)
    return synced.filter(missing_upstream=False, withheld=False)


def _cleared(connection: Connection, forgotten: int) -> str:
    kept = connection.documents.count()
    spared = f" Kept {kept:,} that were imported, or that {connection.label} would not send again now." if kept else ""
    return f"{connection}: forgot {counted(forgotten, 'record')}, for the next sync to fetch.{spared}"
