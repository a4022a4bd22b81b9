import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from typing import TypeVar

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from mcpgateway.models import AccessEntry
from oauthserver.models import Grant
from wearables.access import Access, visible_to
from wearables.models import User

T = TypeVar("T")
KEPT_FOR = timedelta(days=90)


@dataclass(frozen=True)
class Caller:
    access: Access
    grant: Grant | None
    """None over stdio."""


def logged(caller: Caller, tool: str, read: Callable[[Access], T]) -> T:
    """The entry is written before the answer leaves, so nothing is read unrecorded. An error is an answer too."""
    try:
        return read(caller.access)
    finally:
        _record(caller, tool)


def _record(caller: Caller, tool: str) -> None:
    """In plain SQL, since the ORM would take a tenth of a call's time over it."""
    grant, athletes = caller.grant, caller.access.handed_out
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    shared = [now, grant.pk, grant.user_id, str(grant), tool] if grant else [now, None, None, "stdio", tool]
    if athletes:
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {AccessEntry._meta.db_table} (athlete_id, at, grant_id, user_id, assistant, tool) "
                f"VALUES {', '.join(['(%s, %s, %s, %s, %s, %s)'] * len(athletes))}",
                [value for athlete_id in athletes for value in (athlete_id, *shared)],
            )
    _expire_once_in(hour=time.time() // 3600)


@lru_cache(1)
def _expire_once_in(hour: float) -> None:
    expire_entries()


def expire_entries() -> None:
    AccessEntry.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()


def entries_for(user: User) -> QuerySet[AccessEntry]:
    """An athlete sees everyone who read them. A coach sees their own assistants, not their athletes' private ones."""
    entries = AccessEntry.objects.filter(athlete__in=visible_to(user))
    return entries if user.is_superuser else entries.filter(Q(user=user) | Q(athlete__user=user))
