"""Garmin's Personal API, with the quirks that its users have reported."""

import base64
import io
import json
import math
import re
import secrets
import time
import zipfile
from collections import defaultdict, deque
from datetime import date
from typing import Any

from wearables.basics.days import Span
from wearables.simulator.garmin import records
from wearables.simulator.garmin.account import Account
from wearables.simulator.wire import Reply, Request

PREFIX = "/garmin"
TOKEN_PATH = "/personalapitoken-service/personal-api/personal-api-key/token"
TOKEN_LIFE_S = 86_400
REPORTED_LIMIT = 100
LARGEST_PAGE = 44
ZIP = "application/x-zip-compressed"
DATE = r"(\d{4}-\d\d-\d\d)"
NO_DATA = {
    "204": Reply(204, b""),
    "empty": Reply(200, b""),
    "list": Reply(200, []),
    "data": Reply(200, {"data": []}),
    "nulls": Reply(200, records.NO_NIGHT),
}


class _Unseekable(io.BytesIO):
    """Makes zipfile leave the sizes in each local header at zero, as Garmin does."""

    def seek(self, *args: Any) -> int:
        raise OSError


class GarminApi:
    def __init__(self) -> None:
        self.accounts: dict[str, Account] = {}
        self.tokens: dict[str, tuple[str, float]] = {}
        """Each with its key, and when it ends."""
        self.limit: int | None = None
        """Requests a minute for each key. Set it to REPORTED_LIMIT where the client is not set to hurry."""
        self.refused = self.busiest_minute = 0
        self.no_data: str | None = None
        """One of NO_DATA, in place of each path's usual way."""
        self._recent: dict[str, deque[float]] = defaultdict(deque)

    def answer(self, request: Request) -> Reply:
        path = request.path.removeprefix(PREFIX)
        scheme, _, credential = request.headers.get("authorization", "").partition(" ")
        if (request.method, path) == ("POST", TOKEN_PATH):
            return self._over_limit(credential) or self._exchange(credential if scheme == "ApiKey" else "", request)
        if scheme == "ApiKey" or credential.startswith("GCDC_"):
            return Reply(403, "<html><title>Forbidden</title></html>")
        key, ends_at = self.tokens.get(credential, ("", 0))
        if ends_at < time.time() or not (account := self._holder(key)):
            return Reply(401, b"", {"Server": "cloudflare"})
        reply = self._over_limit(key) or (self._data(account, path, request) if request.method == "GET" else None)
        return reply or Reply(404, {"error": "NOT_FOUND"})

    def _holder(self, key: str) -> Account | None:
        return next((each for each in self.accounts.values() if key and each.key == key), None)

    def _over_limit(self, key: str) -> Reply | None:
        now, recent = time.time(), self._recent[key]
        while recent and recent[0] <= now - 60:
            recent.popleft()
        if self.limit and len(recent) >= self.limit:
            self.refused += 1
            wait = {"retryInSeconds": math.ceil(recent[0] + 60 - now), "rateLimitMetaData": {}}
            return Reply(429, {"count": len(recent) + 1, "limit": self.limit, **wait})
        recent.append(now)
        self.busiest_minute = max(self.busiest_minute, len(recent))
        return None

    def _exchange(self, key: str, request: Request) -> Reply:
        if any(key in each.deleted_keys for each in self.accounts.values()):
            return Reply(404, {"error": "NotFoundException", "message": "No personal API key with id 4711"})
        if not (account := self._holder(key)):
            return Reply(401, b"", {"Server": "cloudflare"})
        if not re.search(r"\*/\*|text/plain", request.headers.get("accept", "*/*")):
            return _not_acceptable()
        now = int(time.time())
        claims = {"garmin_guid": account.guid, "iat": now, "exp": now + TOKEN_LIFE_S}
        parts = (json.dumps({"alg": "RS256"}).encode(), json.dumps(claims).encode(), secrets.token_bytes(24))
        token = b".".join(base64.urlsafe_b64encode(part).rstrip(b"=") for part in parts)
        self.tokens[token.decode()] = key, now + TOKEN_LIFE_S
        return Reply(200, token + b"\n", {"Content-Type": "text/plain"})

    def _either(self, found: object, body: Any, usual: Reply | None = None) -> Reply:
        if found:
            return Reply(200, body)
        return NO_DATA[self.no_data] if self.no_data else usual or Reply(200, body)

    def _data(self, account: Account, path: str, request: Request) -> Reply | None:
        query = request.query
        if path == "/userprofile-service/userprofile/settings":
            return Reply(200, {"displayName": account.guid, "timeZone": account.zone, "measurementSystem": "metric"})
        if path == "/biometric-service/heartRateZones/v2":
            zones = account.zones or ([] if query.get("generateDefaults") == "false" else [records.zones(153, 180)])
            return self._either(zones, zones)
        if path == "/sleep-service/sleep/dailySleep":
            night = next((each for each in account.sleep if each["calendarDate"] == query.get("date")), None)
            return self._either(night, night or records.NO_NIGHT)
        if match := re.fullmatch(f"/hrv-service/hrv/{DATE}", path):
            curve = account.curves.get(match[1])
            summary = next((each for each in account.hrv if each["calendarDate"] == match[1]), None)
            return self._either(curve, {"hrvSummary": summary, "hrvReadings": curve and curve()}, NO_DATA["empty"])
        if match := re.fullmatch(r"/download-service/files/activity/(\d+)", path):
            return _download(account, int(match[1]), request)
        if path == "/activitylist-service/activities/search/activities":
            return self._activities(account, query)
        match = re.fullmatch(f"(.*)/{DATE}/{DATE}", path)
        path, first, last = match.groups() if match else (path, query.get("startDate", ""), query.get("endDate", ""))
        try:
            return self._range(account, path, Span(date.fromisoformat(first), date.fromisoformat(last)))
        except ValueError:
            return Reply(400, {}) if first or last else None

    def _range(self, account: Account, path: str, span: Span) -> Reply | None:
        def within(rows: list[Any], field: str = "calendarDate") -> list[Any]:
            return [row for row in rows if str(span.start) <= row[field] <= str(span.end)]

        if path == "/sleep-service/sleep/dailySleepSummariesByDate":
            if span.days > 31 or not account.has_watch:
                return Reply(400, {})
            nights = {row["calendarDate"]: row for row in within(account.sleep)}
            return self._either(nights, [nights.get(str(day), records.NO_NIGHT) for day in span])
        if span.days > 367:
            return Reply(400, b"")
        if path == "/usersummary-service/v2/dailysummaries":
            return Reply(500, b"") if span.days > 60 else self._either(rows := within(account.days), {"data": rows})
        if path == "/hrv-service/hrv/daily":
            rows = within(account.hrv)
            return self._either(rows, {"userProfilePk": records.PROFILE, "hrvSummaries": rows}, NO_DATA["204"])
        if path == "/weight-service/weight/range":
            rows = within(account.weight, "summaryDate")
            return self._either(rows, {"dailyWeightSummaries": rows, "totalAverage": {"weight": None}})
        return None

    def _activities(self, account: Account, query: dict[str, str]) -> Reply:
        start, limit = int(query.get("start", 0)), int(query.get("limit", 99))
        if limit > LARGEST_PAGE:
            return Reply(500, b"")
        first, last = query.get("startDate", ""), query.get("endDate", "9999")
        rows = [row for row in account.activities if first <= row["startTimeLocal"][:10] <= last]
        page = sorted(rows, key=lambda row: row["startTimeLocal"], reverse=True)[start : start + limit]
        return self._either(page, page)


def _not_acceptable() -> Reply:
    return Reply(406, {"clientMessage": "Not acceptable", "errorId": "0", "error": "NotAcceptableException"})


def _download(account: Account, activity_id: int, request: Request) -> Reply:
    if ZIP not in request.headers.get("accept", ""):
        return _not_acceptable()
    if activity_id not in account.files:
        return Reply(404, {"error": "NotFoundException"})
    buffer = _Unseekable()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{activity_id}_ACTIVITY.fit", account.files[activity_id]())
    return Reply(200, buffer.getvalue(), {"Content-Type": ZIP})
