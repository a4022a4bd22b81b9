"""A process that reads files for an import, until its parent closes the pipe or dies."""

import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from wearables.recordings.normalize import activities


def serve(pipe: Connection) -> None:
    # Ctrl+C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        while True:
            file_id, content, is_damaged = pipe.recv()
            try:
                pipe.send(activities.records_in(content, file_id, is_damaged=is_damaged))
            except Exception as error:  # noqa: BLE001 - the parent raises it
                pipe.send(error)
