"""The requests that each collection takes."""

from collections.abc import Callable
from datetime import date
from typing import Any

from wearables.basics.days import DAY, Span
from wearables.models import Connection
from wearables.providers.base import Fetched, Job
from wearables.providers.errors import BadPayload
from wearables.providers.garmin import curves, downloads
from wearables.providers.garmin.client import Client, Refused
from wearables.providers.garmin.normalize.replies import is_blank, rows_in

# Garmin's first device that tracked sleep and steps is of this year.
FIRST_WORN = date(2014, 1, 1)


def _profile(client: Client) -> list[Any]:
    reply = client.get("/userprofile-service/userprofile/settings")
    if is_blank(reply):
        return []
    if not isinstance(reply, dict):
        raise BadPayload("Garmin's reply held no profile.")
    return [{"id": "profile", "timeZone": reply.get("timeZone")}]


def _zones(client: Client) -> list[Any]:
    return rows_in(client.get("/biometric-service/heartRateZones/v2", generateDefaults="false"), "data")


def _sleep(client: Client, span: Span) -> list[Any]:
    try:
        reply = client.get("/sleep-service/sleep/dailySleepSummariesByDate", startDate=span.start, endDate=span.end)
    except Refused as error:
        # An account that has never had a watch is answered so.
        if error.status != 400 or client.connection.documents.filter(collection="sleep").exists():
            raise
        day = min(span.end, client.connection.athlete.today() - DAY)
        one = client.get("/sleep-service/sleep/dailySleep", date=day)
        if isinstance(one, dict) and one.get("sleepTimeSeconds"):
            raise
        return []
    return rows_in(reply, "data")


def _hrv(client: Client, span: Span) -> list[Any]:
    return rows_in(client.get(f"/hrv-service/hrv/daily/{span.start}/{span.end}"), "hrvSummaries")


def _days(client: Client, span: Span) -> list[Any]:
    return rows_in(client.get("/usersummary-service/v2/dailysummaries", startDate=span.start, endDate=span.end), "data")


def _weight(client: Client, span: Span) -> list[Any]:
    return rows_in(client.get(f"/weight-service/weight/range/{span.start}/{span.end}"), "dailyWeightSummaries")


WHOLE = {"profile": _profile, "zones": _zones}
BY_RANGE: dict[str, Callable[[Client, Span], list[Any]]] = {
    "sleep": _sleep,
    "hrv": _hrv,
    "days": _days,
    "weight": _weight,
}


def fetch(connection: Connection, job: Job) -> list[Any] | Fetched:
    client, name = Client(connection, job.deadline), job.collection.name
    if name in WHOLE:
        return WHOLE[name](client)
    if name == "activities":
        return downloads.fetch(client, job.span)
    if job.span.end < FIRST_WORN and name != "weight":
        return []
    rows = BY_RANGE[name](client, job.span)
    if name == "hrv" and job.recent:
        return Fetched(rows, job.span, curves.of_recent_nights(client, job.collection.read(rows).records))
    return rows
