"""Records why a sync failed and when to try again. A fault is logged when it changes, not at every attempt."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from wearables.models import Connection, Coverage
from wearables.providers.base import Job
from wearables.providers.errors import OverBudget, PermissionMissing, ReconnectNeeded, RetryLater, UpstreamError
from wearables.sync import lease

logger = logging.getLogger(__name__)

FIRST_BACKOFF = timedelta(seconds=30)
LONGEST_BACKOFF = timedelta(hours=1)


def _retry_time(failures: int) -> datetime:
    backoff: timedelta = FIRST_BACKOFF * 2 ** min(failures - 1, 10)
    return timezone.now() + min(backoff, LONGEST_BACKOFF)


def affects_connection(error: UpstreamError) -> bool:
    return isinstance(error, ReconnectNeeded) or (isinstance(error, RetryLater) and error.whole_connection)


def record(connection: Connection, job: Job, error: UpstreamError) -> None:
    with transaction.atomic():
        lease.lock(connection, leased=True)
        if affects_connection(error):
            stop(connection, error)
            return
        coverage, _ = connection.coverages.get_or_create(collection=job.collection.name)
        if coverage.fault != str(error):
            logger.warning("Connection %s, %s: %s", connection.pk, coverage.collection, error)
        coverage.fault = str(error)
        coverage.failures += 1
        coverage.permission_missing = isinstance(error, PermissionMissing)
        coverage.retry_at = (
            timezone.now() + LONGEST_BACKOFF if coverage.permission_missing else _retry_time(coverage.failures)
        )
        coverage.over_budget = isinstance(error, OverBudget)
        if isinstance(error, OverBudget):
            coverage.retry_at = timezone.now() + timedelta(seconds=error.renews_in_s)
        coverage.fault_in_recent = job.recent
        if job.recent:
            coverage.attempted_at = timezone.now()
        coverage.save()


def stop(connection: Connection, error: UpstreamError) -> None:
    """Pause the whole connection, or end it until someone reconnects."""
    if connection.fault != str(error):
        logger.warning("Connection %s: %s", connection.pk, error)
    row = Connection.objects.filter(pk=connection.pk, credentials=connection.credentials)
    if isinstance(error, RetryLater):
        demanded = timezone.now() + timedelta(seconds=error.wait_s) if error.wait_s else None
        row.update(
            fault=str(error),
            failures=connection.failures + 1,
            paused_until=demanded or _retry_time(connection.failures + 1),
            rate_limited=demanded is not None,
        )
    else:
        row.update(fault=str(error), state=Connection.State.RECONNECT_NEEDED)


def clear(connection: Connection, coverage: Coverage, job: Job) -> None:
    if connection.fault:
        logger.info("Connection %s works again.", connection.pk)
        Connection.objects.filter(pk=connection.pk, fault=connection.fault).update(
            fault="", failures=0, paused_until=None, rate_limited=False
        )
    # Fetching recent days says nothing about a window of history that keeps failing.
    if coverage.fault and (coverage.fault_in_recent == job.recent or not coverage.retry_at):
        coverage.fault, coverage.failures, coverage.retry_at = "", 0, None
        coverage.fault_in_recent = coverage.permission_missing = coverage.over_budget = False
