"""Each form that Oura's downloads have had, read over MCP."""

import json
import os
from pathlib import Path

import pytest

from tests.support.files import csv_text, import_file
from tests.support.mcp import column, notes, rows
from tests.support.stored import whole_database
from wearables.basics.errors import UserError
from wearables.people.athletes import add_athlete

pytestmark = pytest.mark.whole_history

NIGHT = {
    "day": "2024-05-07",
    "type": "long_sleep",
    "bedtime_start": "2024-05-06T23:00:00.000-07:00",
    "bedtime_end": "2024-05-07T07:00:00.000-07:00",
    "total_sleep_duration": 25_200,
    "average_hrv": 48,
}
DAY = {"start_date": "2024-05-07", "end_date": "2024-05-07"}
TIMES = "Inactive Time,Rest Time,Low Activity Time,Medium Activity Time,High Activity Time,Non-wear Time"


def table(*records):
    return csv_text([list(records[0]), *(record.values() for record in records)], ",")


def assert_values(ask, athlete, expected):
    """`expected` has, for some days, the value of some metrics."""
    for day, values in expected.items():
        result = ask.call("get_metrics", athlete=athlete, metrics=list(values), start_date=day, end_date=day)
        assert [{key: row.get(key) for key in values} for row in rows(result)] == [values], (athlete, day)


@pytest.fixture
def imported(transactional_db, tmp_path):
    """Gives a new athlete these files, and returns the athlete and the report."""

    def make(name, files):
        (folder := tmp_path / name).mkdir()
        for file_name, text in files.items():
            (folder / file_name).write_text(text)
        athlete = add_athlete(name, timezone="America/Los_Angeles")
        return athlete, import_file(athlete, folder)

    return make


SAMPLES = {
    "python-cells": {
        "2025-03-14": {"total_h": 7.5, "avg_hrv": 61, "lowest_hr": 50, "temp_deviation_c": 0.2, "spo2_avg": 96.5},
        "2025-03-15": {"total_h": 7, "avg_hrv": 55, "spo2_avg": 97.1},
    },
    "renamed-files": {"2025-03-14": {"total_h": 7.5}},
    "flat-columns": {
        "2024-03-14": {"sleep_score": 83, "timing_score": 90, "deep_sleep_score": 71}
        | {"readiness_score": 77, "temp_deviation_c": 0.6, "avg_hrv": 61}
    },
    "trends-minutes": {"2020-04-14": {"non_wear_h": 10, "restfulness_score": 64}},
    "first-day-heart-rate": {},
    "old-json": {
        "2022-03-14": {"total_h": 7.5, "avg_hrv": 61, "lowest_hr": 50, "sleep_score": 83, "readiness_score": 77},
        "2022-03-13": {"steps": 9000},
    },
    "broken-cell": {"2025-03-14": {"sleep_score": 83}, "2025-03-15": {"sleep_score": 79}},
}


@pytest.mark.skipif(not os.environ.get("REFERENCE_DIR"), reason="REFERENCE_DIR is not set")
def test_the_reference_samples_give_their_right_values(transactional_db, assistant):
    athletes = [add_athlete(name, timezone="America/Los_Angeles") for name in SAMPLES]
    for athlete in athletes:
        import_file(athlete, Path(os.environ["REFERENCE_DIR"], "samples/failing", athlete.name))
    ask, days = assistant(*athletes), {"start_date": "2025-03-13", "end_date": "2025-03-15"}

    for name, expected in SAMPLES.items():
        assert_values(ask, name, expected)
    (tag,) = rows(ask.call("get_tags", athlete="renamed-files", **days))
    assert {"2025-03-13", "sauna"} <= set(tag.values())
    pulse = ask.call("get_heartrate", athlete="first-day-heart-rate", **days)
    assert [column(pulse, key)["2025-03-13"] for key in ("samples", "min_bpm", "max_bpm")] == [2, 80, 90]
    assert "2025-03-13 is at the edge of the imported files and only part of a day" in notes(pulse)
    scores = ask.call("get_metrics", athlete="broken-cell", metrics=["sleep_score"], **days)
    assert "contributors could not be read" in notes(scores)


