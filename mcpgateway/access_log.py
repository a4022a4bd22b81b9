"""One entry for each call, and for each athlete that it was about."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from mcpgateway.models import AccessEntry, Outcome
from oauthserver.models import Grant
from wearables.access import Access, visible_to
from wearables.access.snapshot import is_outdated
from wearables.basics.errors import UserError
from wearables.basics.text import name_key
from wearables.models import Athlete, User
from wearables.providers.errors import UpstreamError
from wearables.storage import spool
from wearables.storage.turns import unless_locked
from wearables.sync.demand import WouldBlock, may_block

T = TypeVar("T")
KEPT_FOR = timedelta(days=90)
COLUMNS = ("athlete_id", "outsider_id", "grant_id", "user_id", "assistant", "tool", "outcome")


@dataclass(frozen=True)
class Caller:
    grant: Grant | None
    """None over stdio."""
    access: Callable[[], Access]
    started_for: Sequence[int] = ()
    """The athletes of a stdio server, including any who have withdrawn from it since."""


@dataclass(frozen=True)
class Question:
    what: str
    """Always our own word, since the caller's could hold anything."""
    athlete_name: str | None = None
    """Looked up, and never stored."""
    is_about_everyone: bool = False


def logged(caller: Caller, question: Question, read: Callable[[Access], T]) -> T:
    """The entry is written before the answer leaves, so nothing is read unrecorded."""
    access = Access([])
    try:
        access = caller.access()
        answer = read(access)
        while is_outdated(who.snapshot for who in access.athletes):
            answer = read(access := caller.access())
        if may_block.get():
            _check_still_granted(access, caller.access())
    except WouldBlock:
        # Nothing leaves: the call starts again on another thread, and is recorded there.
        raise
    except Exception as error:
        is_refusal = isinstance(error, UserError) and not isinstance(error.__context__, UpstreamError)
        record(caller, access, question, Outcome.REFUSED if is_refusal else Outcome.FAILED)
        raise
    record(caller, access, question, Outcome.ANSWERED)
    return answer


def _check_still_granted(before: Access, now: Access) -> None:
    """A call can wait for seconds, and meanwhile a page may have told someone that its access has ended."""
    granted = {who.athlete.pk: who.categories for who in now.athletes}
    for who in before.athletes:
        pk = who.athlete.pk
        if pk in before.handed_out and (pk not in granted or who.categories - granted[pk]):
            raise UserError("What this connection may read has just changed: ask again.")


def record(caller: Caller, access: Access, question: Question, outcome: Outcome) -> None:
    grant, athletes, now = caller.grant, list(access.handed_out) or _meant(access, question), timezone.now()
    who = [grant.pk, grant.user_id, str(grant)] if grant else [None, None, "stdio"]
    shared = [None if athletes else _outsider(caller, access, question), *who, question.what, outcome.value]
    rows = [(athlete_id, *shared) for athlete_id in athletes] or [(None, *shared)]
    if unless_locked(lambda: _insert(rows, now)):
        _expire_once_in(hour=time.time() // 3600)
    else:
        spool.add([AccessEntry(at=now, **dict(zip(COLUMNS, row, strict=True))) for row in rows])


def _insert(rows: Sequence[Sequence[Any]], at: datetime) -> None:
    """In plain SQL, since the ORM would take a tenth of a call's time over it."""
    stamp, places = connection.ops.adapt_datetimefield_value(at), f"({'%s, ' * len(COLUMNS)}%s)"
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {AccessEntry._meta.db_table} ({', '.join(COLUMNS)}, at) "
            f"VALUES {', '.join([places] * len(rows))}",
            [value for row in rows for value in (*row, stamp)],
        )


def _meant(access: Access, question: Question) -> list[int]:
    """Those of the grant's athletes whom a call was about, though it ended before it reached them."""
    granted = [who.athlete for who in access.athletes]
    if question.athlete_name is not None:
        return [athlete.pk for athlete in granted if athlete.name_key == name_key(question.athlete_name)]
    return [athlete.pk for athlete in granted] if question.is_about_everyone or len(granted) == 1 else []


def _outsider(caller: Caller, access: Access, question: Question) -> int | None:
    """Whom a call named outside its grant. With no name and nobody left, it meant the one athlete that it had."""
    if question.athlete_name is not None:
        which = Q(name_key=name_key(question.athlete_name))
    elif access.athletes:
        return None
    elif caller.grant:
        which = Q(pk__in=AccessEntry.objects.filter(grant=caller.grant.pk).values("athlete"))
    else:
        which = Q(pk__in=caller.started_for)
    found = Athlete.objects.filter(which).values_list("pk", flat=True)[:2]
    return found[0] if len(found) == 1 else None


@lru_cache(1)
def _expire_once_in(hour: float) -> None:
    expire_entries()


def expire_entries() -> None:
    unless_locked(AccessEntry.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete)


def entries_for(user: User) -> QuerySet[AccessEntry]:
    """An athlete sees all who asked about them. A coach sees their own assistants, not their athletes' private ones."""
    if user.is_superuser:
        return AccessEntry.objects.all()
    own = Q(user=user) & (Q(athlete=None) | Q(athlete__in=visible_to(user)))
    return AccessEntry.objects.filter(own | Q(athlete__user=user) | Q(outsider__user=user))
