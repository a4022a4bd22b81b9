"""The bridge from the async edge to synchronous ORM code."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import close_old_connections

from wearables.sync.demand import WouldBlock, may_block

T = TypeVar("T")

# Bounded, because each thread keeps a database connection.
_quick = ThreadPoolExecutor(4, "mcp")
_patient = ThreadPoolExecutor(16, "mcp-waiting")


def _run(work: Callable[[], T], blocking: bool) -> T:
    may_block.set(blocking)
    close_old_connections()
    try:
        return work()
    finally:
        close_old_connections()


async def in_thread(work: Callable[[], T]) -> T:
    """Work that turns out to need a provider starts again elsewhere, so it never holds up stored answers."""
    loop = asyncio.get_running_loop()
    try:
        return await loop.run_in_executor(_quick, _run, work, False)
    except WouldBlock:
        return await loop.run_in_executor(_patient, _run, work, True)
