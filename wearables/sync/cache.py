"""Forgetting what can be fetched again."""

from django.db import transaction

from wearables.models import Connection, Coverage, Document
from wearables.providers.registry import provider_of
from wearables.sync import lease, manual
from wearables.sync.derive import rebuild


def clear(connection: Connection) -> tuple[int, int]:
    """Returns how many documents were forgotten, and how many kept as imported or not to be had again."""
    with transaction.atomic():
        lease.lock(connection, leased=False)
        connection.refresh_from_db()
        total = connection.documents.count()
        if connection.state != Connection.State.CONNECTED or connection.fault:
            return 0, total
        failing = set(connection.coverages.exclude(fault="").values_list("collection", flat=True))
        collections = set(provider_of(connection).collections) - failing
        synced = connection.documents.filter(collection__in=collections, origin=Document.Origin.SYNC)
        synced.filter(missing_upstream=False, withheld=False).only("pk").delete()
        connection.details.filter(document=None).delete()
        for old in connection.coverages.filter(collection__in=collections):
            kept_fields = {"imported_days": old.imported_days, "unreadable": old.unreadable} if old.imported else {}
            Coverage(pk=old.pk, connection=connection, collection=old.collection, **kept_fields).save()
        rebuild(connection)
        manual.make_due(connection)
        kept = connection.documents.count()
    return total - kept, kept
