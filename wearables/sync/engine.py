"""Runs the plan for a leased connection: fetch a window, then apply it whole or not at all."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from wearables.basics.days import DAY, Span, intersect, runs, subtract
from wearables.models import Connection, Coverage
from wearables.providers.base import Fetched, Job
from wearables.providers.errors import UpstreamError
from wearables.providers.records import Batch
from wearables.providers.registry import apis, provider_of
from wearables.sync import faults, layers, lease, unreadable
from wearables.sync.derive import derive
from wearables.sync.plan import Plan, days_to_reread, plan
from wearables.sync.store import store

SECOND_OPINION_AFTER = timedelta(minutes=5)
EDITS_FELT_FOR_DAYS = 366


def work(connection: Connection, carry_on: Callable[[Plan], bool]) -> None:
    """Run jobs until none is due, the connection stops, or `carry_on` says no to the next."""
    held = Connection.objects.filter(pk=connection.pk, lease_owner=connection.lease_owner)
    while latest := held.select_related("athlete").first():
        upcoming = plan(latest)
        if latest.requested_at and not (upcoming.job and upcoming.job.asked):
            held.filter(requested_at=latest.requested_at).update(requested_at=None)
        stopped = latest.state != Connection.State.CONNECTED or latest.is_paused
        if upcoming.job is None or stopped or not carry_on(upcoming):
            held.update(next_sync_at=upcoming.next_due_at)
            return
        try:
            try:
                run(latest, upcoming.job, leased=True)
            except UpstreamError as error:
                faults.record(latest, upcoming.job, error)
        except lease.LeaseLost:
            return


def _fetch(connection: Connection, job: Job) -> tuple[Batch, Span]:
    reply = apis()[connection.provider].fetch(connection, job)
    if not isinstance(reply, Fetched):
        return job.collection.read(reply), job.span
    batch = job.collection.read(reply.raws)
    batch.records = [replace(each, details=reply.details.get(each.remote_id, {})) for each in batch.records]
    return batch, reply.span


def run(connection: Connection, job: Job, *, leased: bool) -> None:
    started_at = timezone.now()
    collection = job.collection
    today = connection.athlete.today()
    batch, reached = _fetch(connection, job)
    put_off, job = subtract([job.span], [reached]), replace(job, span=reached)
    with transaction.atomic():
        lease.lock(connection, leased=leased)
        coverage, _ = connection.coverages.get_or_create(collection=collection.name)
        changes = store(connection, collection, job.span, batch)
        if changes.days:
            derive(connection, collection, changes.days | layers.settle(connection, collection))
        if collection.affects and coverage.synced_at:
            known = [*coverage.fetched, Span(today, date.max - DAY)]
            if edited := intersect(runs(changes.days), known):
                _reread_from(connection, collection.affects, edited[0].start)

        if (
            job.recent
            and job.span.start in changes.days
            and intersect([Span(job.span.start, job.span.start)], coverage.fetched)
        ):
            _look_further_back(connection, coverage, job.span.start)
        if job.recent and coverage.synced_at:
            last_synced = coverage.synced_at.astimezone(connection.athlete.zone).date()
            coverage.stale += intersect(days_to_reread(connection, collection, last_synced), coverage.fetched)
        if job.recent:
            coverage.attempted_at = coverage.synced_at = started_at
        coverage.fetched += [Span(job.span.start, min(job.span.end, today))]
        coverage.stale = subtract(coverage.stale, [job.span]) + intersect(put_off, coverage.fetched)
        unreadable.note(coverage, job.span, batch.unreadable, started_at)
        faults.clear(connection, coverage, job)
        if changes.removal_pending or coverage.recheck_at:
            doubted = connection.documents.filter(collection=collection.name, missing_upstream=True)
            if doubted.filter(day__range=(job.span.start, job.span.end)).exists():
                coverage.recheck_at = timezone.now() + SECOND_OPINION_AFTER
            elif not doubted.exists():
                coverage.recheck_at = None
        coverage.save()


def _reread_from(connection: Connection, collection: str, day: date) -> None:
    for coverage in connection.coverages.filter(collection=collection):
        coverage.stale += intersect([Span(day, connection.athlete.today())], coverage.fetched)
        coverage.attempted_at = None
        coverage.save()


def _look_further_back(connection: Connection, coverage: Coverage, day: date) -> None:
    """A derived value that changes at the start of the recent days points to an edit before them."""
    causes = [c.name for c in provider_of(connection).collections.values() if c.affects == coverage.collection]
    before = Span.ending(day - DAY, EDITS_FELT_FOR_DAYS)
    for cause in connection.coverages.filter(collection__in=causes):
        cause.stale += intersect([before], cause.fetched)
        cause.save()
    if causes:
        coverage.stale += intersect([before], coverage.fetched)
