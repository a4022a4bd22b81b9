"""SQLite has one write lock. Long work takes it in short turns, and a question does not wait for it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import OperationalError, connection, transaction

T = TypeVar("T")
BRIEF_WAIT_MS = 20


@contextmanager
def _pragma(name: str, value: int) -> Iterator[None]:
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    connection.ensure_connection()
    database = connection.connection
    (usual,) = database.execute(f"PRAGMA {name}").fetchone()
    database.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        if connection.connection is database:
            database.execute(f"PRAGMA {name} = {usual}")


def unless_locked(write: Callable[[], object]) -> bool:
    """Whether it was done. `write` is one statement or one transaction."""
    try:
        with _pragma("busy_timeout", BRIEF_WAIT_MS):
            write()
    except OperationalError as error:
        if getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            return False
        raise
    return True


@contextmanager
def expendable() -> Iterator[None]:
    """For writes that a power cut may take. The next ordinary commit makes them safe too."""
    with _pragma("synchronous", 1), _pragma("cache_size", -16_000):
        yield


def in_turns(items: Sequence[T], size: int, write: Callable[[Sequence[T]], object]) -> Iterator[float]:
    """A transaction for each batch, yielding the share that is done."""
    for first in range(0, len(items), size):
        with transaction.atomic():
            started = time.monotonic()
            write(items[first : first + size])
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            # Those who wait for the lock do not queue: they poll, and must find it free.
            time.sleep((time.monotonic() - started) / 2)
        yield min(1, (first + size) / len(items))
