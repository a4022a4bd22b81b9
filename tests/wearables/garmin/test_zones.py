"""The watch's five heart-rate zones, in place of the seven that follow from a threshold."""

import os
from pathlib import Path

import pytest

from tests.support.garmin import steady_file
from tests.support.mcp import notes
from wearables.analysis import loads, zones
from wearables.models import Connection
from wearables.people import thresholds
from wearables.recordings.normalize.activities import records_in
from wearables.simulator.garmin import records


@pytest.fixture
def real_file(reference):
    return lambda name: Path(os.environ["REFERENCE_DIR"], f"samples/fit/{name}.fit").read_bytes()


@pytest.mark.parametrize(
    ("name", "floors", "method", "by_the_device"),
    [
        ("event_timestamp", [114, 142, 158, 168, 178], "threshold", [102, 886, 1633, 48, 0, 0]),
        ("running-with-developer-data", [89, 125, 151, 167, 172], "max", [0, 14, 325, 827, 296, 220]),
        ("road-with-power", [93, 111, 130, 148, 167], "max", [340, 1138, 3127, 134, 0, 0]),
    ],
)
def test_a_real_files_zones_give_the_times_that_its_device_counted(real_file, name, floors, method, by_the_device):
    (record,) = records_in(real_file(name), "f")
    ours = loads.zone_times("hr", record.payload["measures"]["pulses"], zones.from_floors(floors))

    assert (record.payload["hr_floors"], record.payload["hr_method"]) == (floors, method)
    assert record.payload["hr_zones_s"] == by_the_device
    if record.payload["sport"] != "Swim":
        assert ours == pytest.approx(by_the_device, abs=0.02 * sum(by_the_device))


@pytest.mark.parametrize(
    "given", [(None,) * 5, (100, 120, None, 160, 170), (100, 120, 120, 160, 170), (100, 120, 140, 160, 255), (90, 99)]
)
def test_floors_that_cannot_be_zones_are_not_used(given):
    assert zones.sound_floors(given) == ()


def test_the_published_zones_are_given_by_sport_until_an_entry_outranks_them(watch, assistant, reference):
    alex = watch()
    alex.account.zones = reference("samples/garmin/personal-api-shaped/heart_rate_zones.json")
    ask = assistant(alex.sync())
    run, others = ask.call("get_sport_settings")["sports"]

    assert list(others["hr_zones"].values()) == ["109-135 bpm", "136-149 bpm", "150-161 bpm", "162-169 bpm", "170+ bpm"]
    assert others["from"]["hr_zones"] == "Garmin's, as set now, by % of threshold heart rate"
    assert (run["types"], run["hr_zones"]["Z2"], run["hr_zones"]["Z4"]) == (["Run"], "138-151 bpm", "164+ bpm")
    assert "no floor for Z5" in run["from"]["hr_zones"]

    thresholds.enter(alex.athlete, {"threshold_hr": 160}, None)
    answer = ask.call("get_sport_settings")
    assert (answer["sports"][0]["hr_zones"]["Z2"], "outranks Garmin's zones" in notes(answer)) == ("130-142 bpm", True)


