"""Reads files on several cores, holding only a few in memory at a time."""

import multiprocessing
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from wearables.providers.files.normalize import activities, worker
from wearables.providers.files.readers.unpacking import content_of
from wearables.providers.records import Record
from wearables.transfer.archive import MB, Member

# Each takes about 60 MB.
MOST_WORKERS = 4
LEAST_BYTES_FOR_WORKERS, MOST_BYTES_IN_HAND = MB, 24 * MB
Read = tuple[str, list[Record] | str]


def read_all(files: dict[str, Member], size: int) -> Iterator[Read]:
    """By id, in order: each file's records, or why it has none."""
    workers = min(os.cpu_count() or 1, MOST_WORKERS, len(files))
    if workers < 2 or size < LEAST_BYTES_FOR_WORKERS:
        for file_id, member in files.items():
            content = content_of(member)
            yield file_id, activities.records_in(content.data, file_id, is_damaged=content.is_damaged)
        return
    # A fork would share the database's connection, and the locks of other threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), worker.end_with_parent)
    in_hand: deque[tuple[str, int, Future[list[Record] | str]]] = deque()
    try:
        for file_id, member in files.items():
            content = content_of(member)
            reading = pool.submit(activities.records_in, content.data, file_id, is_damaged=content.is_damaged)
            in_hand.append((file_id, len(content.data), reading))
            while len(in_hand) > 8 * workers or sum(size for _, size, _ in in_hand) > MOST_BYTES_IN_HAND:
                oldest, _, reading = in_hand.popleft()
                yield oldest, reading.result()
        yield from ((file_id, reading.result()) for file_id, _, reading in in_hand)
    finally:
        pool.shutdown(cancel_futures=True)
