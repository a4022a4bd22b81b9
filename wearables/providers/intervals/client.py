"""Reads Intervals.icu. Its keys can also write, so this module has no way to send anything but GET."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings

from wearables.basics.advice import unless_desktop
from wearables.models import Connection
from wearables.providers import http
from wearables.providers.base import Job
from wearables.providers.credentials import credentials_of
from wearables.providers.errors import BadPayload, PermissionMissing, ReconnectNeeded, RetryLater
from wearables.providers.intervals import quota
from wearables.providers.intervals.normalize import profile, redact
from wearables.providers.intervals.quota import Urgency

NAME = "Intervals.icu"
PATHS = {"profile": "", "sport_settings": "/sport-settings", "workouts": "/folders"}


class NotAvailable(BadPayload):
    """Upstream has no such thing, or will not give it. Asking again does not help."""


@http.retrying
def get(api_key: str, path: str, query: Mapping[str, str], urgency: Urgency, deadline: float | None = None) -> Any:
    """The reply, with secrets and e-mail addresses already removed."""
    quota.admit(api_key, urgency)
    headers = {"User-Agent": settings.INTERVALS_USER_AGENT} if settings.INTERVALS_USER_AGENT else {}
    try:
        response = http.send(
            "GET",
            settings.INTERVALS_API_URL + path,
            provider=NAME,
            deadline=deadline,
            params=query,
            headers=headers,
            auth=("API_KEY", api_key),
        )
    except RetryLater as error:
        quota.obey(api_key, error)
        raise
    status = response.status_code
    if http.is_from_cloudflare(response) or (status == 403 and not http.error_body(response)):
        remedy = unless_desktop("try setting INTERVALS_USER_AGENT", "if this lasts, try another network")
        raise RetryLater(f"{NAME}'s firewall refused this server: {remedy}.", whole_connection=True)
    if status == 401:
        raise ReconnectNeeded(f"{NAME} does not accept this key.")
    if status == 403:
        raise PermissionMissing(f"Permission not granted: this {NAME} key may not read that for this athlete.")
    if status != 200:
        raise (NotAvailable if status in (404, 422) else BadPayload)(f"{NAME} refused the request (HTTP {status}).")
    return redact.without_secrets(http.json_body(response, NAME), api_key)


def key_of(connection: Connection) -> str:
    return str(credentials_of(connection)["api_key"])


def fetch(connection: Connection, job: Job) -> list[Any]:
    name, athlete_id = job.collection.name, connection.account_id
    query = {}
    if job.collection.dated:
        # A bare date is reported, but not documented, to include its whole day.
        query = {
            "oldest": str(job.span.start),
            "newest": f"{job.span.end}{'T23:59:59' if name == 'activities' else ''}",
        }
    urgency = Urgency.QUESTION if job.asked else Urgency.ROUTINE if job.recent else Urgency.BACKFILL
    try:
        reply = get(key_of(connection), f"/athlete/{athlete_id}{PATHS.get(name, f'/{name}')}", query, urgency)
    except PermissionMissing:
        if name == "profile":
            raise ReconnectNeeded(f"This {NAME} key no longer reaches the athlete.") from None
        raise
    if name == "profile":
        if not isinstance(reply, dict) or str(reply.get("id")) != athlete_id:
            raise BadPayload(f"{NAME} answered for another athlete.")
        return [profile.kept_fields(reply)]
    if not isinstance(reply, list | None):
        raise BadPayload(f"{NAME}'s reply held no list of records.")
    records = profile.library_workouts(reply or []) if name == "workouts" else reply or []
    # A library can hold plans that others shared. Anything else must be this athlete's own.
    if name != "workouts" and not all(redact.belongs_to(record, athlete_id) for record in records):
        raise BadPayload(f"{NAME} answered with another athlete's records.")
    return records