def test_every_form_of_a_night_gives_the_same_values(imported, assistant):
    readiness = {"score": 71, "temperature_deviation": -0.4, "contributors": {"hrv_balance": None}}
    curve = {"interval": 300.0, "items": [None, 46.0, 50.0], "timestamp": NIGHT["bedtime_start"]}
    score = {"day": NIGHT["day"], "score": 66, "contributors": {"timing": 91, "latency": None}}
    night = NIGHT | {"readiness": readiness, "hrv": curve, "low_battery_alert": False}
    flat = NIGHT | {"score": 66, "contributors_timing": 91, "hrv_5_min": "None;46.0;50.0"}
    flat |= {"readiness_score": 71, "readiness_temperature_deviation": -0.4}
    nap = flat | {"type": "", "total_sleep_duration": 600, "score": 20, "bedtime_start": "2024-05-07T06:40:00-07:00"}
    old = {name: NIGHT[name] for name in ("bedtime_start", "bedtime_end")} | {"total": 25_200, "rmssd": 48}
    old |= {"score": 66, "score_alignment": 91, "temperature_delta": -0.4, "rmssd_5min": [None, 46, 50]}

    def old_json(day):
        return json.dumps({"readiness": [{"summary_date": day, "score": 71}], "sleep": [old | {"summary_date": day}]})

    forms = {
        "literals": {"sleep_2024-05-01_2024-05-08.csv": table(night), "dailysleep_2024.csv": table(score)},
        "any names": {"a.csv": table(night), "b.txt": table(score)},
        "flattened": {"oura_sleep.csv": table(flat, nap)},
        "json": {"a.json": json.dumps({"sleep": [night]}), "b.json": json.dumps({"daily_sleep": [score]})},
        "old by evening": {"oura.json": old_json("2024-05-06")},
        "old by morning": {"oura.json": old_json("2024-05-07")},
    }
    ask = assistant(*(imported(name, files)[0] for name, files in forms.items()))

    expected = {"total_h": 7, "avg_hrv": 48, "sleep_score": 66, "timing_score": 91, "readiness_score": 71}
    for name in forms:
        assert_values(ask, name, {NIGHT["day"]: expected | {"temp_deviation_c": -0.4}})


def test_a_dated_download_accounts_only_for_its_own_days(imported, assistant):
    tag = {"start_day": "2024-05-06", "custom_name": "ice bath", "tag_type_code": "custom", "end_day": "None"}
    files = {"sleep_2024-05-05_2024-05-07.csv": table(NIGHT), "tag_2024-05-05_2024-05-07.csv": table(tag)}
    alex, report = imported("alex", files | {"temperature.csv": "timestamp,skin_temp\n", "medication.csv": table(tag)})
    ask, days = assistant(alex), {"start_date": "2024-05-04", "end_date": "2024-05-07"}

    assert ["ice bath" in row.values() for row in rows(ask.call("get_tags", **days))] == [True]
    said = notes(ask.call("get_metrics", metrics=["total_h"], **days))
    assert "Not in the imported files, so no night data for 2024-05-04." in said
    assert "No night recorded on 2024-05-05 to 2024-05-06." in said
    assert "unopened, since no tool needs them: medication.csv" in report
    assert "no tool needs their columns: temperature.csv" in report


def test_times_of_activity_are_read_in_their_own_unit(imported, assistant):
    minutes, seconds = "420,480,100,20,0,420", "25200,28800,6000,1200,0,25200"
    files = {
        "minutes": f"date,Steps,{TIMES}\n2021-06-01,5000,{minutes}\n2021-06-02,10,30,0,0,0,0,60\n",
        "seconds": f"date,Steps,{TIMES}\n2021-06-01,5000,{seconds}\n2021-06-02,10,1800,0,0,0,0,3600\n",
        "pasted": f"date,Steps,{TIMES}\n2021-06-01,5000,{minutes}\n2021-06-02,10,82800,0,0,0,0,3600\n",
        "by heading": "date,Sleep Tranquility Score,Steps,Non-wear Time\n2021-06-01,64,1,420\n2021-06-02,65,1,60\n",
        "unknown": "date,Steps,Non-wear Time\n2021-06-01,5000,420\n",
    }
    ask = assistant(*(imported(name, {"data.csv": text})[0] for name, text in files.items()))

    for name in list(files)[:-1]:
        assert_values(ask, name, {"2021-06-01": {"non_wear_h": 7}, "2021-06-02": {"non_wear_h": 1}})
    assert_values(ask, "by heading", {"2021-06-01": {"restfulness_score": 64}})
    assert_values(ask, "unknown", {"2021-06-01": {"steps": 5000, "non_wear_h": None}})
    unknown = ask.call("get_daily_activity", athlete="unknown", start_date="2021-06-01", end_date="2021-06-01")
    assert "(minutes or seconds) could not be read" in notes(unknown)
    alone = ask.call(
        "get_metrics", athlete="unknown", metrics="non_wear_h", start_date="2021-06-01", end_date="2021-06-01"
    )
    assert "recorded on" not in notes(alone)


