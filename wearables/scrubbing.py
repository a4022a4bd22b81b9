"""Deleted rows linger in a database's free space and its log. After an erase they must not."""

import shutil

from django.apps import apps
from django.conf import settings
from django.db import DatabaseError, connection

from wearables import keyfile

LEFT_BEHIND = (
    "The database was too busy or too full to be rewritten, so its files may still hold traces of the erased data: "
    "stop the server and run VACUUM on it."
)
LOCK_WAIT = "30s"
# The folder that a killed backup or restore leaves behind, with a plain copy of the database.
UNFINISHED_BACKUP = "backup.partial"


def scrub_database() -> str | None:
    """Rewrite the database's files. Returns a warning if that failed."""
    with keyfile.lock(settings.DATA_DIR):
        shutil.rmtree(settings.DATA_DIR / UNFINISHED_BACKUP, ignore_errors=True)
    try:
        done = _scrub_sqlite() if connection.vendor == "sqlite" else _scrub_postgresql()
    except DatabaseError:
        done = False
    return None if done else LEFT_BEHIND


def _scrub_sqlite() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        was_busy, _, _ = cursor.fetchone()
    return not was_busy


def _scrub_postgresql() -> bool:
    tables = [
        connection.ops.quote_name(model._meta.db_table) for model in apps.get_app_config("wearables").get_models()
    ]
    with connection.cursor() as cursor:
        cursor.execute(f"SET lock_timeout = '{LOCK_WAIT}'")
        try:
            cursor.execute(f"VACUUM FULL {', '.join(tables)}")
        finally:
            cursor.execute("RESET lock_timeout")
    return True
