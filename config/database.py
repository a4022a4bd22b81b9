import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"
# Without the last four, a query to a host that has vanished waits for a quarter of an hour, or for hours.
POSTGRESQL_OPTIONS = {
    "application_name": "wearables-mcp",
    "connect_timeout": 5,
    "tcp_user_timeout": 15_000,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
    "keepalives_count": 3,
}


def configure(url: str, data_dir: Path) -> dict[str, Any]:
    default: dict[str, Any] = {"ENGINE": SQLITE, "NAME": str(data_dir / "wearables.sqlite3")}
    database = _parse(url) if url else default
    if database["ENGINE"] == SQLITE:
        database["OPTIONS"] = {
            # A deferred transaction that starts to write fails at once when another writer is active.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        }
    elif find_spec("psycopg") is None:
        raise ImproperlyConfigured("PostgreSQL needs its driver: run pip install 'psycopg[binary]'.")
    else:
        database["OPTIONS"] = POSTGRESQL_OPTIONS | database.get("OPTIONS", {})
    return database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def _parse(url: str) -> dict[str, Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            database: dict[str, Any] = environ.Env.db_url_config(url)
    except (ValueError, ImproperlyConfigured):
        database = {}
    if database.get("ENGINE") not in (SQLITE, POSTGRESQL):
        raise ImproperlyConfigured(
            "Set DATABASE_URL to postgres://user:password@host/name or sqlite:////path/to/file, or unset it."
        )
    return database
