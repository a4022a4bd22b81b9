import os
import subprocess
from pathlib import Path

from django.db import connection

from wearables.errors import UserError

LABEL = "PostgreSQL"


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    given = connection.settings_dict
    options = {f"PG{name.upper()}": value for name, value in given["OPTIONS"].items()}
    variables = options | {f"PG{name}": given[name] for name in ("HOST", "PORT", "USER", "PASSWORD")}
    # In the environment, since other users can read a command line.
    environment = {name: str(value) for name, value in (variables | {"PGDATABASE": given["NAME"]}).items() if value}
    try:
        return subprocess.run(
            command, env=os.environ | environment, capture_output=True, text=True, stdin=subprocess.DEVNULL
        )
    except FileNotFoundError:
        raise UserError(f"{command[0]} is missing: install PostgreSQL's client, such as postgresql-client.") from None


def _must_run(*command: str | Path) -> None:
    if (done := _run(*command)).returncode:
        # Later lines can quote rows.
        reason = next((line for line in done.stderr.splitlines() if "error" in line.lower()), "no reason given")
        raise UserError(f"{command[0]} failed ({reason}), so nothing changed: check the space left, and its version.")


def dump(target: Path) -> None:
    _must_run("pg_dump", "--format=custom", "--no-password", "--file", target)


def check(dumped: Path) -> bool:
    _must_run("pg_restore", "--no-owner", "--no-privileges", "--no-comments", "--file", _script(dumped), dumped)
    return True


def _script(dumped: Path) -> Path:
    return dumped.with_suffix(".sql")


def load(dumped: Path) -> None:
    """`pg_restore --clean` would leave tables that are newer than the backup, so all are dropped in its transaction."""
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    connection.close()
    clear = ["--command", f"DROP TABLE {tables} CASCADE"] if tables else []
    _must_run(
        "psql",
        "-X",
        "--no-password",
        "--single-transaction",
        "--set=ON_ERROR_STOP=1",
        *clear,
        "--file",
        _script(dumped),
    )


def is_in_use_elsewhere() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
            "AND application_name = current_setting('application_name')"
        )
        return cursor.fetchone() is not None
