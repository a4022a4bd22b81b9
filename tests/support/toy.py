"""A source in one file: a watch that writes its nights, workouts and tags as JSON."""

import json
from dataclasses import replace
from datetime import date, datetime

from wearables.basics.days import Span
from wearables.providers.activities import Recording
from wearables.providers.base import Collection, Files, Provider, Terms
from wearables.providers.records import ActivityRow, Day, Shape, TagRow, reader

METRICS = ("total_h", "avg_hrv", "lowest_hr")


class Entry(Shape):
    id: str
    day: Day


def nights(payloads, zone):
    return {date.fromisoformat(each["day"]): {key: each.get(key) for key in METRICS} for each in payloads}


def workout(payload):
    start, seconds = datetime.fromisoformat(payload["start"]), payload["minutes"] * 60
    figures = {"elapsed_s": seconds, "distance_m": seconds * 4, "climb_m": 10, "load": payload["minutes"]}
    return ActivityRow(payload["id"], start.date(), f"{start:%Y-%m-%dT%H:%M:%S}", start, payload["sport"], **figures)


def tag(payload):
    day = date.fromisoformat(payload["day"])
    return TagRow("tag", payload["name"], "", day, day, "", "")


def read(members, intake):
    for member in members:
        with member.open() as stream:
            content = json.load(stream)
        tally = intake.report.tally(member.name)
        for name, payloads in content.items():
            layer = intake.staging.layer("toy", name)
            held = {p["id"]: {f"{k} {p['id']}": p.pop(k) for k in ("streams", "laps") if k in p} for p in payloads}
            for record in TOY.collections[name].read(payloads).records:
                intake.staging.add(layer, replace(record, details=held[record.remote_id]))
                tally.count(record.day)
            days = [date.fromisoformat(each["day"]) for each in payloads]
            layer.spans.append(Span(min(days), max(days)))


def recording(connection, activity):
    columns = connection.details.get(key=f"streams {activity.remote_id}").content
    times = columns.pop("time")
    samples = {name: [(value,) for value in values] for name, values in columns.items()}
    return Recording(times, samples, [], [False] * len(times))


TOY = Provider(
    "toy",
    "Toy",
    {
        "nights": Collection("nights", "night", reader(Entry), METRICS, nights, role="nights"),
        "workouts": Collection("workouts", "workout", reader(Entry), row=workout, role="activities"),
        "tags": Collection("tags", "tag", reader(Entry), row=tag, role="tags", rank=60),
    },
    files=Files("a Toy's file", lambda members: [each for each in members if each.name.endswith(".toy")], read),
    streams=recording,
)
TOY_WITH_TERMS = replace(TOY, terms=Terms("Toy's makers frown on assistants", "https://toy.invalid/terms"))
