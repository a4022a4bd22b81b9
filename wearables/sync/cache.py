"""Forgetting what can be fetched again."""

from django.db import transaction

from wearables.models import Connection
from wearables.providers.registry import provider_of
from wearables.sync import lease, manual
from wearables.sync.derive import rebuild


def clear(connection: Connection) -> tuple[int, int]:
    """Returns how many documents were forgotten, and how many kept because upstream would not give them back."""
    with transaction.atomic():
        lease.lock(connection, leased=False)
        connection.refresh_from_db()
        total = connection.documents.count()
        if connection.state != Connection.State.CONNECTED or connection.fault:
            return 0, total
        failing = set(connection.coverages.exclude(fault="").values_list("collection", flat=True))
        collections = set(provider_of(connection).collections) - failing
        connection.documents.filter(collection__in=collections, missing_upstream=False, withheld=False).only(
            "pk"
        ).delete()
        connection.details.filter(document=None).delete()
        connection.coverages.filter(collection__in=collections).delete()
        rebuild(connection)
        manual.make_due(connection)
        kept = connection.documents.count()
    return total - kept, kept
