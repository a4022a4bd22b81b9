"""Has a server's queued tasks done by another process, which shares neither its interpreter lock nor its memory."""

import atexit
import logging
import threading
import time

from django.db import DatabaseError, connections

from wearables.basics import program
from wearables.storage import outages
from wearables.tasks import queue

logger = logging.getLogger(__name__)

POLL_S = 0.5
LONGEST_PAUSE_S = 30

_lock = threading.Lock()
_is_wanted = _is_awake = False


def wake() -> None:
    """Once what was queued has been committed."""
    global _is_wanted, _is_awake
    with _lock:
        _is_wanted = True
        if not _is_awake:
            _is_awake = True
            threading.Thread(target=_watch, daemon=True).start()


def is_awake() -> bool:
    return _is_awake


def _watch() -> None:
    global _is_wanted, _is_awake
    while True:
        with _lock:
            _is_awake, _is_wanted = _is_wanted, False
            if not _is_awake:
                return
        pause_s = POLL_S
        while (went_well := _look()) is not None:
            pause_s = POLL_S if went_well else min(2 * pause_s, LONGEST_PAUSE_S)
            time.sleep(pause_s)


def _look() -> bool | None:
    """None once nothing is left."""
    try:
        queue.recover()
        went_well = not queue.due() or work()
        return went_well if queue.for_this_machine() else None
    except DatabaseError as error:
        outages.report(error)
    except Exception:
        logger.exception("Queued work could not be started, and will be tried again.")
    finally:
        connections.close_all()
    return False


def work() -> bool:
    with program.started("tasks", "run") as process:
        atexit.register(process.terminate)
        process.wait()
        atexit.unregister(process.terminate)
    return process.returncode == 0
