"""A night's HRV curve takes a request of its own: recent ones are synced, and older ones fetched when asked for."""

import time
from contextlib import suppress
from datetime import date
from typing import Any

from django.db import IntegrityError, transaction

from wearables.basics.days import Span
from wearables.models import Connection, Detail
from wearables.providers.errors import UpstreamError
from wearables.providers.garmin.client import Client
from wearables.providers.garmin.normalize.replies import rows_in
from wearables.providers.records import Record
from wearables.sync import demand, faults
from wearables.sync.store import packed

SYNCED_NIGHTS = 14


def _key(day: date) -> str:
    return f"hrv {day}"


def _readings(client: Client, day: date) -> list[Any]:
    return rows_in(client.get(f"/hrv-service/hrv/{day}"), "hrvReadings")


def of_recent_nights(client: Client, summaries: list[Record]) -> dict[str, dict[str, Any]]:
    """Of those whose summary is new or has changed. The summaries are worth storing even if this fails."""
    connection, found = client.connection, {}
    since = Span.ending(connection.athlete.today(), SYNCED_NIGHTS).start
    recent = {_key(each.day): each for each in summaries if each.day >= since}
    versions = dict(connection.details.filter(key__in=recent).values_list("key", "version"))
    with suppress(UpstreamError):
        for key, summary in sorted(recent.items(), reverse=True):
            if versions.get(key) != packed(summary).digest:
                found[summary.remote_id] = {key: _readings(client, summary.day)}
    return found


def stored_or_fetched(connection: Connection, day: date) -> tuple[list[Any], list[str]]:
    """The readings, with a note if they could not be had."""
    summary = connection.documents.filter(collection="hrv", day=day).defer("body").first()
    if summary is None:
        return [], []
    stored = connection.details.filter(key=_key(day)).first()
    readings = stored.content if stored and isinstance(stored.content, list) else []
    if stored and stored.version == summary.digest:
        return readings, []
    if connection.state != Connection.State.CONNECTED:
        return readings, [] if stored else ["This night's HRV curve is not stored, and takes a working Garmin key."]
    demand.before_blocking()
    try:
        readings = _readings(Client(connection, time.monotonic() + demand.DETAIL_DEADLINE_S), day)
    except UpstreamError as error:
        if faults.affects_connection(error):
            faults.stop(connection, error)
        return readings, [] if stored else [f"This night's HRV curve could not be fetched. {error}"]
    # The night may have been erased meanwhile.
    with suppress(IntegrityError), transaction.atomic():
        fields = {"document": summary, "version": summary.digest, "compressed": Detail.pack(readings)}
        connection.details.update_or_create(key=_key(day), defaults=fields)
    return readings, []
