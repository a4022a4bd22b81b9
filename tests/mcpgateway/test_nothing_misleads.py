"""Answers whose every figure could be right, and which a reader would still get wrong."""

from datetime import UTC, datetime

import pytest

from tests.support.mcp import column, notes, rows
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("direct", "a_wednesday")

# By weekday, from Monday.
ROUTINE = (0, 90, 40, 20, 0, 150, 60)


def follow_routine(person, days, gain_a_week=0):
    for days_ago in range(1, days + 1):
        if load := ROUTINE[person.day(days_ago).weekday()]:
            person.add_activity(days_ago, load=load + gain_a_week * ((days - days_ago) // 7), distance=1000 * load)
    return person


def test_the_shape_of_the_week_is_no_trend_and_today_is_no_rest_day(training, assistant):
    ask = assistant(follow_routine(training(), 43).sync(), follow_routine(training("bea"), 28, 7).sync())

    def asked(name="alex", **arguments):
        return ask.call("get_metrics", athlete=name, metrics="load", sport_type="Ride", **arguments)

    for days_back in range(22, 30):
        assert asked(days_back=days_back)["stats"]["load"]["trend_per_week"] == 0
    assert "trend_per_week" not in asked(days_back=14)["stats"]["load"]
    # Five sessions a week, each 7 more than a week before.
    assert asked("bea", days_back=29)["stats"]["load"]["weekly_total_trend_per_week"] == 35
    assert list(column(asked(days_back=31, bucket="weekday"), "load_mean").values()) == list(ROUTINE)
    assert list(column(asked(days_back=7, where="load=0"), "load")) == ["2026-07-24", "2026-07-27"]
    assert "different weekdays" in notes(ask.call("get_roster", days_back=10))
    assert "different weekdays" not in notes(ask.call("get_roster", days_back=14))


def test_a_week_is_partial_on_its_last_day(training, assistant, clock):
    clock.move_to(datetime(2026, 8, 2, 6, tzinfo=UTC))
    ask = assistant(follow_routine(training(), 20).sync())

    assert ask.call("get_metrics", metrics="distance_km", bucket="week", days_back=14)["partial"] == ["2026-07-27"]


def test_a_filter_and_its_test_take_the_same_nights(ring, training, assistant):
    finger = ring()
    for days_ago in range(71):
        finger.add_night(days_ago, 6 + days_ago * 7 % 11 / 5)
        if days_ago % 3 == 0:
            finger.add("enhanced_tag", records.enhanced_tag(finger.at(days_ago + 1, 20), "tag_generic_alcohol"))
    person = follow_routine(training(finger.sync()), 72)
    for days_ago in range(1, 72):
        person.set_wellness(days_ago, ctlLoad=ROUTINE[person.day(days_ago).weekday()])
    ask = assistant(person.sync())

    for where in ("weekday=sun", "prev_distance_km>80", "tag=alcohol", "tag=alcohol and weekday=sat|sun"):
        filtered = ask.call("get_metrics", metrics="total_h", where=where, days_back=63)
        tested = ask.call("analyze_effect", metrics="total_h", cause=where, days_back=63)
        assert tested["days_with_cause"] == filtered["matched"] > 5, where
        assert tested["results"][0]["means"]["with"] == filtered["stats"]["total_h"]["mean"], where

    worst = ask.call("get_metrics", metrics="total_h,prev_distance_km,distance_km", sort="total_h", limit=3)
    for row in rows(worst):
        assert row["prev_distance_km"] == ROUTINE[datetime.fromisoformat(row["day"]).weekday() - 1]
    assert "use prev_distance_km" in notes(worst)
    assert "pass lags=0" in notes(ask.call("analyze_effect", cause="total_h", metrics="distance_km"))


def test_sports_are_not_mixed_or_swapped_without_a_word(ring, training, assistant):
    finger = ring()
    person = training(finger)
    for days_ago in range(1, 61):
        finger.add_night(days_ago - 1, 6 + days_ago * 7 % 11 / 5)
        sport = "Run" if days_ago % 10 == 0 else "VirtualRide" if days_ago % 2 else "Ride"
        person.add_activity(days_ago, sport, hour=20 if days_ago % 5 == 0 else 9, distance=10_000)
    finger.sync()
    ask = assistant(person.sync())

    assert "distance_km adds up Ride, Run:" in notes(ask.call("get_metrics", metrics="distance_km"))
    assert "distance_km adds up Ride, Run" in rows(ask.call("get_roster", metrics="distance_km"))[0]["caveats"]
    assert "latest before" not in notes(ask.call("get_metrics", metrics="distance_km", sport_type="Swim"))
    late = {s: ask.call("analyze_effect", cause="late_workout", sport_type=s) for s in ("", "Run", "Swim")}
    assert [answer["days_with_cause"] for answer in late.values()] == [12, 6, 0]
    assert late["Run"]["results"][0]["metric"] == "total_h"
    assert "figure of activities" in ask.error("analyze_trend", metrics="efficiency_factor")


def test_dates_in_a_filter_or_by_name_set_the_range_and_activities_group(training, assistant):
    alex = training()
    for days_ago, factor in ((250, 1.0), (100, 1.2), (99, 1.4), (2, None)):
        alex.add_activity(days_ago, icu_efficiency_factor=factor)
    ask = assistant(alex.sync())

    assert ask.call("list_activities", where="year=2026")["matched"] == 3
    assert ask.call("list_activities", where="day<2026-01-01")["matched"] == 1
    assert ask.call("list_activities", where="year=2026", days_back=30)["matched"] == 1
    months = ask.call("list_activities", start_date="ever", bucket="month", columns="ef")
    assert column(months, "efficiency_factor_mean") == {"2025-11": 1, "2026-04": 1.3, "2026-07": None}
    assert column(months, "load") == {"2025-11": 50, "2026-04": 100, "2026-07": 50}
    for tool, expected in (("get_training_summary", ["07-27", "08-02"]), ("get_events", ["08-03", "08-09"])):
        period = ask.call(tool, start_date="monday", end_date="sunday")["period"]
        assert [period["start"][5:], period["end"][5:]] == expected


def test_withheld_activities_count_alike_in_every_load_and_show_in_the_status(ring, training, assistant):
    finger = ring()
    finger.add_night(4)
    alex = training(finger.sync())
    alex.add_activity(3, load=92)
    alex.add_activity(2, load=252, stub=True)
    ask = assistant(alex.sync())

    listed = ask.call("list_activities", days_back=7)["totals"]
    assert (listed["load"], listed["withheld_load"]) == (344, 252)
    assert ask.call("get_training_summary", days_back=7)["total"]["load"] == 344
    assert ask.call("get_metrics", metrics="load", days_back=7)["stats"]["load"]["total"] == 344
    said = notes(ask.call("get_status")["athletes"][0])
    assert "has had no data since 2026-07-25" in said
    assert "1 activity is withheld" in said


def test_an_impossible_pulse_power_or_plan_is_named_and_left_out(training, assistant):
    alex = training()
    alex.add_activity(2, average_heartrate=140, icu_average_watts=200)
    alex.add_activity(3, average_heartrate=150, icu_average_watts=790)
    faulty = alex.add_activity(1, average_heartrate=255, icu_average_watts=5000, decoupling=-400)
    alex.add_event(-1, type="Run", distance=9_000_000, moving_time=3600)
    alex.add_event(-2, type="Run", distance=160_000, moving_time=3600 * 3600)
    ask = assistant(alex.sync())

    listed = ask.call("list_activities", columns="avg_bpm,avg_watts")
    assert [each["mean"] for each in listed["means"].values()] == [145, 495]
    assert "avg_bpm 255" in notes(listed)
    assert not ask.call("get_activity", activity_id=faulty["id"]).keys() & {"avg_bpm", "avg_watts", "decoupling_pct"}
    plan = ask.call("get_training_summary", start_date="today", end_date="+3d")
    assert (plan["total"]["planned_km"], plan["total"]["planned_h"]) == (160, 1)
    assert "9000 km on 2026-07-30, 3600 h on 2026-07-31" in notes(plan)


@pytest.mark.parametrize("last_hrv", [None, 255])
def test_a_bad_week_stands_without_last_nights_hrv_and_shows_in_a_later_report(ring, training, assistant, last_hrv):
    finger = ring()
    for days_ago in range(1, 100):
        is_ill = 20 < days_ago <= 26
        hrv, pulse = (35, 59) if is_ill else (57 + days_ago % 3, 50 + days_ago % 2)
        finger.add_night(days_ago, 8, average_hrv=last_hrv if days_ago == 20 else hrv, lowest_heart_rate=pulse)
    person = training(finger.sync())
    person.add_event(28, "SICK")
    ask = assistant(person.sync())

    verdict = ask.call("get_training_readiness", date="-20d")

    assert (verdict["recovery"], verdict["week"]["hrv_7d"]) == ("strained", 35)
    (month,) = rows(ask.call("get_roster", days_back=35))
    assert (month["flagged_nights"], month["reasons"]) == (6, "unwell on 1 day of the period")
