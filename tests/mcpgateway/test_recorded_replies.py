"""The main job, end to end. Expected values are worked out from the recordings."""

import json

import pytest
from mcp.client.sse import sse_client

from tests.support.mcp import Assistant, column, notes, rows, with_sdk

pytestmark = pytest.mark.whole_history

RECORDED = ("sleep", "daily_sleep", "daily_readiness", "daily_activity", "daily_spo2", "daily_stress")
NIGHTS = [
    {
        "day": "2024-07-27",
        "total_h": pytest.approx(21510 / 3600, abs=0.0051),
        "deep_h": pytest.approx(4830 / 3600, abs=0.0051),
        "rem_h": pytest.approx(4470 / 3600, abs=0.0051),
        "light_h": pytest.approx(12210 / 3600, abs=0.051),
        "awake_h": pytest.approx(3887 / 3600, abs=0.051),
        "efficiency": 85,
        "latency_min": 16.5,
        "avg_hrv": 24,
        "avg_hr": 74.6,
        "lowest_hr": 67,
        "avg_breath": 12.4,
        "temp_deviation_c": -0.05,
        "bedtime": "22:25",
        "naps_h": 0,
    },
    {
        "day": "2024-07-28",
        "total_h": pytest.approx(19170 / 3600, abs=0.0051),
        "deep_h": pytest.approx(5550 / 3600, abs=0.0051),
        "rem_h": pytest.approx(2850 / 3600, abs=0.0051),
        "light_h": pytest.approx(10770 / 3600, abs=0.051),
        "awake_h": pytest.approx(4498 / 3600, abs=0.051),
        "efficiency": 81,
        "latency_min": 4,
        "avg_hrv": 22,
        "avg_hr": 73.6,
        "lowest_hr": 66,
        "avg_breath": 13,
        "temp_deviation_c": -0.23,
        "bedtime": "23:14",
        "naps_h": 0,
    },
]
SUMMER = {"start_date": "2024-06-20", "end_date": "2024-08-15"}


@pytest.fixture
def recorded(ring, reference):
    alex = ring(zone="America/Los_Angeles")
    for collection in (*RECORDED, "daily_resilience", "heartrate"):
        alex.add(collection, *reference(f"samples/oura/{collection}.json")["data"])
    return alex


async def ask_for_sleep(client):
    result = await client.call_tool("get_sleep", {"start_date": "2024-07-27", "end_date": "2024-07-28"})
    assert result.structured_content is None
    (block,) = result.content
    return client.protocol_version, rows(json.loads(block.text))


def test_the_sdk_client_gets_the_recorded_nights_over_every_transport_in_both_eras(recorded, cli):
    cli("sync")
    server = cli.serve("--no-sync")
    secret_url = Assistant.with_key(server.url, [recorded]).url

    assert with_sdk(secret_url, ask_for_sleep) == ("2026-07-28", NIGHTS)
    assert with_sdk(secret_url, ask_for_sleep, "legacy") == ("2025-11-25", NIGHTS)
    assert with_sdk(lambda: sse_client(secret_url.removesuffix("mcp") + "sse"), ask_for_sleep, "legacy")[1] == NIGHTS
    assert with_sdk(cli.stdio(), ask_for_sleep) == ("2026-07-28", NIGHTS)
    assert with_sdk(cli.stdio(), ask_for_sleep, "legacy") == ("2025-11-25", NIGHTS)


def test_the_daily_tools_match_the_recordings(recorded, assistant):
    ask = assistant(recorded.sync())

    scores = rows(ask.call("get_sleep_score", **SUMMER))
    assert [(row["sleep_score"], row["rem_sleep_score"]) for row in scores] == [(78, 70), (70, 44)]
    readiness = rows(ask.call("get_readiness", start_date="2024-06-25", end_date="2024-06-25"))[0]
    assert (readiness["readiness_score"], readiness["temp_deviation_c"]) == (62, -0.29)
    assert (readiness["hrv_balance_score"], readiness["resting_heart_rate_score"]) == (65, 54)
    assert ask.call("get_daily_activity", **SUMMER)["rows"] == [
        ["2024-06-25", 79, 11417, 556, 2771],
        ["2024-06-26", 90, 7368, 493, 2729],
    ]
    assert list(column(ask.call("get_spo2", **SUMMER), "spo2_avg").values()) == [97.8, 98.2, 98.8]


def test_stress_is_in_minutes_and_an_unmeasured_day_is_missing_not_zero(recorded, assistant):
    ask = assistant(recorded.sync())

    stress = ask.call("get_stress", start_date="2024-06-25", end_date="2024-06-27")

    assert stress["rows"] == [["2024-06-25", 30, 75, "normal"], ["2024-06-26", 0, 105, "normal"]]
    assert "No stress recorded on 2024-06-27" in notes(stress)
    assert column(ask.call("get_stress", **SUMMER), "resilience")["2024-08-10"] == "limited"


def test_old_heart_rate_is_fetched_when_asked_for_and_cut_at_local_midnight(recorded, assistant, reference):
    samples = reference("samples/oura/heartrate.json")["data"]
    # Midnight in Los Angeles is 07:00 UTC in summer.
    evening = [sample["bpm"] for sample in samples if sample["timestamp"] < "2024-07-28T07"]
    next_day = [sample["bpm"] for sample in samples if sample["timestamp"] >= "2024-07-28T07"]
    ask = assistant(recorded.sync())
    assert not recorded.connection.documents.filter(collection="heartrate").exists()

    result = rows(ask.call("get_heartrate", start_date="2024-07-27", end_date="2024-07-28"))

    assert [(row["samples"], row["min_bpm"], row["max_bpm"]) for row in result] == [
        (len(day), min(day), max(day)) for day in (evening, next_day)
    ]


def test_raw_gives_the_record_as_it_was_sent(recorded, assistant, reference):
    result = assistant(recorded.sync()).call("get_sleep", raw=True, **SUMMER)

    assert result["records"] == [{"collection": "sleep"} | r for r in reference("samples/oura/sleep.json")["data"]]
