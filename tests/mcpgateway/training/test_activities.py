import pytest

from tests.support.mcp import notes, rows
from tests.support.people import COACH_KEY
from tests.support.tasks import clear_cache
from wearables.models import Activity
from wearables.simulator.intervals import records
from wearables.simulator.oura import records as ring_records
from wearables.sync.derive import rebuild

pytestmark = pytest.mark.usefixtures("direct")


def test_ranges_are_exact_and_matched_is_the_true_count(training, assistant):
    alex = training(zone="Pacific/Auckland")
    for days_ago in range(300, 372):
        alex.add_activity(days_ago, "VirtualRide" if days_ago % 2 else "Run", hour=23 if days_ago % 3 else 0)
    ask = assistant(alex.sync())
    dates = {"start_date": "-370d", "end_date": "-301d"}

    result = ask.call("list_activities", **dates)

    assert (result["matched"], len(result["rows"]), result["next_offset"]) == (70, 50, 50)
    assert rows(result)[0]["start"][:10] == str(alex.day(301))
    assert rows(ask.call("list_activities", offset=50, **dates))[-1]["start"][:10] == str(alex.day(370))
    assert ask.call("list_activities", activity_type="cycling", **dates)["matched"] == 35
    assert "Run, VirtualRide" in notes(ask.call("list_activities", activity_type="Swim", **dates))


def test_stubs_are_known_by_shape_labelled_and_never_zero(training, assistant, simulator):
    alex = training()
    stub = alex.add_activity(2, stub=True)
    alex.add_activity(1, load=80)
    alex.account.activities.append(
        {"id": "i77", "start_date_local": f"{alex.day(3)}T07:00:00", "source": "GARMIN_CONNECT"}
    )
    ask = assistant(alex.sync())
    simulator.requests.clear()

    listed = ask.call("list_activities")

    assert [(row["status"], row["load"], row["moving_min"]) for row in rows(listed)] == [
        (None, 80, 60),
        ("withheld", None, None),
        ("withheld", None, None),
    ]
    assert rows(listed)[0]["device"] == "Garmin Edge 540"
    for tool in ("list_activities", "get_training_summary", "get_best_efforts"):
        assert "2 activities are withheld" in notes(ask.call(tool))
    assert "link the device to Intervals.icu directly" in notes(ask.call("get_activity", activity_id=stub["id"]))
    for tool in ("get_activity_streams", "get_activity_intervals"):
        assert "link the device" in ask.error(tool, activity_id=stub["id"])
    assert not [request for request in simulator.requests if "/activity/" in request.path]


def test_an_activity_that_turns_into_a_stub_keeps_its_data_through_everything(training, assistant):
    alex = training()
    ride, other = alex.add_activity(2, load=80), alex.add_activity(1)
    alex.account.streams[ride["id"]] = records.streams(time=[0, 1], watts=[100, 300])
    ask = assistant(alex.sync())
    ask.call("get_activity_streams", activity_id=ride["id"])

    alex.account.stubs.add(ride["id"])
    assert "Kept 1 that" in clear_cache(alex.sync().athlete)
    assert not Activity.objects.filter(remote_id=other["id"]).exists()
    rebuild(alex.sync().connection)

    result = ask.call("get_activity", activity_id=ride["id"])
    assert (result["load"], result["status"], "now withholds" in notes(result)) == (80, "stored copy", True)
    assert ask.call("get_activity_streams", activity_id=ride["id"])["summary"]["watts"]["mean"] == 200
    alex.account.stubs.clear()
    assert "status" not in assistant(alex.sync()).call("get_activity", activity_id=ride["id"])


def test_a_workout_seen_by_ring_and_watch_counts_once(ring, training, assistant):
    finger = ring(zone="Europe/Berlin")
    alex = training(finger, zone="Europe/Berlin")
    alex.add_activity(3, hour=23, minutes=120)
    alex.add_activity(1, stub=True)
    for days_ago, hour, sport in ((2, 0, "cycling"), (1, 9, "cycling"), (1, 17, "walking")):
        finger.add("workout", ring_records.workout(finger.at(days_ago, hour, 5), 30, sport))
    finger.sync()
    ask = assistant(alex.sync())

    assert [(row["type"], row["device"]) for row in rows(ask.call("list_activities"))] == [
        ("walking", "Oura Ring"),
        (None, "Strava"),
        ("Ride", "Garmin Edge 540"),
    ]
    total = ask.call("get_training_summary")["total"]
    assert (total["sessions"], total["time_h"], total["withheld"], total["ring_only"]) == (1, 2, 1, 1)


