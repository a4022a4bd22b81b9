"""The reported quirks that a well-behaved client never meets."""

import struct

from wearables.simulator.garmin import api
from wearables.simulator.garmin.account import Account
from wearables.simulator.wire import Request

LIST, FILE = "/activitylist-service/activities/search/activities", "/download-service/files/activity/7"


def test_it_refuses_what_garmin_is_reported_to_refuse():
    garmin = api.GarminApi()
    garmin.accounts["a"] = Account("a", "GCDC_a", files={7: lambda: b"fit"})
    granted = garmin.answer(Request("POST", api.TOKEN_PATH, {}, {"authorization": "ApiKey GCDC_a"}, {}))
    token = granted.body.decode().strip()

    def get(path, accept="application/json", bearer=token, **query):
        return garmin.answer(Request("GET", path, query, {"authorization": f"Bearer {bearer}", "accept": accept}, {}))

    assert (granted.headers["Content-Type"], token.count(".")) == ("text/plain", 2)
    replies = [
        *(get(LIST), get(LIST, limit="20"), get(FILE), get(LIST, bearer="GCDC_a"), get("/device-service/devices")),
        get("/sleep-service/sleep/dailySleepSummariesByDate", startDate="2026-01-01", endDate="2026-02-04"),
        get("/usersummary-service/v2/dailysummaries", startDate="2026-01-01", endDate="2026-03-31"),
    ]
    assert [each.status for each in replies] == [500, 200, 406, 403, 404, 400, 500]
    assert struct.unpack_from("<II", get(FILE, api.ZIP).body, 18) == (0, 0)

    garmin.limit = 100
    refused = [get(LIST, limit="20") for _ in range(100)][-1]
    assert (refused.status, refused.body["count"], refused.headers) == (429, 101, {})
    assert 0 < refused.body["retryInSeconds"] <= 60
