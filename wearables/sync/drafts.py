"""Changes an athlete's stored records whole or not at all, without ever holding the write lock for long.

A small change is one transaction. A large one is made to a copy of each connection that nobody can see, which then
takes the original's place.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import connection as database
from django.db import transaction
from django.utils import timezone

from wearables.access import sharing
from wearables.basics.days import intersect
from wearables.basics.errors import UserError
from wearables.models import Athlete, Connection, Document, Erasure, ImportPart
from wearables.storage import discarding
from wearables.storage.turns import expendable, in_turns
from wearables.sync import derive, lease
from wearables.tasks.running import Running

MOST_RECORDS_AT_ONCE = 200
MOST_BYTES_AT_ONCE = 1024 * 1024
MOST_ATTEMPTS = 3
POLL_S = 0.1
# These describe the records. Every other field is the original's, as it is when the draft is published.
DRAFTED_FIELDS = ("id", "task_id", "ring_fields", "derivation")

Originals = dict[str, Connection | None]


@dataclass(frozen=True)
class Change:
    admit: Callable[[Athlete], Sequence[str]]
    """Names the sources to change. It may refuse, or change the athlete, and is first rehearsed and rolled back."""
    work: Callable[[list[Connection]], None]
    """On the records alone, and perhaps more than once."""
    finish: Callable[[list[Connection]], list[str]]
    """In the transaction that publishes. Returns the outcome."""
    is_small: bool


class _Overtaken(Exception):
    """A source was connected or erased meanwhile."""


def is_small(records: int, size: int = 0) -> bool:
    return records <= MOST_RECORDS_AT_ONCE and size <= MOST_BYTES_AT_ONCE


def carry_out(athlete: Athlete, change: Change, running: Running) -> list[str]:
    if change.is_small:
        return _at_once(athlete, change, running)
    for _ in range(MOST_ATTEMPTS):
        with suppress(_Overtaken):
            return _by_drafts(athlete, change, running)
    raise UserError(f"{athlete}'s connections kept changing, so nothing was stored: try again.")


@transaction.atomic
def _at_once(athlete: Athlete, change: Change, running: Running) -> list[str]:
    sharing.lock(athlete)
    running.check()
    new = {"state": Connection.State.IMPORTED}
    connections = [athlete.connections.get_or_create(provider=name, defaults=new)[0] for name in change.admit(athlete)]
    for each in connections:
        lease.lock(each, leased=False)
    change.work(connections)
    running.conclude(outcome := change.finish(connections))
    return outcome


def _by_drafts(athlete: Athlete, change: Change, running: Running) -> list[str]:
    with transaction.atomic():
        sharing.lock(athlete)
        running.check()
        with transaction.atomic():
            rehearsed = deepcopy(athlete)
            originals = _current(athlete, change.admit(rehearsed))
            transaction.set_rollback(True)
        Connection.everything.filter(task=running.task).update(task=None)
        drafts = [_begin(name, original, running) for name, original in originals.items()]
    with expendable():
        for draft in drafts:
            draft.athlete, draft.is_draft = rehearsed, True
            if original := originals[draft.provider]:
                _copy(original, draft, running)
        change.work(drafts)
    while True:
        with transaction.atomic():
            sharing.lock(athlete)
            running.check()
            now = _current(athlete, change.admit(admitted := deepcopy(athlete)))
            if now != originals:
                raise _Overtaken
            # The new tokens of a refresh that is under way are saved to the original, and cannot be had again.
            if not any(
                each and each.refreshing_until and each.refreshing_until > timezone.now() for each in now.values()
            ):
                published = [_publish(draft, now[draft.provider], admitted) for draft in drafts]
                derive.catch_up(published, grouped_by=rehearsed.zone)
                running.conclude(outcome := change.finish(published))
                return outcome
            transaction.set_rollback(True)
        time.sleep(POLL_S)


def _current(athlete: Athlete, sources: Sequence[str]) -> Originals:
    rows = Connection.objects.select_for_update(no_key=True).filter(athlete=athlete.pk)
    return {name: rows.filter(provider=name).first() for name in sources}


def _begin(source: str, original: Connection | None, running: Running) -> Connection:
    draft = Connection(provider=source, task=running.task, state=Connection.State.IMPORTED)
    if original:
        Connection.objects.filter(pk=original.pk).update(task=running.task, lease_owner="", lease_until=None)
        draft.sandbox, draft.ring_fields, draft.derivation = original.sandbox, original.ring_fields, original.derivation
    draft.save()
    if original:
        draft.state, draft.account_id = original.state, original.account_id
    return draft


def _copy(original: Connection, draft: Connection, running: Running) -> None:
    new_ids: dict[str, dict[int | None, int | None]] = {"connection_id": {original.pk: draft.pk}}
    for model, size in discarding.TABLES.items():
        columns = [field.column for field in model._meta.concrete_fields if not field.auto_created]
        links = [column for column in columns if column in new_ids]
        rows = list(discarding.rows_of(model, original.pk).values_list(*links, "pk"))
        relinked = [[*(new_ids[link].get(old) for link, old in zip(links, row, strict=False)), row[-1]] for row in rows]
        others = [database.ops.quote_name(column) for column in columns if column not in links]
        statement = (
            f"INSERT INTO {model._meta.db_table} ({', '.join(links + others)}) "
            f"SELECT {', '.join(['%s'] * len(links) + others)} FROM {model._meta.db_table} "
            f"WHERE {model._meta.pk.column} = %s"
        )
        for done in in_turns(relinked, size, partial(_execute, statement)):
            running.progress(
                f"Copying what {original.label} has stored",
                done if model is Document else float("document_id" in new_ids),
            )
        if model in (Document, ImportPart):
            # Ids rise in the order of insertion.
            copies = discarding.rows_of(model, draft.pk).values_list("pk", flat=True)
            new_ids[f"{model._meta.model_name}_id"] = dict(zip((row[-1] for row in rows), copies, strict=True))


def _execute(statement: str, rows: Sequence[Any]) -> None:
    with database.cursor() as cursor:
        cursor.executemany(statement, rows)


def _publish(draft: Connection, original: Connection | None, athlete: Athlete) -> Connection:
    fields: dict[str, Any] = {"athlete_id": athlete.pk}
    if original:
        names = [field.attname for field in Connection._meta.concrete_fields if field.attname not in DRAFTED_FIELDS]
        fields = {name: getattr(original, name) for name in names}
        _keep_requests(original, draft)
        Erasure.objects.filter(connection=original).update(connection=draft)
        discarding.discard(original)
    Connection.everything.filter(pk=draft.pk).update(task=None, **fields)
    return athlete.connections.get(pk=draft.pk)


def _keep_requests(original: Connection, draft: Connection) -> None:
    """Days that were queued to be read again while the draft was made."""
    for before in original.coverages.exclude(stale_days=[]):
        for coverage in draft.coverages.filter(collection=before.collection):
            coverage.stale += intersect(before.stale, coverage.fetched)
            coverage.save(update_fields=["stale_days"])
