"""A synthetic athlete's life as WHOOP's export would have it."""

import csv
import io
import math
import zipfile
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from itertools import zip_longest
from typing import Any

from wearables.basics.days import DAY
from wearables.simulator.intervals import synthetic as training
from wearables.simulator.life import Day, Life
from wearables.simulator.oura import synthetic as ring

Row = dict[str, Any]
_CYCLE = "Cycle start time,Cycle end time,Cycle timezone"
_SLEEP = (
    "Sleep onset,Wake onset,Sleep performance %,Respiratory rate (rpm),Asleep duration (min),In bed duration (min),"
    "Light sleep duration (min),Deep (SWS) duration (min),REM duration (min),Awake duration (min),Sleep need (min),"
    "Sleep debt (min),Sleep efficiency %,Sleep consistency %"
)
_EFFORT = "Energy burned (cal),Max HR (bpm),Average HR (bpm)"
CYCLES, SLEEPS, WORKOUTS, JOURNAL = "physiological_cycles.csv", "sleeps.csv", "workouts.csv", "journal_entries.csv"
HEADERS = {
    CYCLES: f"{_CYCLE},Recovery score %,Resting heart rate (bpm),Heart rate variability (ms),Skin temp (celsius),"
    f"Blood oxygen %,Day Strain,{_EFFORT},{_SLEEP}",
    SLEEPS: f"{_CYCLE},{_SLEEP},Nap",
    WORKOUTS: f"{_CYCLE},Workout start time,Workout end time,Duration (min),Activity name,Activity Strain,{_EFFORT},"
    "HR Zone 1 %,HR Zone 2 %,HR Zone 3 %,HR Zone 4 %,HR Zone 5 %,GPS enabled,Distance (meters),"
    "Altitude gain (meters),Altitude change (meters)",
    JOURNAL: f"{_CYCLE},Question text,Answered yes,Notes",
}
ACTIVITIES = {"Ride": "Cycling", "Run": "Running", "Swim": "Swimming", "WeightTraining": "Weightlifting"}
USUAL_SKIN_C, SLEEP_NEED_MIN = 33.6, 480


def zipped(life: Life) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files(life).items():
            archive.writestr(name, text)
    return content.getvalue()


def files(life: Life) -> dict[str, str]:
    rows: dict[str, list[Row]] = {name: [] for name in HEADERS}
    # The ring's and the training log's records, so that every source tells of the same nights and workouts.
    sleeps = [each for each in ring.account(life).records["sleep"] if each["type"] != "rest"]
    nights = {each["day"]: each for each in sleeps if each["type"] == "long_sleep"}
    naps = {each["day"]: each for each in sleeps if each["type"] != "long_sleep"}
    activities = {each["start_date_local"][:10]: each for each in training.account(life, 0).activities}
    starts = [
        day.night.in_bed_at if day.night else life.at(day.day, 0, life.zone_on(day.day - DAY)) for day in life.days
    ]
    for before, day, start, end in zip_longest([None, *life.days[:-1]], life.days, starts, starts[1:]):
        cycle, today = {"Cycle start time": start, "Cycle end time": end}, str(day.day)
        night = _sleep(nights[today]) if day.night else {}
        rows[CYCLES].append(cycle | night | _recovery(life, day) | (_strain(day) if end else {}))
        rows[SLEEPS] += [cycle | night | {"Nap": False}] if night else []
        rows[SLEEPS] += [cycle | _sleep(naps[today]) | {"Nap": True}] if today in naps else []
        rows[WORKOUTS] += [cycle | _workout(activities[today])] if today in activities else []
        if night and before:
            answers = {"Have any alcoholic drinks?": before.drank}
            answers["Feeling sick or ill?"] = (life.today - before.day).days < life.person.ill_nights
            if before.cycle_day:
                answers["Menstruating?"] = before.cycle_day <= 5
            rows[JOURNAL] += [cycle | {"Question text": text, "Answered yes": yes} for text, yes in answers.items()]
    return {name: table(name, reversed(each)) for name, each in rows.items()}


def table(name: str, rows: Iterable[Row]) -> str:
    """All of a row's times are written by the clock of its cycle's start."""
    text = io.StringIO()
    writer = csv.DictWriter(text, HEADERS[name].split(","), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        zone = timezone(row["Cycle start time"].utcoffset())
        cells = {heading: _cell(value, zone) for heading, value in row.items()}
        writer.writerow({"Cycle timezone": "UTCZ" if str(zone) == "UTC" else str(zone)} | cells)
    return text.getvalue()


def _cell(value: Any, zone: timezone) -> Any:
    if isinstance(value, datetime):
        return f"{value.astimezone(zone):%Y-%m-%d %H:%M:%S}"
    return str(value).lower() if isinstance(value, bool) else value


def _sleep(record: Row) -> Row:
    asleep, in_bed, deep, rem = (
        round(record[name] / 60)
        for name in ("total_sleep_duration", "time_in_bed", "deep_sleep_duration", "rem_sleep_duration")
    )
    return {
        "Sleep onset": datetime.fromisoformat(record["bedtime_start"]),
        "Wake onset": datetime.fromisoformat(record["bedtime_end"]),
        "Sleep performance %": min(100, round(100 * asleep / SLEEP_NEED_MIN)),
        "Respiratory rate (rpm)": round(record["average_breath"], 1),
        **{"Asleep duration (min)": asleep, "In bed duration (min)": in_bed, "Awake duration (min)": in_bed - asleep},
        **{"Light sleep duration (min)": asleep - deep - rem, "Deep (SWS) duration (min)": deep},
        **{"REM duration (min)": rem, "Sleep need (min)": SLEEP_NEED_MIN, "Sleep efficiency %": record["efficiency"]},
    }


def _recovery(life: Life, day: Day) -> Row:
    if (night := day.night) is None:
        return {}
    return {
        "Recovery score %": min(99, max(1, round(64 + 110 * math.log(night.hrv / life.person.hrv)))),
        "Resting heart rate (bpm)": night.lowest_hr + 3,
        "Heart rate variability (ms)": night.hrv,
        "Skin temp (celsius)": f"{USUAL_SKIN_C + night.temperature:.2f}",
        "Blood oxygen %": f"{life.chance(f'oxygen of {day.day}').gauss(96.5, 0.5):.2f}",
    }


def _strain_of(load: float) -> float:
    return round(21 * (1 - math.exp(-load / 90)), 1)


def _strain(day: Day) -> Row:
    load = day.done.load if day.done else 0
    return {"Day Strain": _strain_of(load + 25), "Energy burned (cal)": 2000 + 8 * load}


def _workout(activity: Row) -> Row:
    start, load = datetime.fromisoformat(activity["start_date"]), activity["icu_training_load"]
    return {
        **{"Workout start time": start, "Workout end time": start + timedelta(seconds=activity["elapsed_time"])},
        **{"Duration (min)": activity["elapsed_time"] // 60, "Activity name": ACTIVITIES[activity["type"]]},
        **{"Activity Strain": _strain_of(load), "Energy burned (cal)": 8.0 * load},
        **{"Max HR (bpm)": round(activity["max_heartrate"]), "Average HR (bpm)": activity["average_heartrate"]},
        **{"GPS enabled": bool(activity["distance"]), "Distance (meters)": activity["distance"]},
        "Altitude gain (meters)": activity["total_elevation_gain"],
    }
