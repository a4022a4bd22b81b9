"""Reads files on several cores, holding only a few in memory at a time.

Python's own pools wait for ever when a worker is killed (ProcessPoolExecutor until 3.11.5).
"""

import multiprocessing
import os
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from multiprocessing.connection import Connection, wait
from typing import cast

from wearables.basics.errors import UserError
from wearables.providers.files.readers.unpacking import content_of
from wearables.providers.records import Record
from wearables.recordings.normalize import activities, worker
from wearables.transfer.archive import MB, Member

# Each takes about 60 MB.
MOST_WORKERS = 4
LEAST_BYTES_FOR_WORKERS, MOST_READ_AHEAD = MB, 32
Read = tuple[str, list[Record] | str]


def read_all(files: dict[str, Member], size: int) -> Iterator[Read]:
    """By id, in order: each file's records, or why it has none."""
    workers = min(os.cpu_count() or 1, MOST_WORKERS, len(files))
    if workers < 2 or size < LEAST_BYTES_FOR_WORKERS:
        for file_id, member in files.items():
            content = content_of(member)
            yield file_id, activities.records_in(content.data, file_id, is_damaged=content.is_damaged)
        return
    with ExitStack() as stack:
        try:
            yield from _shared_out(files, [_started(stack) for _ in range(workers)])
        except (EOFError, ConnectionError):
            raise UserError(
                "A process that read the files was ended, so nothing was stored: if memory is short, import fewer or "
                "smaller files at a time."
            ) from None


def _started(stack: ExitStack) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    # A fork would share the database's connection, and the locks of other threads.
    process = multiprocessing.get_context("spawn").Process(target=worker.serve, args=(theirs,), daemon=True)
    with theirs:
        process.start()
    stack.callback(process.join)
    stack.callback(process.kill)
    return stack.enter_context(ours)


def _shared_out(files: dict[str, Member], idle: list[Connection]) -> Iterator[Read]:
    unsent, busy, read = deque(files), dict[Connection, str](), dict[str, list[Record] | str | Exception]()
    for file_id in files:
        while file_id not in read:
            while idle and unsent and len(read) < MOST_READ_AHEAD:
                content = content_of(files[unsent[0]])
                idle[-1].send((unsent[0], content.data, content.is_damaged))
                busy[idle.pop()] = unsent.popleft()
            for pipe in cast(list[Connection], wait(busy)):
                read[busy.pop(pipe)] = pipe.recv()
                idle.append(pipe)
        if isinstance(found := read.pop(file_id), Exception):
            raise found
        yield file_id, found
