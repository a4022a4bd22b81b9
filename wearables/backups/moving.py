"""Takes a backup of SQLite into PostgreSQL, table by table."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection, connections, transaction

from wearables.basics import program
from wearables.basics.errors import UserError

SOURCE = "backup"
ROWS_AT_ONCE = 100


def load(dumped: Path) -> None:
    """In one transaction, so a failure leaves what was there."""
    _upgrade(dumped)
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    try:
        with _as_source(dumped), transaction.atomic(), connection.cursor() as cursor:
            if tables := connection.introspection.table_names():
                cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))} CASCADE")
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            # Migrating has made them immediate, and a table may come before those that it refers to.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
            for model in models:
                # Migrating has filled some, with ids of its own.
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
                _copy(model, cursor)
            _carry_on_counting(dumped, cursor)
    except DatabaseError as error:
        # Its own words can quote a row.
        code = getattr(error.__cause__, "sqlstate", None) or type(error).__name__
        is_of_a_row = code.startswith(("22", "23"))
        remedy = "stay on SQLite, and report this" if is_of_a_row else "check the space left, and this user's rights"
        raise UserError(f"PostgreSQL refused that backup (error {code}), so nothing changed: {remedy}.") from None


def _upgrade(dumped: Path) -> None:
    """Migrations know only the default database, so another process applies them to the unpacked copy."""
    own = {"DATA_DIR": str(dumped.parent), "DATABASE_URL": f"sqlite:///{quote(str(dumped))}"}
    with program.started("migrate", "--skip-checks", **own) as process:
        if process.wait():
            raise UserError("That backup could not be upgraded, so nothing was restored: check the space left.")


@contextmanager
def _as_source(dumped: Path) -> Iterator[None]:
    own = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(dumped), "OPTIONS": {}}
    connections.settings[SOURCE] = connection.settings_dict | own
    try:
        yield
    finally:
        connections[SOURCE].close()
        del connections[SOURCE], connections.settings[SOURCE]


def _copy(model: Any, cursor: Any) -> None:
    """Not by `save`, which would stamp dates afresh and send signals."""
    fields, quoted = model._meta.concrete_fields, connection.ops.quote_name
    statement = (
        f"INSERT INTO {quoted(model._meta.db_table)} ({', '.join(quoted(field.column) for field in fields)}) "
        f"VALUES ({', '.join('%s' for _ in fields)})"
    )
    rows = model._base_manager.using(SOURCE).values_list(*(field.attname for field in fields)).iterator(ROWS_AT_ONCE)
    target = connections["default"]
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        prepared = [[f.get_db_prep_save(value, target) for f, value in zip(fields, row, strict=True)] for row in batch]
        cursor.executemany(statement, prepared)


def _carry_on_counting(dumped: Path, cursor: Any) -> None:
    """The access log still names deleted grants and accounts, so their ids must not be given out again."""
    tables = set(connection.introspection.django_table_names())
    with closing(sqlite3.connect(dumped)) as source:
        for table, last in source.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
            if table in tables:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
