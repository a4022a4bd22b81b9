"""The background worker inside `serve`, `stdio` and `sync --watch`."""

import logging
import math
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Self

from django.db import OperationalError, close_old_connections, connections
from django.utils import timezone

from wearables.basics.advice import RESTART, unless_desktop
from wearables.lifecycle import erasing
from wearables.models import Connection, Heartbeat
from wearables.providers.errors import RetryLater
from wearables.providers.registry import apis
from wearables.storage import discarding, outages, spool
from wearables.sync import engine, faults, lease
from wearables.tasks import queue, runner

logger = logging.getLogger(__name__)

BEAT_S = 5.0
IDLE_S = 0.5
# After this long on one connection's history, the others get their turn.
TURN_S = 1.0
STOP_WAIT_S = 10.0
FINISH_ERASES_EVERY_S = 300.0
TEND_EVERY_S = 2.0
FIRST_PAUSE_S, LONGEST_PAUSE_S = 1.0, 30.0

_wake = threading.Event()


def wake() -> None:
    """Spare this process's worker the rest of its idle wait."""
    _wake.set()


def is_alive() -> bool:
    return Heartbeat.objects.filter(seen_at__gt=timezone.now() - timedelta(seconds=3 * BEAT_S)).exists()


class Worker:
    """With `threads=0` it only keeps alive the leases that its owner takes with `hold`."""

    def __init__(self, threads: int | None = None, athlete_id: int | None = None) -> None:
        self._claim = partial(lease.claim_next, athlete_id=athlete_id)
        self.id = uuid.uuid4().hex
        self._takes_jobs = threads != 0
        self._held: set[str] = set()
        self._stopping = threading.Event()
        # One thread serves any provider, and each provider has one of its own, so that a slow one cannot hold them all.
        steps = [self._beat, *(partial(self._take_turn, provider) for provider in (None, *apis())[:threads])]
        if self._takes_jobs:
            steps += [self._tend_tasks, self._finish_erases]
        self._threads = [threading.Thread(target=self._loop, args=(step,), daemon=True) for step in steps]

    def __enter__(self) -> Self:
        if self._takes_jobs:
            Heartbeat.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
            Heartbeat.objects.create(worker=self.id, seen_at=timezone.now())
            queue.retry_failed_regroups()
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        wake()
        # Waiting matters: a token refresh that is cut off costs the athlete a reconnection.
        give_up_at = time.monotonic() + STOP_WAIT_S
        for thread in self._threads:
            thread.join(max(0, give_up_at - time.monotonic()))
        with suppress(OperationalError):
            Heartbeat.objects.filter(worker=self.id).delete()

    def hold(self, claim: Callable[[str], Connection | None], use: Callable[[Connection], None]) -> bool:
        """Run `use` under a lease, if `claim` gets one."""
        owner = uuid.uuid4().hex
        connection = claim(owner)
        if connection is None:
            return False
        self._held.add(owner)
        try:
            use(connection)
        finally:
            self._held.discard(owner)
            lease.release(connection)
        return True

    def _loop(self, step: Callable[[], None]) -> None:
        pause_s, resumed_at = FIRST_PAUSE_S, -math.inf
        while not self._stopping.is_set():
            try:
                close_old_connections()
                step()
                continue
            except OperationalError as error:
                outages.report(error)
            except Exception:
                logger.exception("The sync worker failed, and will carry on.")
            # A step that found nothing to do proves nothing, so only a quiet spell ends the back-off.
            is_repeated = time.monotonic() - resumed_at < LONGEST_PAUSE_S
            pause_s = min(2 * pause_s, LONGEST_PAUSE_S) if is_repeated else FIRST_PAUSE_S
            self._stopping.wait(pause_s)
            resumed_at = time.monotonic()
        connections.close_all()

    def _beat(self) -> None:
        if self._stopping.wait(BEAT_S):
            return
        if held := list(self._held):
            lease.renew(held)
        if self._takes_jobs:
            Heartbeat(worker=self.id, seen_at=timezone.now()).save()

    def _finish_erases(self) -> None:
        if not self._stopping.wait(FINISH_ERASES_EVERY_S):
            erasing.finish_interrupted()
            discarding.sweep()

    def _tend_tasks(self) -> None:
        queue.recover()
        if queue.due():
            runner.wake()
        spool.flush()
        self._stopping.wait(TEND_EVERY_S)

    def _take_turn(self, provider: str | None) -> None:
        if not self.hold(partial(self._claim, provider=provider), self._sync) and _wake.wait(IDLE_S):
            _wake.clear()

    def _sync(self, connection: Connection) -> None:
        turn_ends_at = time.monotonic() + TURN_S
        try:
            engine.work(
                connection,
                lambda upcoming: (
                    not self._stopping.is_set()
                    and (bool(upcoming.job and upcoming.job.recent) or time.monotonic() < turn_ends_at)
                ),
            )
        except OperationalError:
            # The database's fault, and not this connection's.
            raise
        except Exception:
            # Without a pause, this connection would be claimed again at once, ahead of the healthy ones.
            latest = Connection.objects.filter(pk=connection.pk).first() or connection
            remedy = unless_desktop("its log has the details", f"if this lasts, {RESTART}")
            faults.stop(latest, RetryLater(f"Syncing failed on this server: {remedy}."))
            raise
