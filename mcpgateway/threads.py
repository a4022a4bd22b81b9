"""The bridge from the async edge to synchronous ORM code."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from django.db import close_old_connections, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from wearables.basics.concurrency import Busy, Line
from wearables.sync.demand import WouldBlock, may_block

T = TypeVar("T")


class Pool:
    """Bounded, because each thread needs a database connection. No caller gets more than `share` of the threads."""

    def __init__(self, name: str, threads: int, share: int) -> None:
        self._threads, self._share = ThreadPoolExecutor(threads, name), share
        self._turns: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, work: Callable[[], T], caller: Hashable) -> T:
        turn = self._turns.setdefault(caller, asyncio.Semaphore(self._share))
        await turn.acquire()
        running = asyncio.get_running_loop().run_in_executor(self._threads, work)
        # A thread cannot be cancelled, so the turn ends with the work and not with the wait for it.
        running.add_done_callback(lambda _: turn.release())
        return await asyncio.shield(running)


_door = Pool("mcp-door", threads=2, share=2)
_quick = Pool("mcp", threads=4, share=2)
_patient = Pool("mcp-waiting", threads=24, share=8)


@receiver(connection_created)
def _commit_without_waiting_for_the_disk(connection: BaseDatabaseWrapper, **details: object) -> None:
    """The quick threads write only counters and the access log. A power cut may cost its last entries; a kill, none."""
    if not may_block.get():
        with connection.cursor() as cursor:
            cursor.execute(
                "PRAGMA synchronous=NORMAL" if connection.vendor == "sqlite" else "SET synchronous_commit=off"
            )


def _without_waiting(work: Callable[[], T]) -> T:
    may_block.set(False)
    close_old_connections()
    return work()


def _with_waiting(work: Callable[[], T]) -> T:
    try:
        return work()
    finally:
        connections.close_all()


async def at_the_door(work: Callable[[], T]) -> T:
    """For admitting a caller or turning one away, which must not queue behind answers."""
    return await _door.run(lambda: _without_waiting(work), None)


async def in_thread(work: Callable[[], T], caller: Hashable = "not yet known") -> T:
    """Work that turns out to need a provider starts again elsewhere, so it never holds up stored answers."""
    try:
        return await _quick.run(lambda: _without_waiting(work), caller)
    except WouldBlock:
        return await _patient.run(lambda: _with_waiting(work), caller)


async def in_line(line: Line, work: Callable[[], T], caller: Hashable) -> T:
    """Raises Busy rather than wait long."""
    queued = line.add(lambda: _without_waiting(work))
    await asyncio.wait([result := asyncio.wrap_future(queued)], timeout=line.longest_wait_s)
    if queued.cancel():
        raise Busy(line.refusal)
    try:
        return await result
    except WouldBlock:
        return await _patient.run(lambda: _with_waiting(work), caller)
