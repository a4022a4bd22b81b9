"""Saving, disconnecting and erasing connections."""

import shlex
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from wearables import crypto
from wearables.errors import UserError
from wearables.models import Athlete, Connection
from wearables.program import COMMAND
from wearables.providers.errors import UpstreamError
from wearables.providers.registry import provider_of
from wearables.scrubbing import scrub_database


def fresh_start() -> dict[str, Any]:
    """Clearing the lease also stops a worker that is still using the old credentials."""
    return {
        "state": Connection.State.CONNECTED,
        "fault": "",
        "failures": 0,
        "paused_until": None,
        "rate_limited": False,
        "next_sync_at": timezone.now(),
        "lease_owner": "",
        "lease_until": None,
        "refreshing_until": None,
    }


def save(
    athlete: Athlete, provider: str, account_id: str, secrets: dict[str, Any], *, shared: bool, quota_id: str = ""
) -> Connection:
    """Store credentials that the provider has just accepted for `account_id`."""
    label = Connection.Provider(provider).label
    try:
        with transaction.atomic():
            athlete.connections.filter(sandbox=True).delete()
            others = athlete.connections.filter(provider=provider).exclude(account_id__in=["", account_id])
            if others.exists():
                raise UserError(
                    f"{athlete}'s stored data is from another {label} account, so nothing changed: use that "
                    "account, or first erase that connection, on their page or with "
                    f"`{COMMAND} disconnect {provider} {shlex.quote(athlete.name)} --erase`."
                )
            fields = {
                "account_id": account_id,
                "credentials": crypto.seal(secrets),
                "shared": shared,
                "quota_id": quota_id,
            }
            connection, _ = athlete.connections.update_or_create(provider=provider, defaults=fields | fresh_start())
            connection.coverages.update(attempted_at=None, retry_at=None)
    except IntegrityError:
        raise UserError(
            f"That {label} account belongs to another athlete here, so nothing changed: use {athlete}'s own account."
        ) from None
    return connection


def disconnect(connection: Connection, *, erase: bool = False) -> str | None:
    """Forget the credentials whatever the provider says. Returns a warning if something was left undone."""
    warnings = [_forget(connection, erase=erase), scrub_database() if erase else None]
    return " ".join(filter(None, warnings)) or None


def _forget(connection: Connection, *, erase: bool) -> str | None:
    with transaction.atomic():
        # Read under lock: a worker may have rotated the tokens since `connection` was loaded.
        row = Connection.objects.filter(pk=connection.pk)
        latest = row.select_for_update().first() or connection
        if erase or connection.sandbox:
            row.delete()
        elif latest.state != Connection.State.IMPORTED:
            row.update(**fresh_start() | {"state": Connection.State.DISCONNECTED, "credentials": ""})
    try:
        if revoke := provider_of(latest).revoke:
            revoke(latest)
    except UpstreamError as error:
        return (
            f"{error} The credentials are gone from this server, but were not revoked: "
            f"remove this app in the athlete's {connection.label} account."
        )
    return None


def remove_athlete(athlete: Athlete) -> list[str]:
    warnings = [_forget(connection, erase=True) for connection in athlete.connections.all()]
    with transaction.atomic():
        if athlete.user and not (athlete.user.is_staff or athlete.user.is_superuser):
            athlete.user.delete()
        athlete.delete()
    return [warning for warning in (*warnings, scrub_database()) if warning]
