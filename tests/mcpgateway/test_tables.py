import pytest

from tests.support.mcp import column, notes, rows
from wearables.people.athletes import add_athlete
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("direct")


@pytest.fixture
def alex(ring, a_wednesday):
    return ring(zone="Europe/Berlin")


def test_statistics_use_the_real_dates_and_gaps_are_named(alex, assistant):
    for days_ago, hours in ((6, 6.0), (5, 6.1), (4, 6.2), (3, 6.3), (0, 6.6)):
        alex.add_night(days_ago, hours)

    result = assistant(alex.sync()).call("get_metrics", metrics=["total_h"], days_back=7)

    assert result["synced_at"].startswith("2026-07-29T14:0")
    assert result | {"synced_at": None} == {
        "athlete": "alex",
        "period": {"start": "2026-07-23", "end": "2026-07-29", "days": 7, "days_with_data": 5},
        "stats": {"total_h": {"n": 5, "mean": 6.24, "min": 6, "max": 6.6, "trend_per_week": 0.7}},
        "columns": ["day", "total_h"],
        "rows": [["2026-07-23", 6], ["2026-07-24", 6.1], ["2026-07-25", 6.2], ["2026-07-26", 6.3], ["2026-07-29", 6.6]],
        "source": "oura",
        "synced_at": None,
        "notes": ["No night recorded on 2026-07-27 to 2026-07-28."],
    }


def test_buckets_mark_partial_ones_and_leave_statistics_to_the_days(alex, assistant):
    for days_ago in range(10):
        alex.add_night(days_ago, 9 if days_ago < 3 else 6)
    ask = assistant(alex.sync())

    weeks = ask.call("get_metrics", metrics="total_h", days_back=10, bucket="week")

    assert weeks["rows"] == [["2026-07-20", 7, 6], ["2026-07-27", 3, 9]]
    assert (weeks["partial"], weeks["stats"]["total_h"]["mean"]) == (["2026-07-27"], 6.9)
    firsts = [ask.call("get_sleep", days_back=days)["columns"][0] for days in (62, 63, 434, 435)]
    assert firsts == ["day", "week", "week", "month"]


def test_bedtimes_either_side_of_midnight_average_to_midnight(alex, assistant):
    alex.add("sleep", records.sleep(alex.day(1), alex.at(2, 23, 30), 25_200))
    alex.add("sleep", records.sleep(alex.day(0), alex.at(0, 0, 30), 25_200))

    result = assistant(alex.sync()).call("get_sleep", bucket="week")

    assert result["stats"]["bedtime"] == {"n": 2, "mean": "00:00", "earliest": "23:30", "latest": "00:30"}
    assert rows(result)[0]["bedtime"] == "00:00"


def test_heart_health_and_the_list_of_metrics(alex, assistant):
    alex.add("vO2_max", records.vo2_max(alex.day(9), 52))
    alex.add("daily_cardiovascular_age", records.daily_cardiovascular_age(alex.day(1), 31))
    ask = assistant(alex.sync())

    assert ask.call("get_heart_health")["rows"] == [["2026-07-20", None, 52], ["2026-07-28", 31, None]]
    assert column(ask.call("get_metrics"), "last") == {"cardiovascular_age": "2026-07-28", "vo2_max": "2026-07-20"}


def test_no_data_yet_is_told_apart_from_no_sync_and_no_connection(alex, assistant):
    assert "Not synced yet" in notes(assistant(alex).call("get_sleep"))
    assert "Not synced yet" not in notes(assistant(alex.sync()).call("get_sleep"))
    assert "connect oura kim" in assistant(add_athlete("kim")).error("get_sleep")


def test_status_gives_state_coverage_and_a_fallback_zone(alex, assistant):
    alex.add_night(1)
    alex.add_night(5)

    status = assistant(alex.sync(), add_athlete("kim")).call("get_status")

    ring, kim = status["athletes"][0]["connections"][0], status["athletes"][1]
    assert (ring["mode"], ring["state"]) == ("live", "ok")
    assert ring["coverage"] == {
        "first": "2026-07-24",
        "last": "2026-07-28",
        "days_with_data": 2,
        "history_complete": True,
    }
    assert "fallback" in notes(kim)
    assert "No sync worker" in notes(status)


def test_resources_give_the_same_figures_as_the_tools(alex, assistant):
    alex.add_night(0, 8)
    alex.add_night(1, 6)
    ask = assistant(alex.sync())

    hours = [
        list(column(ask.read(f"oura://{period}"), "total_h").values()) for period in ("today", "yesterday", "week")
    ]

    assert hours == [[8], [6], [6, 8]]
    assert ask.request("resources/read", {"uri": "oura://month"})["error"]["code"] == -32602


def test_a_day_that_was_not_over_when_synced_stays_out_of_the_statistics(alex, assistant, clock):
    alex.add("daily_activity", *(records.daily_activity(alex.day(n), 10_000 if n else 300) for n in range(4)))
    ask = assistant(alex.sync())

    for _ in ("today", "days later, with no sync since"):
        result = ask.call("get_daily_activity")
        assert column(result, "steps")["2026-07-29"] == 300
        assert result["stats"]["steps"] == {"n": 3, "mean": 10_000, "min": 10_000, "max": 10_000}
        assert "2026-07-29 was not over" in notes(result)
        assert rows(ask.call("get_daily_activity", bucket="month"))[0]["steps"] == 10_000
        clock.shift(3 * 86_400)


def test_a_value_missing_from_a_recorded_night_is_named(alex, assistant):
    alex.add_night(0)
    alex.add_night(1, average_hrv=None)
    alex.add("daily_readiness", records.daily_readiness(alex.day(), 80, temperature_deviation=None))

    text = notes(assistant(alex.sync()).call("get_sleep", days_back=2))

    assert "No avg_hrv on 2026-07-28." in text
    assert "readiness" not in text


def test_history_is_said_to_begin_only_where_all_earlier_days_were_fetched(alex, assistant):
    alex.add("heartrate", records.heartrate(alex.at(300, 9), 60), records.heartrate(alex.at(1, 9), 60))
    alex.add_night(1)
    ask = assistant(alex.sync())

    assert "before" not in notes(ask.call("get_heartrate", start_date="-200d", end_date="-180d"))
    assert "No night recorded before 2026-07-28" in notes(ask.call("get_sleep", days_back=200))