def test_an_activity_has_the_watchs_zones_where_they_are_known_to_hold(watch, assistant, server, operator, signed_in):
    alex = watch()
    # Floors of 100, 120, 140, 160 and 180. Every ride is ten minutes at 150 bpm, which is 94% of the threshold.
    alex.account.zones.append(records.zones(160, 200))
    alex.add_activity(1)
    alex.add_activity(50)
    alex.add_activity(51, hrTimeInZone_3=600)
    alex.add_activity(52, hrTimeInZone_4=480)
    alex.add_activity(2)
    alex.account.files[1004] = lambda: steady_file(alex.at(2, 9), settings={"max_hr": 180})
    ask = assistant(alex.sync())
    recent, old, confirmed, changed, contradicted = (
        ask.call("get_activity", activity_id=f"g{number}") for number in range(1000, 1005)
    )

    for each in (recent, confirmed):
        assert each["minutes_in_zones"]["hr"] == {
            **{"Below Z1 0-99 bpm": 0, "Z1 100-119 bpm": 0, "Z2 120-139 bpm": 0},
            **{"Z3 140-159 bpm": 10, "Z4 160-179 bpm": 0, "Z5 180+ bpm": 0},
        }
        assert each["hr_zones_from"] == "Garmin's, as set now, by % of maximum heart rate"
    assert changed["minutes_in_zones"]["hr"] == {"Below Z1": 2, "Z1": 0, "Z2": 0, "Z3": 0, "Z4": 8, "Z5": 0}
    for each in (old, contradicted):
        assert (each["minutes_in_zones"]["hr"]["Z4 149-159 bpm"], "seven" in each["hr_zones_from"]) == (10, True)
    listed = ask.call("list_activities", days_back=60, columns=["hr_z3_min", "hr_below_z1_min"])
    assert listed["rows"] == [[10, 0], [0, None], [0, None], [10, 0], [0, 2]]
    assert "may not mean the same" in notes(listed)
    page = signed_in(operator).get(f"/athletes/{alex.athlete.pk}/activities/g1000/").text
    assert ("Z3 140-159 bpm" in page, "as set now, by % of maximum heart rate" in page) == (True, True)


def test_without_a_file_garmins_times_outlast_an_entered_threshold(watch, assistant):
    alex = watch()
    alex.add_activity(1, hrTimeInZone_3=600, manualActivity=True)
    del alex.account.files[1000]
    thresholds.enter(alex.sync().athlete, {"threshold_hr": 165}, None)

    assert assistant(alex).call("get_activity", activity_id="g1000")["minutes_in_zones"]["hr"]["Z3"] == 10


def test_a_files_own_zones_outrank_todays_and_the_mix_goes_by_the_threshold(watch, assistant, real_file):
    alex = watch()
    # The run's pulse is mostly from 151 to 166 bpm: zone 3 by its file, and easy beside this threshold.
    alex.account.zones.append(records.zones(215, 230))
    alex.add_activity(1, minutes=28, activityType={"typeKey": "running"}, distance=None)
    alex.account.files[1000] = lambda: real_file("running-with-developer-data")
    ask = assistant(alex.sync())
    run = ask.call("get_activity", activity_id="g1000")

    assert run["minutes_in_zones"]["hr"]["Z3 151-166 bpm"] == pytest.approx(827 / 60, abs=0.5)
    assert run["hr_zones_from"] == "Garmin's, as set on that day, by % of maximum heart rate"
    summary = ask.call("get_training_summary", days_back=7)
    assert (summary["total"]["easy_pct"], summary["total"]["moderate_pct"]) == (100, 0)
    assert "does not use Garmin's five zones" in notes(summary)


def test_a_lapsed_key_is_called_that_wherever_a_person_reads_it(watch, cli, assistant, server, operator, signed_in):
    alex, client = watch(), signed_in(operator)
    alex.account.zones.append(records.zones(160, 200))
    alex.sync()
    Connection.objects.update(state=Connection.State.RECONNECT_NEEDED)
    profile = assistant(alex).call("get_athlete_profile")

    assert (profile["sources"], "needs a new key" in notes(profile)) == ({"garmin": "reconnect_needed"}, True)
    settings = assistant(alex).call("get_sport_settings")
    assert (f"as set on {alex.day(0)}" in str(settings["sports"]), "new key" in notes(settings)) == (True, True)
    for text in (
        cli("athlete", "list"),
        cli("athlete", "show", "alex"),
        client.get("/admin/wearables/connection/").text,
    ):
        assert ("needs a new key" in text.lower(), "reconnect" in text.lower()) == (True, False)
    after_sync_now = client.get(client.post(f"/athletes/{alex.athlete.pk}/sync/").headers["location"]).text
    assert ("needs a new key before it can sync" in after_sync_now, "Syncing now" in after_sync_now) == (True, False)
