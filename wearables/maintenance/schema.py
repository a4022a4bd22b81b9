"""Brings the database up to date, once, however many processes start at the same moment."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from wearables.models import Connection
from wearables.models.connections import current_derivation

logger = logging.getLogger(__name__)

ADVISORY_LOCK = int.from_bytes(b"wearable")


def migrate_if_needed() -> None:
    with _alone():
        _migrate()
        _derive_outdated()


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if settings.DESKTOP and connection.vendor == "sqlite" and not connection.introspection.table_names():
        _create_at_once(executor)
        return
    if connection.vendor == "sqlite" and executor.loader.applied_migrations:
        from wearables.backups.archive import write_before_migrating

        logger.info("Backed up to %s before migrating.", write_before_migrating())
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _create_at_once(executor: MigrationExecutor) -> None:
    """A host waits only so long for the first start, half of which went on replaying migrations over no rows.

    It is one transaction, so a host that gives up leaves nothing half made.
    """
    with connection.schema_editor() as editor:
        editor.create_model(executor.recorder.Migration)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        for app, name in sorted({*executor.loader.graph.nodes, *executor.loader.disk_migrations}):
            executor.recorder.record_applied(app, name)
        emit_post_migrate_signal(0, False, connection.alias)


def _derive_outdated() -> None:
    """Each connection's rows and version change in one transaction, so the next start takes up after a kill."""
    outdated = list(Connection.objects.filter(derivation__lt=current_derivation()))
    if not outdated:
        return
    from pydantic import ValidationError

    from wearables.sync.derive import rebuild
    from wearables.sync.lease import LeaseLost

    logger.info("Working out the figures again from the stored records, once after this upgrade.")
    for each in outdated:
        try:
            rebuild(each)
        except LeaseLost:
            continue
        except ValidationError:
            logger.warning("Connection %s holds an unreadable record, so it keeps its earlier figures.", each.pk)


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