def test_detail_has_plain_units_zones_without_sweet_spot_and_both_nights(ring, training, assistant):
    finger = ring()
    finger.add_night(2, hours=8)
    finger.add_night(1, hours=6)
    alex = training(finger.sync())
    alex.account.gear = [{"id": "g1", "name": "Racers", "reminders": None}]
    zone_times = [
        {"id": "Z1", "secs": 1800},
        {"id": "Z2", "secs": 0},
        {"id": "Z3", "secs": 1800},
        {"id": "SS", "secs": 900},
    ]
    zone_times[3:3] = [{"id": f"Z{n}", "secs": 0} for n in range(4, 8)]
    run = alex.add_activity(
        2,
        "Run",
        average_speed=3.571,
        average_cadence=83,
        feel=1,
        avg_lr_balance=52.0,
        gear={"id": "g1"},
        icu_zone_times=zone_times,
    )
    ask = assistant(alex.sync())

    result = ask.call("get_activity", activity_id=run["id"])

    assert (result["pace"], result["cadence_steps_per_min"], result["gear"]) == ("4:40/km", 166, "Racers")
    assert (result["feel"], result["right_side_pct"]) == ("1 strong (1 is best, 5 worst)", 52)
    assert (sum(result["minutes_in_zones"]["power"].values()), result["sweet_spot_min_within_zones"]) == (60, 15)
    assert (result["night_before"]["total_h"], result["night_after"]["total_h"]) == (8, 6)
    total = ask.call("get_training_summary")["total"]
    assert (total["easy_pct"], total["moderate_pct"], total["hard_pct"]) == (50, 50, 0)


def test_a_coachs_key_never_opens_another_athletes_activity(training, assistant, simulator):
    alex, kim = training("alex", key=COACH_KEY), training("kim", key=COACH_KEY)
    theirs = kim.add_activity(1)
    coach = assistant(alex.sync(), kim.sync())
    simulator.requests.clear()

    for tool in ("get_activity", "get_activity_streams", "get_activity_intervals"):
        refusal = coach.error(tool, athlete="alex", activity_id=theirs["id"])
        assert refusal == coach.error(tool, athlete="alex", activity_id="i0").replace("i0", theirs["id"])
    assert not simulator.requests


def test_a_reply_with_someone_elses_records_is_not_stored(training):
    alex = training()
    alex.add_activity(1, icu_athlete_id="i2")

    assert "another athlete's records" in alex.sync().connection.coverages.get(collection="activities").fault
    assert not Activity.objects.exists()


def test_weekly_totals_monotony_and_the_plan(training, assistant):
    alex = training()
    monday = alex.day().weekday() + 14
    for offset, (sport, load) in enumerate((("Ride", 100), ("Run", 40), ("Ride", 70))):
        alex.add_activity(monday - offset, sport, minutes=90, load=load, distance=10_000.0)
    alex.add_activity(monday - 7, stub=True)
    for offset in (0, 4, 7):
        alex.add_event(monday - offset)

    result = assistant(alex.sync()).call("get_training_summary", start_date=f"-{monday + 7}d")

    rest, first, second = rows(result)[:3]
    assert (rest["sessions"], rest["load"]) == (0, 0)
    # Daily loads of 100, 40, 70 and four zeros: mean 30, sample SD 41.23.
    wanted = {"sessions": 3, "time_h": 4.5, "distance_km": 30, "load": 210, "monotony": 0.73}
    assert (wanted | {"planned": 2, "done": 1, "missed": 1, "done_pct": 50}).items() <= first.items()
    assert (second["load"], second["withheld"], second["unknown"], second["monotony"]) == (50, 1, 1, 0.38)
    assert [(row["sport"], row["load"]) for row in rows(result["by_sport"])] == [("Ride", 170), ("Run", 40)]
