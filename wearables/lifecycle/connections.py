"""Saving and disconnecting connections."""

import shlex
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Max, Min
from django.utils import timezone

from wearables.access import sharing, visible_to
from wearables.basics.advice import unless_desktop
from wearables.basics.days import Span, intersect
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.basics.text import quoted
from wearables.models import Athlete, Connection, User
from wearables.providers.errors import UpstreamError
from wearables.providers.registry import provider_of, providers
from wearables.storage import crypto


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


def stopped() -> dict[str, Any]:
    return fresh_start() | {"state": Connection.State.DISCONNECTED}


def save(
    athlete: Athlete,
    provider: str,
    account_id: str,
    secrets: dict[str, Any],
    *,
    shared: bool | None = None,
    quota_id: str = "",
    by: User | None = None,
) -> Connection:
    """Store credentials that the provider has just accepted for `account_id`."""
    label = providers()[provider].label
    try:
        with transaction.atomic():
            sharing.choose(athlete, {} if shared is None else {provider: shared}, by)
            athlete.connections.filter(sandbox=True).delete()
            others = athlete.connections.filter(provider=provider).exclude(account_id__in=["", account_id])
            if others.exists():
                command = unless_desktop(
                    f" or with `{COMMAND} disconnect {provider} {shlex.quote(athlete.name)} --erase`"
                )
                raise UserError(
                    f"{athlete}'s stored data is from another {label} account, so nothing changed: use that "
                    f"account, or first erase that connection, on their page{command}."
                )
            fields = {
                "account_id": account_id,
                "account_unconfirmed": False,
                "credentials": crypto.seal(secrets),
                "entered_by": by,
                "quota_id": quota_id,
            }
            connection, _ = athlete.connections.update_or_create(provider=provider, defaults=fields | fresh_start())
            connection.coverages.update(attempted_at=None, retry_at=None)
            queue_unconfirmed(connection)
    except IntegrityError:
        holder = holder_in_words(provider, account_id, by)
        raise UserError(
            f"That {label} account belongs to another athlete here, {holder}, so nothing changed: use {athlete}'s "
            "own account, or first erase it from the other athlete."
        ) from None
    return connection


def holder_in_words(provider: str, account_id: str, asker: User | None) -> str:
    holding = Connection.objects.filter(provider=provider, account_id=account_id).exclude(
        state=Connection.State.IMPORTED
    )
    holder = (visible_to(asker) if asker else Athlete.objects).filter(connections__in=holding).first()
    return quoted(holder.name) if holder else "who is not on your list (the operator can see who)"


def queue_unconfirmed(connection: Connection) -> None:
    """Has the days of imported activities read again, which confirms those that are the account's own."""
    days = connection.documents.filter(unconfirmed=True).aggregate(start=Min("day"), end=Max("day"))
    if days["start"] and connection.state == Connection.State.CONNECTED:
        coverage = connection.coverages.get(collection=provider_of(connection).in_role("activities")[0].name)
        coverage.stale += intersect([Span(**days)], coverage.fetched)
        coverage.save()


def disconnect(connection: Connection) -> str | None:
    """Forget the credentials whatever the provider says. Returns a warning if they could not be revoked."""
    with transaction.atomic():
        # Read under lock: a worker may have rotated the tokens, or a task replaced the row, since it was loaded.
        Athlete.objects.select_for_update(no_key=True).filter(pk=connection.athlete.pk).first()
        row = Connection.objects.filter(athlete=connection.athlete.pk, provider=connection.provider)
        latest = row.select_for_update().first() or connection
        if connection.sandbox:
            row.delete()
        elif latest.state != Connection.State.IMPORTED:
            row.update(**stopped(), credentials="")
    return revoke(latest)


def revoke(connection: Connection) -> str | None:
    try:
        if (api := provider_of(connection).api) and api.revoke:
            api.revoke(connection)
    except UpstreamError as error:
        return (
            f"{error} The credentials are gone from this server, but were not revoked: "
            f"remove this app in the athlete's {connection.label} account."
        )
    return None
