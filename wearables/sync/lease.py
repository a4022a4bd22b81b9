"""Leases on connections. Each step is one conditional UPDATE, so any number of processes can compete."""

from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from wearables.models import Connection

LEASE = timedelta(seconds=20)


class LeaseLost(Exception):
    """The connection was taken over by another worker or a task, or changed or erased, while we were fetching."""


def _free() -> Q:
    return Q(state=Connection.State.CONNECTED, task=None) & (Q(lease_until=None) | Q(lease_until__lt=timezone.now()))


def _due() -> Q:
    now = timezone.now()
    wanted = Q(next_sync_at__lte=now) | Q(requested_at__isnull=False)
    return wanted & (Q(paused_until=None) | Q(paused_until__lte=now))


def claim(pk: int, owner: str, *, only_if_due: bool = False) -> Connection | None:
    candidate = Connection.objects.filter(_free(), _due() if only_if_due else Q(), pk=pk)
    if not candidate.update(lease_owner=owner, lease_until=timezone.now() + LEASE):
        return None
    return Connection.objects.select_related("athlete").filter(pk=pk, lease_owner=owner).first()


def claim_next(owner: str, athlete_id: int | None = None, provider: str | None = None) -> Connection | None:
    """Connections that a question is waiting for come first."""
    due = Connection.objects.filter(_free(), _due(), Q(athlete=athlete_id) if athlete_id else Q())
    due = due.filter(provider=provider) if provider else due
    for pk in due.order_by(F("requested_at").asc(nulls_last=True), "next_sync_at").values_list("pk", flat=True)[:5]:
        if connection := claim(pk, owner, only_if_due=True):
            return connection
    return None


def renew(owners: list[str]) -> None:
    Connection.objects.filter(lease_owner__in=owners).update(lease_until=timezone.now() + LEASE)


def release(connection: Connection) -> None:
    held = Connection.objects.filter(pk=connection.pk, lease_owner=connection.lease_owner)
    held.update(lease_owner="", lease_until=None)


def lock(connection: Connection, *, leased: bool) -> None:
    """Open a transaction's work by locking the row, and make sure that the work is still ours to do."""
    row = Connection.objects.filter(pk=connection.pk, task=None)
    if leased:
        row = row.filter(lease_owner=connection.lease_owner)
    if not row.update(provider=connection.provider):
        raise LeaseLost
