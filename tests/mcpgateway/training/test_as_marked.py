"""The athlete's own marks and settings at Intervals.icu."""

import pytest

from tests.support.marks import marks_in
from tests.support.mcp import notes, rows
from wearables.management.selection import chosen_athletes
from wearables.simulator.intervals import records
from wearables.simulator.oura import records as ring_records
from wearables.transfer import tidy

pytestmark = pytest.mark.usefixtures("direct")

RIDE = {
    "distance": 30_000.0,
    "average_speed": 8.33,
    "icu_average_watts": 777,
    "icu_weighted_avg_watts": 778,
    "icu_intensity": 268.0,
    "decoupling": 4.0,
    "average_heartrate": 141,
    "icu_zone_times": [{"id": f"Z{n}", "secs": 3600 * (n == 7)} for n in range(1, 8)],
    "icu_hr_zone_times": [3600, 0, 0, 0, 0, 0, 0],
    "stream_types": ["time", "watts", "heartrate", "velocity_smooth"],
}


def add_ride(alex, days_ago, **fields):
    ride = alex.add_activity(days_ago, **RIDE | fields)["id"]
    alex.account.streams[ride] = records.streams(
        time=[0, 1, 2, 3], watts=[777] * 4, heartrate=[140, 220, 220, 142], velocity_smooth=[8.0] * 4
    )
    lap = {"elapsed_time": 1800, "average_watts": 777, "average_heartrate": 141}
    alex.account.intervals[ride] = [lap | {"start_index": 0, "end_index": 3}, lap | {"start_index": 3, "end_index": 4}]
    return ride


def test_bad_power_shows_nowhere_and_every_answer_says_so(training, assistant):
    alex = training()
    ride = add_ride(alex, 1, icu_ignore_power=True)
    alex.account.bests[ride] = {"power": {60: 777}}
    ask = assistant(alex.sync())

    answers = [
        *(ask.call(f"get_activity{tail}", activity_id=ride) for tail in ("", "_intervals", "_streams")),
        ask.call("list_activities"),
        ask.call("get_best_efforts", kind="power"),
        ask.call("intervals_get_raw", path=f"/activity/{ride}?intervals=true"),
        ask.call("intervals_get_raw", path=f"/activity/{ride}/intervals"),
        ask.call("get_training_summary"),
    ]

    for answer in answers:
        assert marks_in(answer, "777", "778", "268") == [], answer
        assert "Marked as bad" in notes(answer)
    assert (answers[0]["avg_bpm"], answers[0]["load"], "decoupling_pct" in answers[0]) == (141, 50, False)
    assert (answers[-1]["total"]["easy_pct"], answers[-1]["total"]["hard_pct"]) == (100, 0)
    assert "Marked as bad" in ask.error("get_activity_streams", activity_id=ride, types="watts")
    assert "as bad" in ask.error("intervals_get_raw", path=f"/activity/{ride}/power-curve")
    exported = dict(zip(*tidy.activities(*chosen_athletes("alex")), strict=True))
    assert (exported["avg_watts"], exported["avg_hr"], exported["ignored"]) == (None, 141, "power")


def test_each_mark_takes_out_its_own_measure(training, ring, assistant):
    wearer = ring()
    alex = training(wearer)
    flags = ("icu_ignore_hr", "ignore_pace", "ignore_velocity", "icu_ignore_time")
    pulse, pace, velocity, time = (add_ride(alex, n, **{flag: True}) for n, flag in enumerate(flags, 1))
    part = add_ride(alex, 5, ignore_parts=[{"start_index": 1, "end_index": 3, "hr": True}])
    wearer.add("workout", ring_records.workout(wearer.at(4, 9, 20), 30, "cycling"))
    wearer.sync()
    ask = assistant(alex.sync())

    def lacking(ride):
        keys = {"avg_watts", "avg_bpm", "speed_kmh", "moving_min", "elapsed_min", "distance_km", "minutes_in_zones"}
        streams = ask.call("get_activity_streams", activity_id=ride)["summary"]
        shown = ask.call("get_activity", activity_id=ride)
        return keys - set(shown), {"watts", "heartrate", "speed_kmh"} - set(streams)

    assert lacking(pulse) == ({"avg_bpm"}, {"heartrate"})
    assert lacking(pace) == lacking(velocity) == ({"speed_kmh"}, {"speed_kmh"})
    assert lacking(time) == ({"moving_min", "elapsed_min", "minutes_in_zones"}, set())
    total = ask.call("get_training_summary")["total"]
    assert (total["sessions"], total["time_h"], total["distance_km"], "ring_only" in total) == (5, 4, 150, False)
    streams = ask.call("get_activity_streams", activity_id=part)
    assert (streams["summary"]["heartrate"]["max"], "parts of the heart rate" in notes(streams)) == (142, True)
    assert [row["avg_bpm"] for row in rows(ask.call("get_activity_intervals", activity_id=part))] == [None, 141]


def test_a_hard_climb_is_hard_by_gradient_adjusted_pace(training, assistant):
    alex = training()
    zones = {"pace_zone_times": [3600, 0, 0, 0, 0, 0, 0], "gap_zone_times": [0, 0, 0, 0, 3600, 0, 0]}
    plan = alex.add_event(
        1, type="Run", workout_doc={"steps": [{"duration": 600, "pace": {"units": "secs/km", "value": 250}}]}
    )
    climb = alex.add_activity(1, "Run", use_gap_zone_times=True, paired_event_id=plan["id"], **zones)
    alex.account.intervals[climb["id"]] = [{"elapsed_time": 600, "average_speed": 2.0, "gap": 4.0}]
    alex.add_activity(2, "Run", use_gap_zone_times=False, **zones)
    ask = assistant(alex.sync())

    total = ask.call("get_training_summary")["total"]

    assert (total["easy_pct"], total["hard_pct"]) == (50, 50)
    assert ask.call("get_activity_intervals", activity_id=climb["id"])["plan"]["work_intervals"] == {"on target": 1}


def test_form_comes_as_a_percentage_for_those_who_read_it_so(training, assistant):
    alex, bea = training("alex"), training("bea")
    alex.account.profile["icu_form_as_percent"] = True
    for person in (alex, bea):
        person.set_wellness(1, ctl=40.0, atl=56.0)
        person.add_event(0, "RACE_A")
        person.sync()
    ask, day = assistant(alex, bea), str(alex.day(1))
    dates = {"athlete": "alex", "start_date": day, "end_date": day}

    roster = rows(ask.call("get_roster", date=day))
    shown = [
        roster[0],
        rows(ask.call("get_wellness", **dates))[0],
        rows(ask.call("get_metrics", metrics=["form"], **dates))[0],
        ask.call("get_training_readiness", athlete="alex", date=day),
        ask.call("explain_day", athlete="alex", date=day),
        ask.call("get_training_load_chart", **dates)["latest"],
    ]

    assert [(each["form"], each["form_pct"]) for each in shown] == [(-16, -40)] * 6
    assert [row["reasons"] for row in roster] == ["deep fatigue: form -40%", "none"]
    assert rows(ask.call("get_events", athlete="alex"))[0]["race_form_pct"] == -40
    assert "form_pct" not in ask.text("get_wellness", athlete="bea")
    # Today's is from completed load: 100 * (1 - 56 * exp(-1/7) / (40 * exp(-1/42))).
    assert ask.call("get_training_readiness", athlete="alex")["form_pct"] == pytest.approx(-24)
