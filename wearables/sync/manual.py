"""A sync that someone asked for and is watching."""

import time
from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.utils import timezone

from wearables.basics.days import intersect
from wearables.models import Connection
from wearables.providers.registry import provider_of
from wearables.sync import engine, lease
from wearables.sync.plan import Plan, horizon, plan
from wearables.sync.worker import Worker
from wearables.tasks import queue

LONGEST_PAUSE_WAITED_S = 60
MOST_PAUSES_WAITED = 10
POLL_S = 0.2


def make_due(connection: Connection, *, full: bool = False) -> None:
    """Put everything up for fetching now. Only a wait that the provider demanded still stands."""
    with transaction.atomic():
        row = Connection.objects.filter(pk=connection.pk)
        row.update(next_sync_at=timezone.now())
        row.filter(rate_limited=False).update(paused_until=None)
        connection.coverages.update(attempted_at=None, retry_at=None)
        connection.coverages.exclude(recheck_at=None).update(recheck_at=timezone.now())
        for coverage in connection.coverages.all() if full else []:
            wanted = horizon(connection, provider_of(connection).collections[coverage.collection])
            coverage.stale += intersect([wanted], coverage.fetched)
            coverage.save()


def sync_now(connection: Connection, *, full: bool = False, report: Callable[[Plan], None] | None = None) -> None:
    """Returns once nothing more can be fetched for now, whether we did the work or a running worker did."""

    def carry_on(upcoming: Plan) -> bool:
        if report:
            report(upcoming)
        return True

    # Not by its id, which a task changes.
    own = Connection.objects.select_related("athlete").filter(
        athlete=connection.athlete_id, provider=connection.provider
    )
    row = own.filter(state=Connection.State.CONNECTED)
    pauses = 0
    with Worker(threads=0) as worker:
        while own.exclude(task=None).exists():
            time.sleep(POLL_S)
            queue.recover()
        make_due(own.first() or connection, full=full)
        while (latest := row.first()) and (upcoming := plan(latest)).job:
            carry_on(upcoming)
            if latest.is_paused and latest.paused_until:
                pause_s = (latest.paused_until - timezone.now()).total_seconds()
                pauses += 1
                if not latest.rate_limited or pause_s > LONGEST_PAUSE_WAITED_S or pauses > MOST_PAUSES_WAITED:
                    return
                time.sleep(max(pause_s, 0))
            elif not worker.hold(partial(lease.claim, latest.pk), partial(engine.work, carry_on=carry_on)):
                time.sleep(POLL_S)
                queue.recover()
