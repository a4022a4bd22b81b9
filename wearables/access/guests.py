"""Data that one maker's device wrote into another's app follows the sharing of its own source."""

import re
from collections.abc import Collection

from django.db.models import Q, QuerySet

from wearables.access import Authorised
from wearables.models import Activity, Connection
from wearables.providers.registry import provider_of, providers


def _withheld(who: Authorised, connection: Connection) -> str:
    """A pattern for the guests' names, which Python and both databases read alike. Empty if all may be read."""
    if not provider_of(connection).has_guests:
        return ""
    makers = "|".join(each.label for name, each in providers().items() if who.is_withheld(name))
    return makers and f"(^|[^a-z])({makers})([^a-z]|$)"


def may_read(who: Authorised, connection: Connection, guest: str) -> bool:
    return not ((pattern := _withheld(who, connection)) and re.search(pattern, guest, re.IGNORECASE))


def readable_activities(who: Authorised, connections: Collection[Connection]) -> QuerySet[Activity]:
    rows = Activity.objects.filter(connection__in=connections)
    for connection in connections:
        if pattern := _withheld(who, connection):
            rows = rows.exclude(Q(connection=connection, device__iregex=pattern))
    return rows
