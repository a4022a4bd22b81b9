"""What a question may do about data that is old or not stored: wait briefly, or fetch with a deadline."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from wearables.access import Authorised
from wearables.basics.days import DAY, Span, subtract
from wearables.models import Connection, Coverage
from wearables.providers.base import Collection, Job
from wearables.providers.errors import UpstreamError
from wearables.providers.registry import provider_of
from wearables.storage.turns import unless_locked
from wearables.sync import engine, faults, lease, worker
from wearables.sync.plan import horizon

FRESH_FOR = timedelta(minutes=5)
WAIT_S = 4.0
POLL_S = 0.05
DETAIL_DEADLINE_S = 8.0

Needs = Sequence[tuple[Connection, Collection]]

may_block = ContextVar("may_block", default=True)
_has_waited = ContextVar("has_waited", default=False)
_give_up_at = ContextVar("give_up_at", default=math.inf)


class WouldBlock(Exception):
    """Raised instead of waiting where `may_block` is off, so the caller can move to a thread that can wait."""


def before_blocking() -> None:
    if not may_block.get():
        raise WouldBlock


@contextmanager
def without_waiting() -> Iterator[None]:
    """For reading many athletes after one `wait_for_recent`, so that a slow provider is not awaited for each."""
    token = _has_waited.set(True)
    try:
        yield
    finally:
        _has_waited.reset(token)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """All that is fetched inside shares this much time."""
    token = _give_up_at.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _give_up_at.reset(token)


def detail_deadline() -> float:
    return min(time.monotonic() + DETAIL_DEADLINE_S, _give_up_at.get())


def prepare(who: Authorised, needs: Needs, span: Span) -> list[str]:
    """Make the needed collections as complete for `span` as a short wait allows. Returns notes on failures."""
    live = _live(needs)
    if span.end >= who.athlete.today() - DAY and not _has_waited.get() and wait_for_recent([(who, live)]):
        who.snapshot.reload()
    return [
        note
        for connection, collection in live
        if collection.prefetch_days and (note := _fetch_older(who, connection, collection, span))
    ]


def refresh(who: Authorised, connection: Connection, *names: str) -> None:
    """`prepare`, for collections whose recent edits matter whatever the dates asked about."""
    today = who.athlete.today()
    prepare(who, [(connection, provider_of(connection).collections[name]) for name in names], Span(today, today))


def _live(needs: Needs) -> Needs:
    return [
        (c, collection) for c, collection in needs if c.state == c.State.CONNECTED and not (c.is_paused or c.task_id)
    ]


def wait_for_recent(wanted: Sequence[tuple[Authorised, Needs]]) -> bool:
    """One wait, however many athletes. Returns whether there was one."""
    now = timezone.now()
    old = [
        (connection, coverage.collection)
        for who, needs in wanted
        for connection in dict.fromkeys(connection for connection, _ in _live(needs))
        for coverage in who.snapshot.coverages(connection, [each.name for c, each in needs if c == connection])
        if (coverage.over_budget or not coverage.fault_in_recent)
        and (not coverage.attempted_at or coverage.attempted_at < now - FRESH_FOR)
    ]
    if not old:
        return False
    rows = Connection.objects.filter(pk__in=[connection.pk for connection, _ in old])
    # While the database is locked, no sync could store anything either.
    if not unless_locked(lambda: _request(old, now)) or not wanted[0][0].for_assistant or not worker.is_alive():
        return False
    before_blocking()
    worker.wake()
    give_up_at = time.monotonic() + WAIT_S
    working = rows.filter(Q(paused_until=None) | Q(paused_until__lte=now), state=Connection.State.CONNECTED)
    fresh = Coverage.objects.filter(connection__in=rows, attempted_at__gte=now - FRESH_FOR)
    while time.monotonic() + POLL_S < give_up_at:
        still_working = set(working.values_list("pk", flat=True))
        awaited = {(connection.pk, name) for connection, name in old if connection.pk in still_working}
        if awaited <= set(fresh.values_list("connection_id", "collection")):
            break
        time.sleep(POLL_S)
    return True


@transaction.atomic
def _request(old: list[tuple[Connection, str]], now: datetime) -> None:
    for connection, name in old:
        is_there = Connection.objects.filter(pk=connection.pk).update(requested_at=now)
        if is_there and not connection.coverages.filter(collection=name).update(requested_at=now):
            connection.coverages.create(collection=name, requested_at=now)


def _fetch_older(who: Authorised, connection: Connection, collection: Collection, span: Span) -> str | None:
    (coverage,) = who.snapshot.coverages(connection, [collection.name])
    wanted = span.padded(1) if collection.utc_days else span
    prefetched = horizon(connection, collection)
    if connection.sandbox or coverage.permission_missing or span.start > prefetched.start:
        return None
    possible = Span(max(wanted.start, provider_of(connection).history_start), min(wanted.end, prefetched.end))
    gaps = subtract([possible], coverage.fetched)
    if not gaps:
        return None
    before_blocking()
    deadline = detail_deadline()
    try:
        while gaps and time.monotonic() < deadline:
            window = gaps[-1].last(collection.window_days)
            engine.run(connection, Job(collection, window, asked=True, deadline=deadline), leased=False)
            gaps = subtract(gaps, [window])
    except UpstreamError as error:
        if faults.affects_connection(error):
            faults.stop(connection, error)
        if time.monotonic() < deadline:
            return f"Older {collection.noun} could not be fetched. {error}"
    except lease.LeaseLost:
        return None
    finally:
        who.snapshot.reload()
    return f"Older {collection.noun} is fetched a part at a time: ask again for the rest." if gaps else None
