"""A connection goes in two steps: out of sight at once, and then out of the database in short turns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from wearables.models import (
    Activity,
    Connection,
    Coverage,
    DailyMetrics,
    Detail,
    Document,
    Event,
    Import,
    ImportPart,
    Tag,
)
from wearables.storage.turns import expendable, in_turns

Held = ImportPart.documents.through

TABLES: dict[Any, int] = {
    **{Coverage: 500, DailyMetrics: 500, ImportPart: 500, Document: 200, Detail: 25},
    **{Tag: 500, Activity: 500, Event: 500, Held: 2000},
}
"""All that a connection holds, each after what it refers to, with the rows that make a short turn."""


def rows_of(model: Any, connection_id: int) -> Any:
    owner = "importpart__connection" if model is Held else "connection"
    return model.objects.filter(**{owner: connection_id}).order_by("pk")


def discard(connection: Connection) -> None:
    nobodys = {"athlete": None, "task": None, "entered_by": None, "state": Connection.State.DISCONNECTED}
    blank = dict.fromkeys(("account_id", "account_name", "credentials", "quota_id", "lease_owner"), "")
    Connection.everything.filter(pk=connection.pk).update(**nobodys, **blank)


def sweep(progress: Callable[[str, float], None] = lambda step, done: None) -> None:
    for connection in Connection.everything.filter(athlete=None, task=None):
        # A cancelled task may still be writing to its draft. It sweeps when it has stopped.
        with suppress(IntegrityError), expendable():
            for model, size in reversed(TABLES.items()):
                if model is not ImportPart:
                    pks = list(rows_of(model, connection.pk).values_list("pk", flat=True))
                    for done in in_turns(pks, size, partial(_delete, model)):
                        if model is Document:
                            progress("Removing records", done)
            with transaction.atomic():
                connection.delete()
                Import.everything.filter(parts=None).delete()


def _delete(model: Any, pks: Sequence[int]) -> None:
    model.objects.filter(pk__in=pks).only("pk").delete()


def delete_documents(documents: QuerySet[Document]) -> int:
    pks = list(documents.values_list("pk", flat=True))
    list(in_turns(pks, TABLES[Document], partial(_delete, Document)))
    return len(pks)
