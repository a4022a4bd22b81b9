"""What to say when the database fails. Its own messages can quote data, so only their codes are used."""

import logging
import time
from functools import lru_cache

from django.db import DatabaseError, OperationalError, connection

from wearables.basics.advice import RESTART, if_it_persists, unless_desktop

logger = logging.getLogger(__name__)

DISK = "The server cannot write to its disk, which is probably full: free some space there. Nothing stored is lost."
BUSY = "The database is locked by a long write, such as an import: try again shortly."
UNREACHABLE = "The server cannot reach its database: try again shortly. If this lasts, " + unless_desktop(
    "the operator should run doctor.", f"see that the data folder is still there, and {RESTART}."
)
REFUSED = f"The database refused a request. Try again; if it persists, {if_it_persists()}."
POSTGRESQL_DISK_FULL = "53100"


def explain(error: DatabaseError | TimeoutError) -> str:
    if isinstance(error, TimeoutError):
        return BUSY if connection.vendor == "sqlite" else UNREACHABLE
    code = getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None) or ""
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", POSTGRESQL_DISK_FULL)):
        return DISK
    if code.startswith("SQLITE_BUSY"):
        return BUSY
    # PostgreSQL's classes for a lost connection, too many of them, and a shutdown.
    is_outage = not code or code.startswith(("08", "53", "57", "SQLITE_CANTOPEN"))
    return UNREACHABLE if isinstance(error, OperationalError) and is_outage else REFUSED


def report(error: DatabaseError | TimeoutError) -> str:
    """Explains, and logs an outage once a minute however many requests meet it."""
    message = explain(error)
    if message == REFUSED:
        logger.error("The database refused a request.", exc_info=error)
    else:
        _log_once_in(time.time() // 60, message)
    return message


@lru_cache(8)
def _log_once_in(minute: float, message: str) -> None:
    logger.error("%s", message)
