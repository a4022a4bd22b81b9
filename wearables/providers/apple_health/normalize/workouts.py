"""A workout's element as a session, to which its samples and its route are joined by time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from wearables.analysis.streams import PAUSE_S
from wearables.basics.zones import zone_names
from wearables.providers.apple_health.normalize import kinds
from wearables.providers.apple_health.normalize.samples import START, VALUE, Samples
from wearables.recordings.normalize.recorded import MOST_POINTS, Point, Recorded, Session, Totals
from wearables.recordings.normalize.sports import sport_named
from wearables.recordings.normalize.track import usual_step

LONGEST_S = 30 * 86_400
LEGS = {"DistanceSwimming": "Swim", "DistanceCycling": "Ride", "DistanceWalkingRunning": "Run"}
OPEN_WATER = "2"


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    children: list["Element"] = field(default_factory=list)

    def each(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]


@dataclass
class Workout:
    writer: int
    start: float
    end: float
    recorded: Recorded
    session: Session
    routes: list[str]
    """The names of their files."""


def workouts_in(element: Element, writer: int) -> list[Workout]:
    """A triathlon gives one for each leg. Raises ValueError or KeyError for a date that cannot be read."""
    metadata = {each.attributes.get("key"): each.attributes.get("value", "") for each in element.each("MetadataEntry")}
    name = element.attributes.get("workoutActivityType", "").removeprefix("HKWorkoutActivityType")
    paths = [file.attributes.get("path", "") for route in element.each("WorkoutRoute") for file in route.children]
    routes = [path.rpartition("/")[2] for path in paths if path]
    legs = element.each("WorkoutActivity") if name == "SwimBikeRun" else []
    found = []
    for part in legs or [element]:
        start, end = (kinds.moment_of(part.attributes[key]).timestamp() for key in ("startDate", "endDate"))
        if not 0 <= end - start <= LONGEST_S:
            raise ValueError
        statistics = {
            each.attributes.get("type", "").removeprefix(kinds.QUANTITY): each.attributes
            for each in part.each("WorkoutStatistics")
        }
        sport = next((LEGS[key] for key in LEGS if key in statistics), "Transition") if legs else sport_named(name)
        if sport == "Swim" and metadata.get("HKSwimmingLocationType") == OPEN_WATER:
            sport = "OpenWaterSwim"
        totals = _totals(part.attributes, statistics, start, end)
        if not legs:
            height, _, unit = metadata.get("HKElevationAscended", "").partition(" ")
            totals.climb_m = kinds.amount(height, unit, kinds.METRES)
        events = [each.attributes for each in element.each("WorkoutEvent")]
        session = Session(
            sport, totals, laps=_laps(events, start, end), is_indoor=metadata.get("HKIndoorWorkout") == "1"
        )
        offset_s = _offset_s(start, metadata.get("HKTimeZone", ""))
        recorded = Recorded("apple_health", offset_s=offset_s, pauses=list(_pauses(events, end)))
        found.append(Workout(writer, start, end, recorded, session, routes))
    return found


def _offset_s(second: float, zone: str) -> int | None:
    offset = datetime.fromtimestamp(second, ZoneInfo(zone)).utcoffset() if zone in zone_names() else None
    return None if offset is None else int(offset.total_seconds())


def _totals(given: dict[str, str], statistics: dict[str, dict[str, str]], start: float, end: float) -> Totals:
    """Until iOS 16 the totals were the workout's attributes."""

    def figure(kind: str, which: str, units: kinds.Units) -> float | None:
        return kinds.amount(statistics.get(kind, {}).get(which), statistics.get(kind, {}).get("unit"), units)

    def attribute(name: str, units: kinds.Units) -> float | None:
        return kinds.amount(given.get(name), given.get(f"{name}Unit"), units)

    distances = [figure(kind, "sum", kinds.METRES) or 0 for kind in statistics if kind.startswith("Distance")]
    return Totals(
        start=start,
        elapsed_s=end - start,
        timer_s=attribute("duration", kinds.SECONDS) or end - start,
        distance_m=attribute("totalDistance", kinds.METRES) or max(distances, default=0) or None,
        kcal=attribute("totalEnergyBurned", kinds.KCAL) or figure("ActiveEnergyBurned", "sum", kinds.KCAL),
        avg_hr=figure("HeartRate", "average", kinds.A_MINUTE),
        max_hr=figure("HeartRate", "maximum", kinds.A_MINUTE),
        avg_watts=figure("CyclingPower", "average", {"W": (1, 0)}),
    )


def _timed(events: list[dict[str, str]], *endings: str) -> list[tuple[float, dict[str, str]]]:
    chosen = [event for event in events if event.get("type", "").endswith(endings)]
    return sorted(((kinds.moment_of(event["date"]).timestamp(), event) for event in chosen), key=lambda each: each[0])


def _pauses(events: list[dict[str, str]], end: float) -> Iterator[tuple[float, float]]:
    since = None
    for second, event in _timed(events, "TypePause", "TypeResume", "MotionPaused", "MotionResumed"):
        if "Pause" in event["type"]:
            since = since or second
        elif since:
            yield since, second
            since = None
    if since and since < end:
        yield since, end + 1


def _laps(events: list[dict[str, str]], start: float, end: float) -> list[Totals]:
    return [
        Totals(second, timer_s=seconds)
        for second, event in _timed(events, "TypeLap")
        if start <= second < end
        and (seconds := kinds.amount(event.get("duration"), event.get("durationUnit"), kinds.SECONDS))
    ]


def with_points(workout: Workout, streams: dict[str, Samples], route: list[Point]) -> Session:
    """The Watch takes a position each second and the pulse every few, so a reading stands until the next."""
    by_second = {int(point["time"]): point for point in route}
    for samples in streams.values():
        by_second |= {at: {"time": at} for at in samples[:, START].astype(int).tolist() if at not in by_second}
    times = np.array(sorted(by_second)[:MOST_POINTS])
    points = [by_second[at] for at in times.tolist()]
    for name, samples in streams.items():
        latest = np.searchsorted(samples[:, START], times, "right") - 1
        is_held = (latest >= 0) & (times - samples[latest, START] <= max(PAUSE_S, 2 * usual_step(samples[:, START])))
        for place, value in zip(
            np.flatnonzero(is_held).tolist(), samples[latest[is_held], VALUE].tolist(), strict=True
        ):
            points[place][name] = value
    return replace(workout.session, points=points)
