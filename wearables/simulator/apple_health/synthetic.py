"""A synthetic athlete's life as an Apple Watch and an iPhone would record it."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from wearables.basics.days import DAY
from wearables.simulator.apple_health import export
from wearables.simulator.apple_health.export import PHONE, Export, Writer
from wearables.simulator.intervals import synthetic as training
from wearables.simulator.life import Life
from wearables.simulator.oura import overnight
from wearables.simulator.oura import synthetic as ring
from wearables.simulator.oura.account import Record

STATES = {
    overnight.DEEP: "AsleepDeep",
    overnight.LIGHT: "AsleepCore",
    overnight.REM: "AsleepREM",
    overnight.AWAKE: "Awake",
}
SPORTS = {"Ride": "Cycling", "Run": "Running", "Swim": "Swimming", "WeightTraining": "TraditionalStrengthTraining"}
DISTANCES = {"Ride": "DistanceCycling", "Run": "DistanceWalkingRunning", "Swim": "DistanceSwimming"}
SCALES = Writer("Synthetic Scales")
WRIST_C, METRES_A_DEGREE = 35.2, 111_195


def write_export(path: Path, life: Life, step_s: int = 5) -> Path:
    """The nights that the ring would report, and the sessions that Intervals.icu would, with a sample each `step_s`."""
    made, routes = Export(datetime.combine(life.today, time(12), life.zone)), dict[str, str]()
    return made.write(path, [*_nights(made, life), *_workouts(made, life, step_s, routes)], routes.items())


def _nights(made: Export, life: Life) -> Iterator[str]:
    records = ring.account(life).records
    days = {day.day: day for day in life.days}
    oxygen = {each["day"]: each["spo2_percentage"]["average"] for each in records["daily_spo2"]}
    for sleep in records["sleep"]:
        day, start = date.fromisoformat(sleep["day"]), datetime.fromisoformat(sleep["bedtime_start"])
        if sleep["type"] == "sleep":
            yield made.sleep("AsleepUnspecified", start, sleep["total_sleep_duration"], zone=life.zone_on(day).key)
        elif sleep["type"] == "long_sleep" and (night := days[day].night):
            yield from _night(made, sleep, life.zone_on(day - DAY).key)
            celsius = round(WRIST_C + night.temperature, 2)
            yield made.quantity("AppleSleepingWristTemperature", "degC", celsius, start, sleep["time_in_bed"])
            yield made.quantity(
                "OxygenSaturation", "%", round(oxygen[sleep["day"]] / 100, 5), start + timedelta(hours=3)
            )
            yield made.quantity(
                "RestingHeartRate", "count/min", night.lowest_hr + 5, life.at(day, 0, life.zone), 40_000
            )
            yield made.quantity("HeartRateVariabilitySDNN", "ms", round(0.7 * night.hrv), life.at(day, 11.5), 60)
    for each in records["daily_activity"]:
        yield from _day(made, life, each)
    for each in records["vO2_max"]:
        yield made.quantity(
            "VO2Max", "mL/min·kg", each["vo2_max"], life.at(date.fromisoformat(each["day"]), 11, life.zone)
        )
    for day in (day for day in days if day.weekday() == 0):
        kg = round(life.chance(f"weight on {day}").gauss(68, 0.4), 1)
        yield made.quantity("BodyMass", "kg", kg, life.at(day, 8, life.zone), by=SCALES)


def _night(made: Export, sleep: Record, zone: str) -> Iterator[str]:
    start = at = datetime.fromisoformat(sleep["bedtime_start"])
    yield made.sleep("InBed", start - timedelta(minutes=20), sleep["time_in_bed"] + 1800, PHONE, zone)
    asleep = []
    for digit, run in groupby(sleep["sleep_phase_30_sec"]):
        seconds = overnight.EPOCH_S * len(list(run))
        yield made.sleep(STATES[digit], at, seconds, zone=zone)
        asleep += [at, at + timedelta(seconds=seconds)] * (digit != overnight.AWAKE)
        at += timedelta(seconds=seconds)
    pulses = sleep["heart_rate"]["items"]
    for number, bpm in enumerate(pulses):
        yield made.quantity("HeartRate", "count/min", bpm, asleep[0] + (asleep[-1] - asleep[0]) * number // len(pulses))
    for hours, swing in ((1, -0.1), (2.5, 0), (4, 0.1)):
        at = start + timedelta(hours=hours)
        yield made.quantity("HeartRateVariabilitySDNN", "ms", round(sleep["average_hrv"] * (1 + swing), 1), at, 60)
        yield made.quantity("RespiratoryRate", "count/min", sleep["average_breath"] + 5 * swing, at)


def _day(made: Export, life: Life, activity: Record) -> Iterator[str]:
    day = date.fromisoformat(activity["day"])
    start, seconds = life.at(day, 8, life.zone), 3600 * (3 if day == life.today else 12)
    yield made.quantity("StepCount", "count", activity["steps"], start, seconds)
    yield made.quantity("StepCount", "count", activity["steps"] * 2 // 3, start, seconds, PHONE)
    yield made.quantity("ActiveEnergyBurned", "kcal", activity["active_calories"], start, seconds)
    basal = activity["total_calories"] - activity["active_calories"]
    yield made.quantity("BasalEnergyBurned", "kcal", basal // 2 if day == life.today else basal, start, seconds)


def _workouts(made: Export, life: Life, step_s: int, routes: dict[str, str]) -> Iterator[str]:
    account = training.account(life, 0)
    for activity in account.activities:
        sport, start = activity["type"], datetime.fromisoformat(activity["start_date"]).astimezone(UTC)
        made_streams: Any = account.streams[activity["id"]]
        streams = {stream["type"]: stream["data"] for stream in made_streams()}
        moments = {second: start + timedelta(seconds=second) for second in range(0, activity["moving_time"], step_s)}
        for second, at in moments.items():
            if bpm := streams["heartrate"][second]:
                yield made.quantity("HeartRate", "count/min", bpm, at)
            if sport == "Ride" and "watts" in streams:
                yield made.quantity("CyclingPower", "W", streams["watts"][second], at)
        climb = activity["total_elevation_gain"]
        zone = life.zone_on(start.astimezone(life.zone).date()).key
        children = [export.metadata(HKTimeZone=zone, HKElevationAscended=f"{100 * climb:.0f} cm" if climb else "")]
        if activity["distance"]:
            children.append(export.statistic(DISTANCES[sport], "km", sum=activity["distance"] / 1000))
        if "latlng" in streams:
            children.append(export.route_reference(name := f"route_{start:%Y-%m-%d_%H.%M}.gpx"))
            metres, heights, speeds = (streams[key] for key in ("distance", "altitude", "velocity_smooth"))
            # Due north, in the middle of the Atlantic.
            routes[name] = export.route(
                (at, 10 + metres[n] / METRES_A_DEGREE, -30, heights[n], speeds[n]) for n, at in moments.items()
            )
        yield made.workout(SPORTS[sport], start, activity["moving_time"], *children)
