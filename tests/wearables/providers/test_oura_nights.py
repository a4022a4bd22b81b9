"""Which records make a night, and which day it belongs to."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.support.mcp import column, notes, rows
from wearables.simulator.oura import records

HOUR = 3600


def last_night(ring, assistant):
    return assistant(ring.sync()).call("get_sleep", days_back=1)


@pytest.mark.parametrize(
    ("zone", "utc_now", "today", "in_bed"),
    [
        ("Europe/Istanbul", "2026-07-29T06:00", "2026-07-29", "2026-07-29T00:40"),
        ("America/Los_Angeles", "2026-12-02T05:00", "2026-12-01", "2026-11-30T22:10"),
        ("Pacific/Auckland", "2026-12-01T19:00", "2026-12-02", "2026-12-01T22:10"),
    ],
    ids=["after midnight at UTC+3", "UTC-8 when UTC is a day ahead", "UTC+13 when UTC is a day behind"],
)
def test_a_one_day_question_gets_that_night_and_its_scores(ring, assistant, clock, zone, utc_now, today, in_bed):
    clock.move_to(datetime.fromisoformat(utc_now).replace(tzinfo=UTC))
    alex, day = ring(zone=zone), date.fromisoformat(today)
    alex.add("sleep", records.sleep(day, datetime.fromisoformat(in_bed).replace(tzinfo=ZoneInfo(zone)), 6 * HOUR))
    alex.add_night(1, hours=9)
    alex.add("daily_sleep", records.daily_sleep(day, 81))
    alex.add("daily_readiness", records.daily_readiness(day, 72))
    alex.add("daily_activity", records.daily_activity(day, 900, score=63))
    ask = assistant(alex.sync())

    (night,) = rows(ask.call("get_sleep", start_date="today", end_date="today"))

    assert (night["day"], night["total_h"], night["bedtime"]) == (today, 6, in_bed[-5:])
    assert ask.call("get_daily_summary", days_back=1)["rows"] == [[today, 81, 72, 63]]


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
def test_no_day_falls_between_two_windows_of_history(ring, assistant, zone):
    alex = ring(zone=zone)
    for days_ago in range(300):
        alex.add_night(days_ago)
        alex.add("daily_sleep", records.daily_sleep(alex.day(days_ago), 80))
        alex.add("daily_activity", records.daily_activity(alex.day(days_ago), 5000))

    result = assistant(alex.sync()).call(
        "get_metrics", metrics="total_h,sleep_score,steps", days_back=300, bucket="day"
    )

    assert [row[1:] for row in result["rows"]] == [[7, 80, 5000]] * 300


def test_a_clock_change_alters_neither_the_night_nor_the_count_of_samples(ring, assistant, clock):
    clock.move_to(datetime(2026, 10, 27, 12, tzinfo=UTC))
    alex = ring(zone="Europe/Berlin")
    alex.add_night(2, hours=8)
    first = datetime(2026, 10, 24, tzinfo=UTC).timestamp()
    alex.add("heartrate", *(records.heartrate(datetime.fromtimestamp(first + n * HOUR, UTC), 60) for n in range(72)))
    ask = assistant(alex.sync())

    night = ask.call("get_metrics", metrics="total_h,bedtime,wake_time", start_date="2026-10-25")

    # 8 h 40 min in bed from 23:00, with the clocks going back an hour on the way.
    assert night["rows"] == [["2026-10-25", 8, "23:00", "06:40"]]
    assert column(ask.call("get_heartrate"), "samples")["2026-10-25"] == 25


def test_a_night_abroad_keeps_its_day_and_its_own_clock(ring, assistant, clock):
    clock.move_to(datetime(2026, 7, 29, 20, tzinfo=UTC))
    alex = ring(zone="America/Los_Angeles")
    in_tokyo = datetime(2026, 7, 27, 22, 30, tzinfo=ZoneInfo("Asia/Tokyo"))
    alex.add("sleep", records.sleep(date(2026, 7, 28), in_tokyo, 7 * HOUR))

    result = assistant(alex.sync()).call("get_metrics", metrics="total_h,bedtime,utc_offset_h")

    assert result["rows"] == [["2026-07-28", 7, "22:30", 9]]


def test_a_split_night_adds_up_and_takes_its_vitals_from_the_longest_part(ring, assistant):
    alex = ring()
    alex.add(
        "sleep",
        records.sleep(alex.day(), alex.at(1, 19), 1200, type="sleep", average_hrv=9, lowest_heart_rate=90),
        records.sleep(alex.day(), alex.at(1, 22), 12_600, average_hrv=30, lowest_heart_rate=58),
        records.sleep(alex.day(), alex.at(0, 3), 4 * HOUR, average_hrv=61, lowest_heart_rate=47),
    )

    result = last_night(alex, assistant)

    wanted = {"total_h": 7.5, "avg_hrv": 61, "lowest_hr": 47, "bedtime": "22:00", "naps_h": 0.33}
    assert wanted.items() <= rows(result)[0].items()
    assert "Split night" in notes(result)


def test_rejected_and_deleted_records_count_for_nothing(ring, assistant):
    alex = ring()
    alex.add_night(0, hours=6)
    alex.add("sleep", records.sleep(alex.day(), alex.at(0, 8), 9 * HOUR, type="rest"))
    alex.add("sleep", records.sleep(alex.day(), alex.at(0, 9), 9 * HOUR, type="deleted"))
    alex.add_night(1, type="deleted")

    result = assistant(alex.sync()).call("get_sleep", days_back=2)

    assert [(row["total_h"], row["naps_h"]) for row in rows(result)] == [(6, 0)]
    assert f"recorded on {alex.day(1)}" in notes(result)


@pytest.mark.parametrize(
    ("seconds", "total_h", "naps_h", "hrv"), [(2 * HOUR, 2, 0, 50), (2 * HOUR - 360, None, 1.9, None)]
)
def test_without_a_long_sleep_two_hours_make_a_night(ring, assistant, seconds, total_h, naps_h, hrv):
    alex = ring()
    alex.add("sleep", records.sleep(alex.day(), alex.at(0, 3), seconds, type="sleep"))

    (row,) = rows(last_night(alex, assistant))

    assert (row.get("total_h"), row["naps_h"], row.get("avg_hrv")) == (total_h, naps_h, hrv)


def test_a_heart_rate_of_255_and_a_contributor_of_0_are_no_readings(ring, assistant):
    alex = ring()
    alex.add_night(0, lowest_heart_rate=255, average_heart_rate=0, average_hrv=None)
    alex.add_night(1, lowest_heart_rate=48)
    alex.add("daily_sleep", records.daily_sleep(alex.day(), 70, contributors={"timing": 0, "efficiency": 12}))
    ask = assistant(alex.sync())

    sleep = ask.call("get_sleep", days_back=2)

    assert sleep["stats"]["lowest_hr"] == {"n": 1, "mean": 48, "min": 48, "max": 48}
    assert (rows(sleep)[1]["avg_hr"], rows(sleep)[1]["efficiency"]) == (None, 91)
    assert ask.call("get_sleep_score")["columns"] == ["day", "sleep_score", "efficiency_score"]


def test_a_night_in_progress_is_named_and_counts_once_it_ends(ring, assistant):
    alex = ring()
    night = alex.add_night(0, hours=2.5, bedtime_end=None)

    during = last_night(alex, assistant)
    night.update(records.sleep(alex.day(), alex.at(1, 23), 8 * HOUR))

    assert during["rows"] == []
    assert "still in progress" in notes(during)
    assert rows(last_night(alex, assistant))[0]["total_h"] == 8


def test_a_day_with_the_ring_off_has_no_steps(ring, assistant):
    alex = ring()
    off = {"non_wear_time": 86_400, "resting_time": 0, "sedentary_time": 0}
    alex.add("daily_activity", records.daily_activity(alex.day(1), 0, **off), records.daily_activity(alex.day(2), 0))

    assert column(assistant(alex.sync()).call("get_daily_activity"), "steps") == {str(alex.day(2)): 0}
