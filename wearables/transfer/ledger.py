"""Notes which records and days an import brings, so that it can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection as database
from django.db import transaction

from wearables.basics.days import intersect, subtract
from wearables.basics.text import clean
from wearables.models import Athlete, Connection, Coverage, Document, Import, ImportPart
from wearables.providers.registry import provider_of
from wearables.storage.discarding import Held
from wearables.sync.layers import in_batches
from wearables.transfer.staging import Layer, Staging


class Ledger:
    def __init__(self, athlete: Athlete, name: str, staging: Staging) -> None:
        self._entry = Import(athlete=athlete, name=clean(name))
        self._staging = staging
        self._brought_anything = False

    @contextmanager
    def noting(self, connection: Connection, layer: Layer, *, named_account: bool = False) -> Iterator[None]:
        """Around the merging of `layer`."""
        documents = connection.documents.filter(collection=layer.collection, origin=layer.origin)
        digests, coverage_before = dict(documents.values_list("pk", "digest")), _coverage(connection, layer)
        yield
        rows, coverage = list(documents.values_list("pk", "remote_id", "digest")), _coverage(connection, layer)
        new = {pk for pk, _, _ in rows if pk not in digests}
        changed = [pk for pk, _, digest in rows if digests.get(pk, digest) != digest]
        ids = self._staging.ids(layer)
        held = {pk for pk, remote_id, _ in rows if remote_id in ids}
        earlier = ImportPart.objects.filter(connection=connection, collection=layer.collection)
        part = ImportPart(
            connection=connection,
            collection=layer.collection,
            as_synced=layer.origin == Document.Origin.SYNC,
            named_account=named_account,
        )
        if part.as_synced:
            # What a sync brought is not the import's to take back.
            held &= new.union(Held.objects.filter(importpart__in=earlier).values_list("document", flat=True))
            imported_before = [span for each in earlier for span in each.covered]
            part.covered = subtract(coverage.fetched, coverage_before.fetched) + intersect(layer.spans, imported_before)
        else:
            part.covered = intersect(layer.spans, coverage.imported)
        # The earlier imports' versions of these are gone. A loose file is the same one still, under another name.
        for batch in in_batches([] if provider_of(connection).collections[layer.collection].is_loose else changed):
            Held.objects.filter(document__in=batch).delete()
        # An import with no part would be swept away.
        with transaction.atomic():
            self._entry.save()
            part.whole = self._entry
            part.save()
        with database.cursor() as cursor:
            for batch in in_batches(sorted(held)):
                values = ", ".join(f"({part.pk:d}, {pk:d})" for pk in batch)
                cursor.execute(f"INSERT INTO {Held._meta.db_table} (importpart_id, document_id) VALUES {values}")
        self._brought_anything |= bool(new or changed or subtract(coverage.known, coverage_before.known))

    def close(self, *, replaced: int) -> None:
        if self._brought_anything or replaced:
            Import.everything.filter(pk=self._entry.pk).update(replaced=replaced)
        elif self._entry.pk:
            self._entry.delete()


def _coverage(connection: Connection, layer: Layer) -> Coverage:
    return connection.coverages.filter(collection=layer.collection).first() or Coverage()