def test_no_sample_of_heart_rate_is_lost_in_any_zone(transactional_db, assistant, tmp_path):
    samples = [{"timestamp": f"2024-05-0{day}T{hour}:00:00Z", "bpm": 60} for day in "567" for hour in ("01", "23")]
    (tmp_path / "pulse.csv").write_text(table(*(each | {"source": "awake"} for each in samples)))
    zones = {"America/Los_Angeles": [1, 2, 2, 1], "UTC": [2, 2, 2], "Asia/Tokyo": [1, 2, 2, 1]}
    athletes = [add_athlete(f"alex {number}", timezone=zone) for number, zone in enumerate(zones)]
    for athlete in athletes:
        import_file(athlete, tmp_path / "pulse.csv")
    ask = assistant(*athletes)

    for athlete in athletes:
        result = ask.call("get_heartrate", athlete=athlete.name, start_date="2024-05-01", end_date="2024-05-09")
        counts = column(result, "samples")
        assert list(counts.values()) == zones[athlete.timezone]
        assert f"{min(counts)} is at the edge of the imported files" in notes(result)


def test_an_unreadable_side_cell_costs_only_itself(imported, assistant, tmp_path):
    score = {"day": NIGHT["day"], "score": 66, "contributors": '{"timing": 91 "latency": 5}'}
    files = {
        "sleep.csv": table(NIGHT | {"hrv": "{'items': [1,", "efficiency": "high", "readiness": "[1]"}),
        "dailysleep.csv": table(score),
        "dailyreadiness.csv": "day,score,temperature_deviation\n2024-05-07,71,#VALUE!\n2024-05-08,good,0.1\n",
        "oura_trends.csv": "date,Steps,Activity Burn\n2024-05-07,5000,###\n",
    }
    alex, report = imported("alex", files)
    ask = assistant(alex)

    assert_values(ask, "alex", {NIGHT["day"]: {"total_h": 7, "sleep_score": 66, "readiness_score": 71, "steps": 5000}})
    assert "Kept 1 row of dailysleep.csv without some cells (line 2: contributors could not be read)." in report
    assert "Skipped 1 row of dailyreadiness.csv (line 3: bad score)." in report
    assert "contributors could not be read" in notes(ask.call("get_metrics", metrics=["sleep_score"], **DAY))

    (tmp_path / "mended.csv").write_text(table(score | {"contributors": {"timing": 91}}))
    import_file(alex, tmp_path / "mended.csv")
    assert "could not be read" not in notes(ask.call("get_metrics", metrics=["sleep_score"], **DAY))


def test_what_is_not_ouras_is_refused_by_name(transactional_db, tmp_path):
    alex = add_athlete("alex")
    before = whole_database()

    for name, text, cause in (
        ("watch.csv", "Date,Sleep Score,Steps\n2024-05-07,80,5000\n", "another device's"),
        ("trends.csv", "Date,Sleep Score,Readiness Score,Average HRV\n2024-05-07,80,70,50\n", "another device's"),
        ("strap.csv", "timestamp,bpm\n2024-05-07T10:00:00Z,150\n", "another device's"),
        ("shopping.csv", "item,price\nmilk,2\n", "not a file that can be imported"),
        ("other.json", '{"sleep": [{"dateOfSleep": "2024-05-07"}]}', "not a file that can be imported"),
        ("cut.json", '{"sleep": [{"summary_date": "2021', "damaged or cut off"),
        ("untyped.csv", table(NIGHT | {"score": 66, "contributors_timing": 91}).replace("type", "x"), "no header"),
        ("bare.csv", "day,spo2_percentage\n", "no rows"),
        ("code.csv", "day,spo2_percentage\n2024-05-07,{'average': print(1)}\n", "bad spo2_percentage"),
        ("broken.zip", "PK\x03\x04", "damaged"),
    ):
        (tmp_path / name).write_text(text)
        with pytest.raises(UserError, match=f"{name}.*{cause}"):
            import_file(alex, tmp_path / name)
    assert whole_database() == before
