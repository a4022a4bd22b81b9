import io
import os
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.support.garmin import steady_file
from wearables import metrics
from wearables.providers.errors import BadPayload
from wearables.providers.garmin import queries, shapes
from wearables.providers.garmin.collections import COLLECTIONS
from wearables.providers.garmin.normalize import activities, daily
from wearables.providers.garmin.normalize.replies import rows_in
from wearables.simulator.garmin import records

DAY, BERLIN = date(2026, 10, 25), ZoneInfo("Europe/Berlin")
START = datetime(2026, 10, 24, 23, tzinfo=BERLIN)


def values_of(name, reply, key="data"):
    collection = COLLECTIONS[name]
    batch = collection.read(rows_in(reply, key))
    assert batch.unreadable == []
    days = collection.daily([each.payload for each in batch.records], ZoneInfo("UTC"))
    assert all(set(each) <= set(collection.metrics) for each in days.values())
    return {str(day): metrics.validated(values) for day, values in days.items()}


def rows_of(row, content=None):
    listed, found = shapes.Listed.model_validate(row), []
    if content:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr("1_ACTIVITY.fit", content)
        found = activities.in_download(buffer.getvalue(), activities.id_of(listed))
    return [queries.row(each) for each in activities.payloads(listed, [each.payload for each in found])]


@pytest.fixture
def sample(reference):
    return lambda name, folder="personal-api-shaped": reference(f"samples/garmin/{folder}/{name}.json")


def test_the_sample_night(sample):
    assert values_of("sleep", sample("sleep_range")) == {
        "2026-10-21": {
            **{"total_h": 7, "deep_h": 1.5, "light_h": 13800 / 3600, "rem_h": 6000 / 3600, "awake_h": 0.25},
            **{"bedtime": 0, "wake_time": 450, "utc_offset_h": 2, "naps_h": 0, "asleep_spans": "0:450"},
            **{"avg_hr": 51, "avg_breath": 14, "spo2_avg": 94, "garmin_sleep_score": 74},
        }
    }
    assert values_of("sleep", sample("sleep_empty")) == values_of("sleep", [sample("sleep_empty")]) == {}
    assert values_of("hrv", sample("hrv_summaries"), "hrvSummaries") == {"2026-10-22": {"avg_hrv": 52}}
    curve = daily.curve(rows_in(sample("hrv_night", "unofficial-connect-api"), "hrvReadings"))
    assert (min(curve), list(curve.values())) == (datetime(2023, 8, 24, 5, 29, 48, tzinfo=UTC), [57, 59, 54])


def test_the_sample_day_weight_and_zones(sample):
    assert values_of("days", sample("daily_overviews")) == {
        "2026-10-22": {
            **{"resting_hr": 53, "steps": 9120, "floors": 6, "active_kcal": 610, "total_kcal": 2260},
            **{"garmin_stress": 27, "body_battery_max": 86, "body_battery_min": 25},
        }
    }
    assert values_of("weight", sample("weight_range"), "dailyWeightSummaries") == {"2026-10-20": {"weight_kg": 72.5}}
    assert values_of("weight", sample("weight_range_empty", "unofficial-connect-api"), "dailyWeightSummaries") == {}
    zones = [shapes.Zones.model_validate(each) for each in sample("heart_rate_zones")]
    assert [(each.id, each.lactate_threshold_heart_rate_used) for each in zones] == [("DEFAULT", 168), ("RUNNING", 168)]


def test_the_sample_rows(sample):
    (run,), (ride,) = map(rows_of, sample("activities"))

    assert (run.remote_id, run.sport, run.name) == ("g10000000001", "Run", "Morning Run")
    assert (run.start_local, run.started_at.hour) == ("2026-10-22T07:15:02", 5)
    assert (run.moving_s, run.distance_m, run.avg_hr, run.avg_watts, run.climb_m) == (2701.3, 8012.4, 148, 265, 54)
    assert (ride.sport, ride.name, ride.elapsed_s, ride.avg_hr) == ("Ride", "", 3920, None)


def test_a_real_triathlon_is_one_row_at_garmin_and_an_activity_for_each_leg(reference):
    (file,) = Path(os.environ["REFERENCE_DIR"], "samples").rglob("sample_mulitple_header.fit")
    row = records.activity(7, datetime(2018, 5, 27, 9, 33, 1, tzinfo=BERLIN), "multi_sport", 12_000)

    legs = [each for each in rows_of(row, file.read_bytes()) if each.sport != "Transition"]
    assert [each.sport for each in legs] == ["OpenWaterSwim", "Ride", "Run"]
    assert (legs[0].start_local, legs[0].distance_m) == ("2018-05-27T09:33:01", 1644.71)


def test_a_night_in_which_the_clocks_go_back_keeps_both_clocks():
    (night,) = values_of("sleep", [records.sleep(DAY, START, 8 * 3600, awake_s=0)]).values()

    assert (night["total_h"], night["bedtime"], night["wake_time"], night["utc_offset_h"]) == (8, 23 * 60, 6 * 60, 1)


@pytest.mark.parametrize(
    ("fields", "lacking"),
    [
        (dict.fromkeys(("deepSleepSeconds", "lightSleepSeconds", "remSleepSeconds"), 0), {"deep_h", "awake_h"}),
        ({"deviceRemCapable": False, "remSleepSeconds": 0}, {"rem_h"}),
        ({"avgHeartRate": 0, "averageRespirationValue": -2, "sleepScores": None}, {"avg_hr", "avg_breath"}),
        ({"sleepStartTimestampGMT": None, "napTimeSeconds": None}, {"bedtime", "naps_h"}),
    ],
)
def test_what_was_not_measured_is_missing_and_not_zero(fields, lacking):
    (night,) = values_of("sleep", [records.sleep(DAY, START, 7 * 3600, **fields)]).values()

    assert (night["total_h"], lacking & set(night)) == (7, set())


def test_placeholders_and_other_apps_days_are_no_days():
    assert values_of("days", [records.placeholder(DAY), records.summary(DAY, 500, 60, source="FITBIT")]) == {}
    assert values_of("sleep", [records.sleep(DAY, START, 0)]) == values_of("hrv", [records.hrv(DAY, None)]) == {}
    assert "garmin_stress" not in values_of("days", [records.summary(DAY, 1, 60, stress={"avgLevel": -1})])[str(DAY)]


@pytest.mark.parametrize("reply", [{"error": "OOPS"}, {"nights": [{"calendarDate": "2026-01-01"}]}, "text", 0])
def test_a_reply_of_an_unknown_shape_is_not_taken_for_no_data(reply):
    with pytest.raises(BadPayload):
        rows_in(reply, "data")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({}, ("Run", 2400, 600, True)),
        ({"activityType": {"typeKey": "treadmill_running"}, "distance": 2000.0}, ("Run", 2000, 600, False)),
        ({"activityType": {"typeKey": "gravel_cycling"}}, ("GravelRide", 2400, 600, False)),
        ({"duration": 300.0, "distance": 1200.0}, ("Run", 1200, 300, False)),
    ],
)
def test_an_edit_at_garmin_outranks_the_file_and_leaves_no_false_best(edit, expected):
    (row,) = rows_of(records.activity(1, START, "running", 600, distance=2400.0) | edit, steady_file(START, "Run"))

    assert (row.sport, row.distance_m, row.moving_s, '"pace"' in row.measured) == expected
