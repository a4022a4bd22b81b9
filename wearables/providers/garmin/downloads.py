"""Lists activities and downloads their files, each once, and only a few in one job."""

import logging
from collections import defaultdict
from datetime import date
from itertools import count
from typing import Any

from pydantic import ValidationError

from wearables.basics.days import DAY, Span
from wearables.providers.base import Fetched
from wearables.providers.errors import BadPayload, UpstreamError
from wearables.providers.garmin.client import Client
from wearables.providers.garmin.normalize import activities
from wearables.providers.garmin.normalize.replies import rows_in
from wearables.providers.garmin.shapes import Listed
from wearables.providers.records import Payload, Record
from wearables.recordings.shapes import part_id
from wearables.sync import faults

logger = logging.getLogger(__name__)

LIST_PATH = "/activitylist-service/activities/search/activities"
# Larger pages give 500, from a size that differs between accounts.
PAGE = 20
MOST_FILES, MOST_ROWS = 12, 160


def fetch(client: Client, span: Span) -> Fetched:
    return _Job(client, span).run()


def _read(content: bytes, remote_id: str) -> list[Record] | str:
    try:
        return activities.in_download(content, remote_id)
    except Exception:
        # The athlete cannot leave a file out, as they can of an import, and it would stop their nights too.
        logger.exception("An activity file could not be read.")
        return "this server failed on it"


class _Job:
    def __init__(self, client: Client, span: Span) -> None:
        self._client, self._span = client, span
        self._rows: dict[int, Listed] = {}
        self._settled: dict[int, list[Payload]] = {}
        """The payloads of those that need no download."""
        self._raws: list[Any] = []
        self._details: dict[str, dict[str, Any]] = {}
        self._downloads = 0

    def run(self) -> Fetched:
        start = self._list()
        by_day = defaultdict(list)
        for row in self._rows.values():
            by_day[row.start_time_local.date()].append(row)
        for day in sorted((day for day in by_day if day in Span(start, self._span.end)), reverse=True):
            had_downloads = self._downloads
            try:
                if had_downloads < MOST_FILES:
                    self._raws += [each for row in by_day[day] for each in self._payloads(row)]
                    continue
            except UpstreamError:
                # The files so far are kept, and the next job meets the failure.
                if not had_downloads:
                    raise
            start = day + DAY
            break
        return Fetched(self._raws, Span(start, self._span.end), self._details)

    def _list(self) -> date:
        """Newest first. Returns the day from which the list is whole."""
        span, offset, seen = self._span, 0, set()
        while page := rows_in(
            self._client.get(LIST_PATH, startDate=span.start, endDate=span.end, start=offset, limit=PAGE), "data"
        ):
            if (mark := repr(page)) in seen:
                raise BadPayload("Garmin sent the same page of activities twice.")
            seen.add(mark)
            offset += len(page)
            for raw in page:
                self._note(raw)
            if len(self._rows) - len(self._settled) >= MOST_FILES or offset >= MOST_ROWS:
                days = [row.start_time_local.date() for row in self._rows.values()] or [span.end]
                # A traveller's days may be out of order by one.
                if span.start < (whole_from := min(days) + 2 * DAY) <= min(max(days), span.end):
                    return whole_from
        return span.start

    def _note(self, raw: Any) -> None:
        try:
            row = Listed.model_validate(raw)
        except ValidationError:
            known = raw if isinstance(raw, dict) else {}
            remote_id = f"g{known['activityId']}" if known.get("activityId") else None
            # Reading this reports it as unreadable.
            self._raws.append({"id": remote_id, "day": str(known.get("startTimeLocal"))[:10]})
            return
        self._rows[row.activity_id] = row
        stored = self._stored(activities.id_of(row))
        recorded = [each["recorded"] for each in stored if each.get("recorded")]
        unusable = stored[0].get("unusable", "") if stored else ""
        if recorded or unusable or row.manual_activity:
            self._settled[row.activity_id] = activities.payloads(row, recorded, unusable)

    def _stored(self, remote_id: str) -> list[Payload]:
        documents, found = self._client.connection.documents.filter(collection="activities"), list[Payload]()
        for place in count():
            if document := documents.filter(remote_id=part_id(remote_id, place)).first():
                found.append(document.payload)
            if not document or len(found) >= found[0].get("parts", 1):
                break
        return found

    def _payloads(self, row: Listed) -> list[Payload]:
        if settled := self._settled.get(row.activity_id):
            return settled
        content = b""
        try:
            content = self._client.download(row.activity_id)
        except UpstreamError as error:
            if faults.affects_connection(error):
                raise
        self._downloads += 1
        # Without its file it is listed from its row, and the next reading of its day tries again.
        found = _read(content, activities.id_of(row)) if content else []
        if isinstance(found, str):
            return activities.payloads(row, [], found)
        self._details |= {each.remote_id: each.details for each in found}
        return activities.payloads(row, [each.payload for each in found])
