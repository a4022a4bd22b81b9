"""A synthetic athlete's life as their Garmin watch would report it."""

import math
from datetime import datetime
from functools import partial
from uuid import NAMESPACE_OID, uuid5

from wearables.simulator.files import fit
from wearables.simulator.files.synthetic import SETTINGS, file_of
from wearables.simulator.garmin import records
from wearables.simulator.garmin.account import Account, Record
from wearables.simulator.intervals import synthetic as training
from wearables.simulator.intervals.account import Account as Training
from wearables.simulator.life import Life
from wearables.simulator.oura import synthetic as ring

TYPES = {"Ride": "road_biking", "Run": "running", "Swim": "lap_swimming", "WeightTraining": "strength_training"}


def account(life: Life, step_s: int = 5) -> Account:
    """With the nights that the ring has of this life, and the sessions that Intervals.icu has."""
    name = life.person.name
    result = Account(str(uuid5(NAMESPACE_OID, name)), f"GCDC_sim-key-{name}", life.person.zone)
    result.zones = [records.zones(SETTINGS["threshold_hr"], SETTINGS["max_hr"])]
    _add_days(result, life)
    sessions = training.account(life, 0)
    for activity in sessions.activities:
        _add_activity(result, life, sessions, activity, step_s)
    weighed = (day.day for day in life.days if day.day.weekday() == 0)
    result.weight = [records.weight(day, sessions.wellness[str(day)]["weight"]) for day in weighed]
    return result


def _add_days(result: Account, life: Life) -> None:
    worn = ring.account(life).records
    nights = {each["day"]: each for each in worn["sleep"] if each["type"] == "long_sleep"}
    naps = {each["day"]: each["total_sleep_duration"] for each in worn["sleep"] if each["type"] == "sleep"}
    steps = {each["day"]: each["steps"] for each in worn["daily_activity"]}
    scores = {each["day"]: each["score"] for each in worn["daily_sleep"]}
    oxygen = {each["day"]: each["spo2_percentage"]["average"] for each in worn["daily_spo2"]}
    for day in life.days:
        key, night = str(day.day), day.night
        if night is None:
            result.days.append(records.placeholder(day.day))
            result.hrv.append(records.hrv(day.day, None))
            continue
        same, recovery = nights[key], math.log(night.hrv / life.person.hrv)
        vitals = {
            **{"avgHeartRate": same["average_heart_rate"], "averageRespirationValue": night.breath},
            **{"averageSpO2Value": round(oxygen[key]), "napTimeSeconds": naps.get(key, 0)},
            "sleepScores": {"overall": {"value": scores[key]}},
        }
        start = night.in_bed_at
        result.sleep.append(records.sleep(day.day, start, night.asleep_s, awake_s=same["awake_time"], **vitals))
        result.hrv.append(records.hrv(day.day, night.hrv))
        result.curves[key] = partial(records.readings, start, same["hrv"]["items"])
        levels = {
            "stress": {"avgLevel": round(min(90, max(5, 28 - 40 * recovery)))},
            "bodyBattery": {
                "minValue": 15 if day.done else 30,
                "maxValue": round(min(100, max(35, 80 + 60 * recovery))),
            },
        }
        hours = 24 if day.day < life.today else 9
        result.days.append(records.summary(day.day, steps[key], night.lowest_hr + 2, hours=hours, **levels))


def _add_activity(result: Account, life: Life, sessions: Training, activity: Record, step_s: int) -> None:
    start = datetime.fromisoformat(activity["start_date"]).astimezone(life.zone)
    start = start.astimezone(life.zone_on(start.date()))
    activity_id = 20_000_000_000 + int(f"{start:%y%m%d}")
    fields = {
        **{"activityName": activity["name"], "distance": activity["distance"]},
        **{"elevationGain": activity["total_elevation_gain"], "averageHR": activity.get("average_heartrate")},
        "eventType": {"typeKey": "race" if activity["race"] else "uncategorized"},
    }
    result.activities.append(
        records.activity(activity_id, start, TYPES[activity["type"]], activity["moving_time"], **fields)
    )
    result.files[activity_id] = lambda: fit.encoded(file_of(life, sessions, activity, step_s)[1])
