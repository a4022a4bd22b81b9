"""Ties an athlete to an Oura account, or to Oura's sandbox."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict

from wearables import connections
from wearables.days import Span
from wearables.errors import UserError
from wearables.models import Athlete, Connection
from wearables.program import COMMAND
from wearables.providers.base import Job
from wearables.providers.errors import PermissionMissing, UpstreamError
from wearables.providers.oura import client, oauth
from wearables.providers.registry import provider_of
from wearables.text import quoted

OURA = Connection.Provider.OURA
PROBE_DEADLINE_S = 8


def connect(athlete: Athlete, attempt: oauth.Attempt, callback: Mapping[str, str], *, shared: bool) -> Connection:
    """Finish an authorization. The caller has matched `state`, and does so only once."""
    if callback.get("error") == "access_denied":
        raise UserError("Access was declined at Oura, so nothing changed: connect again and allow it.")
    if not callback.get("code"):
        error = quoted(callback.get("error", "no code"))
        raise UserError(f"Oura answered {error}: check the app's scopes and redirect URI, and connect again.")
    try:
        tokens = oauth.exchange(attempt, callback["code"])
        account_id = client.account_id(tokens.access_token)
    except UpstreamError as error:
        raise UserError(f"{error} Nothing changed: connect again.") from None
    try:
        return connections.save(athlete, OURA, account_id, asdict(tokens), shared=shared)
    except UserError:
        # Revoking for an account that is connected to someone else could end that connection too.
        if not Connection.objects.filter(provider=OURA, account_id=account_id).exists():
            with suppress(UpstreamError):
                oauth.revoke_tokens(tokens)
        raise


def connect_sandbox(athlete: Athlete) -> Connection:
    if athlete.connections.filter(sandbox=False).exists():
        raise UserError(
            f"{athlete} has real data, which sandbox data must not mix with: "
            f"add a separate athlete with `{COMMAND} athlete add sandbox`."
        )
    connection, _ = Connection.objects.update_or_create(
        athlete=athlete,
        provider=OURA,
        defaults=connections.fresh_start(),
        create_defaults={"sandbox": True, "shared": True},
    )
    return connection


def not_permitted(connection: Connection) -> list[str]:
    """What the member left unticked. Oura's replies often omit the granted scopes, so each is tried."""
    collections = list(provider_of(connection).collections.values())
    today, deadline = connection.athlete.today(), time.monotonic() + PROBE_DEADLINE_S
    refused = set()
    for scope, collection in {each.scope: each for each in reversed(collections)}.items():
        try:
            client.fetch(connection, Job(collection, Span(today, today), deadline=deadline))
        except PermissionMissing:
            refused.add(scope)
        except UpstreamError:
            break
    return [collection.noun for collection in collections if collection.scope in refused]
