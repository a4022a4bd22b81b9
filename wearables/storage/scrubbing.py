"""Deleted rows linger in a database's free space and its log. After an erase they must not."""

import shutil
import time
from collections.abc import Callable, Collection

from django.conf import settings
from django.db import DatabaseError, connection

from wearables.storage import keyfile
from wearables.storage.leftovers import UNFINISHED_BACKUP

POLL_S = 0.05
# Everyone else queues behind a rewrite that is waiting for its lock, so it tries often and briefly.
LOCK_WAIT_MS = 200


def scrub_database(patience_s: float, sparing: Collection[str] = ()) -> bool:
    """Rewrite the database's files, waiting at most `patience_s` for those who are still reading the old rows.

    PostgreSQL makes a table's readers wait meanwhile, so it leaves alone those in `sparing`.
    """
    with keyfile.lock(settings.DATA_DIR):
        shutil.rmtree(settings.DATA_DIR / UNFINISHED_BACKUP, ignore_errors=True)
    try:
        return _scrub_sqlite(patience_s) if connection.vendor == "sqlite" else _scrub_postgresql(patience_s, sparing)
    except DatabaseError:
        return False


def _eventually(succeeds: Callable[[], bool], patience_s: float) -> bool:
    give_up_at = time.monotonic() + patience_s
    while not succeeds():
        if time.monotonic() > give_up_at:
            return False
        time.sleep(POLL_S)
    return True


def _scrub_sqlite(patience_s: float) -> bool:
    with connection.cursor() as cursor:

        def empties_log() -> bool:
            # It gives up at once, whatever the timeout, while another connection is checkpointing.
            was_busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not was_busy

        cursor.execute("VACUUM")
        (usual_wait_ms,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_MS}")
        try:
            return _eventually(empties_log, patience_s)
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait_ms}")


def _scrub_postgresql(patience_s: float, sparing: Collection[str]) -> bool:
    waiting = [
        connection.ops.quote_name(table)
        for table in connection.introspection.django_table_names()
        if table not in sparing
    ]
    with connection.cursor() as cursor:
        (erased_by,) = cursor.execute("SELECT pg_current_xact_id()::text").fetchone()

        def nobody_sees_old_rows() -> bool:
            # A rewrite copies the deleted rows that any open snapshot could still see. That includes its own, which
            # reaches back to the oldest writing transaction in any of the server's databases.
            return not cursor.execute(
                "SELECT 1 WHERE pg_snapshot_xmin(pg_current_snapshot()) <= %(erased_by)s::xid8 OR EXISTS ("
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
                "AND age(backend_xmin) >= age(%(erased_by)s::xid8::xid))",
                {"erased_by": erased_by},
            ).fetchone()

        def rewrites_the_rest() -> bool:
            while waiting:
                try:
                    cursor.execute(f"VACUUM (FULL, ANALYZE) {waiting[-1]}")
                except DatabaseError as error:
                    if getattr(error.__cause__, "sqlstate", "") != "55P03":
                        raise
                    return False
                waiting.pop()
            return True

        cursor.execute(f"SET lock_timeout = {LOCK_WAIT_MS}")
        try:
            return _eventually(nobody_sees_old_rows, patience_s) and _eventually(rewrites_the_rest, patience_s)
        finally:
            cursor.execute("RESET lock_timeout")
