"""What one device measured, as it bears on load and on tests."""

import math
import random
from datetime import UTC, datetime, time, timedelta

import pytest

from tests.support.files import import_file
from tests.support.mcp import column, notes, rows
from wearables.people import thresholds
from wearables.people.athletes import add_athlete
from wearables.simulator.apple_health.export import WATCH, Export, Writer
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("direct", "a_wednesday")
RING_APP = Writer("Oura")


def at(athlete, days_ago, hour):
    return datetime.combine(athlete.today() - timedelta(days=days_ago), time(hour, 10), UTC)


def hour_at(made, start, bpm, by=WATCH):
    pulse = [
        made.quantity("HeartRate", "count/min", bpm, start + timedelta(seconds=s), 0, by) for s in range(0, 3601, 10)
    ]
    return [*pulse, made.workout("Running", start, 3600, by=by)]


def trimp(bpm, resting):
    reserve = (bpm - resting) / (190 - resting)
    return reserve * math.exp(1.92 * reserve)


@pytest.mark.parametrize(("by", "shared", "resting"), [(WATCH, False, 42), (RING_APP, True, 42), (RING_APP, False, 60)])
def test_load_takes_the_measured_resting_pulse_that_may_be_read(
    transactional_db, assistant, tmp_path, by, shared, resting
):
    sam, made = add_athlete("sam", timezone="UTC"), Export(datetime.now(UTC))
    readings = {2: 41, 3: 95, 4: 42, 5: 43, 6: 40, 40: 70, 41: 70, 42: 70}
    elements = [
        made.quantity("RestingHeartRate", "count/min", bpm, at(sam, ago, 3), 60, by) for ago, bpm in readings.items()
    ]
    import_file(sam, made.write(tmp_path / "a.zip", elements + hour_at(made, at(sam, 1, 9), 120)), shared)
    thresholds.enter(sam, {"threshold_hr": 170, "max_hr": 190}, None)
    run = assistant(sam).call("get_activity", activity_id="latest")

    assert run["load"] == round(100 * trimp(120, resting) / trimp(170, resting))
    assert ("42 bpm" in notes(run), "60 bpm (assumed)" in notes(run)) == (resting == 42, resting == 60)


def test_a_rings_workout_in_apple_health_is_counted_apart_as_from_the_ring_itself(
    transactional_db, assistant, tmp_path
):
    sam, made = add_athlete("sam", timezone="UTC"), Export(datetime.now(UTC))
    elements = hour_at(made, at(sam, 2, 9), 140) + hour_at(made, at(sam, 1, 9), 180, RING_APP)
    import_file(sam, made.write(tmp_path / "a.zip", elements), True)
    ask = assistant(sam)
    guessed, recorded = rows(ask.call("list_activities"))

    # The Watch's hour is its own measure of the threshold, and so is 100.
    assert (guessed["device"], guessed["load"], recorded["load"]) == ("Oura", None, 100)
    assert ask.call("get_sport_settings")["sports"][0]["lthr_bpm"] == 140
    assert ask.call("get_activity", activity_id="latest")["id"] == recorded["id"]
    assert ask.call("get_activity", activity_id=guessed["id"])["moving_min"] == 60
    table = ask.call("get_metrics", metrics=["sessions", "load"], days_back=3)
    assert (sum(column(table, "sessions").values()), "1 workout that only the ring saw" in notes(table)) == (1, True)


def test_the_current_device_is_tested_where_it_has_enough_days(ring, assistant, tmp_path):
    alex, made = ring(), Export(datetime.now(UTC))
    for days_ago in range(30, 70):
        alex.add_night(days_ago, hours=8 + days_ago % 3 / 10)
    athlete, elements = alex.sync().athlete, []
    for ago in range(30):
        elements += [
            made.sleep("AsleepUnspecified", at(athlete, ago, 0), 6 * 3600 + 300 * (ago % 4), WATCH),
            made.quantity("HeartRateVariabilitySDNN", "ms", 40 + ago % 5, at(athlete, ago, 2), 60, WATCH),
        ]
    import_file(athlete, made.write(tmp_path / "a.zip", elements))
    ask = assistant(athlete)
    trend = ask.call("analyze_trend", days_back=70)

    assert "only Apple Health's days are tested" in notes(trend)
    assert {"total_h", "hrv_sdnn"} <= {each["metric"] for each in trend["results"]}
    earlier = ask.call("compare_periods", metrics="total_h", change_date="-45d", days=45)
    assert "only Oura's days are tested" in notes(earlier)


@pytest.mark.parametrize(
    ("last_drink_ago", "device", "nights", "lost_h"), [(3, "Apple Health", 40, 0.5), (38, "Oura", 60, 1)]
)
def test_an_effect_is_of_the_current_device_unless_it_saw_too_little_of_the_cause(
    ring, assistant, tmp_path, last_drink_ago, device, nights, lost_h
):
    alex, made, chance = ring(), Export(datetime.now(UTC)), random.Random(1)
    after_drinks = range(last_drink_ago, 100, 5)
    for ago in after_drinks:
        alex.add("enhanced_tag", records.enhanced_tag(alex.at(ago + 1, 21), "tag_generic_alcohol"))
    for ago in range(40, 100):
        alex.add_night(ago, hours=8 - (ago in after_drinks) + chance.uniform(-0.1, 0.1))
    athlete = alex.sync().athlete
    hours = [6 - (ago in after_drinks) / 2 + chance.uniform(-0.1, 0.1) for ago in range(40)]
    elements = [made.sleep("AsleepUnspecified", at(athlete, ago, 0), 3600 * h, WATCH) for ago, h in enumerate(hours)]
    import_file(athlete, made.write(tmp_path / "a.zip", elements))

    answer = assistant(athlete).call("analyze_effect", cause="alcohol", metrics="total_h", days_back=100)

    (result,) = answer["results"]
    assert f"only {device}'s days are tested" in notes(answer)
    assert (result["verdict"], result["n"]) == ("decrease", nights)
    assert result["estimate"] == pytest.approx(-lost_h, abs=0.1)
