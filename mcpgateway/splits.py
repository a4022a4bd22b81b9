"""Kilometre and mile splits, as a result shows them."""

from collections.abc import Iterator
from dataclasses import dataclass

from mcpgateway import results
from mcpgateway.registry import Result
from mcpgateway.results import rounded, scaled
from wearables.access import Authorised
from wearables.analysis import streams
from wearables.analysis.pace import UNITS, PaceUnit, clock
from wearables.analysis.splits import Course, Split
from wearables.analysis.sports import is_on_foot
from wearables.basics.errors import UserError
from wearables.models import Activity, Connection
from wearables.providers.activities import Recording, named
from wearables.queries import activity_figures, one_activity

LENGTHS = {"km": PaceUnit(*UNITS["MINS_KM"]), "mile": PaceUnit(*UNITS["MINS_MILE"])}
LONGEST_M = 5_000_000
SHORTEST_PACED_M = 20
DISTANCE_TOLERANCE = 0.02


@dataclass(frozen=True)
class Reader:
    recording: Recording
    weights: list[float]
    sport: str
    unit: PaceUnit | None

    def is_sound(self, split: Split) -> bool:
        return not any(self.recording.bad_pace[split.samples])

    def timing(self, split: Split) -> Result:
        speed = split.speed_mps if self.is_sound(split) and split.metres >= SHORTEST_PACED_M else None
        return {
            "distance_m": rounded(split.metres),
            "duration": clock(split.seconds) if self.is_sound(split) else None,
            "paused_s": rounded(split.paused_s) or None,
            "pace": self.unit.of(speed) if self.unit else None,
            "speed_kmh": None if self.unit else scaled(speed, 1 / 3.6),
        }

    def _summary(self, name: str, split: Split) -> streams.Summary | None:
        """None where most of the split lacks it."""
        samples = self.recording.streams.get(name, [])[split.samples]
        found = streams.summarise(samples, self.weights[split.samples])
        return found if found and found.missing <= len(samples) / 2 else None

    def measures(self, split: Split) -> Result:
        watts, pulse, cadence = (self._summary(name, split) for name in ("watts", "heartrate", "cadence"))
        # Through the next split's first sample, so that the changes add up.
        altitude = self.recording.streams.get("altitude", [])[split.samples.start : split.samples.stop + 1]
        heights = [sample[0] for sample in altitude if sample and "Swim" not in self.sport]
        return {
            "avg_watts": rounded(watts.mean) if watts else None,
            "avg_bpm": rounded(pulse.mean) if pulse else None,
            "max_bpm": rounded(pulse.high) if pulse else None,
            **activity_figures.cadence(self.sport, cadence.mean if cadence else None),
            "altitude_change_m": rounded(heights[-1] - heights[0]) if heights else None,
        }


def described(
    who: Authorised, connection: Connection, activity: Activity, length: str
) -> tuple[Result, list[Result], list[str]]:
    """Figures for the whole, a record for each split, and notes."""
    if bad := {"pace", "time"} & set(activity.ignored):
        raise UserError(
            f"The athlete marked this activity's {named(bad)} as bad, so it has no splits: "
            "pass split=detected for what remains."
        )
    recording = one_activity.recording(who, connection, activity)
    course = _course(recording)
    unit = LENGTHS[length] if is_on_foot(activity.sport) else one_activity.pace_units(who).of(activity.sport)
    reader = Reader(recording, streams.weights(recording.times), activity.sport, unit)
    metres = LENGTHS[length].metres
    splits = dict(enumerate(course.every(metres), 1))
    whole = {n: split for n, split in splits.items() if split.metres > metres - 1}
    records = [
        {"n": n, "start_s": rounded(split.start_s)}
        | reader.timing(split)
        | reader.measures(split)
        | {"partial": None if n in whole else True}
        for n, split in splits.items()
    ]
    half = course.length / 2
    parts = {"total": (0.0, course.length), "first_half": (0.0, half), "second_half": (half, course.length)}
    summary = {name: results.compact(reader.timing(course.between(*ends))) for name, ends in parts.items()}
    ranked = sorted((n for n in whole if reader.is_sound(whole[n])), key=lambda n: whole[n].seconds)
    if len(ranked) > 1:
        for name, n in (("fastest", ranked[0]), ("slowest", ranked[-1])):
            summary[name] = {"n": n, "duration": clock(whole[n].seconds)}
    return summary, records, [*recording.notes, *_notes(activity, recording, course, records, length)]


def _course(recording: Recording) -> Course:
    distances = recording.streams.get("distance")
    course = Course.of(recording.times, [sample[0] if sample else None for sample in distances]) if distances else None
    if course is None or course.length > LONGEST_M:
        raise UserError(
            "This activity recorded no usable distance over time, as indoors or when entered by hand, so it has no "
            "splits: use get_activity for its totals, or pass split=detected."
        )
    return course


def _notes(
    activity: Activity, recording: Recording, course: Course, records: list[Result], length: str
) -> Iterator[str]:
    yield "Splits are worked out from the recorded distance, and can differ from the watch's by a few seconds."
    if any(record["paused_s"] for record in records):
        yield "Duration and pace leave out pauses in the recording (paused_s), but not stops with the timer running."
    if records[-1]["partial"]:
        yield f"The last split is only {records[-1]['distance_m']} m, not a whole {length}."
    if any(recording.bad_pace):
        yield "Splits that overlap the bad pace have no time, and later ones may begin at the wrong place."
    if "Swim" in activity.sport:
        yield "A swim's splits include rests with the timer running: pass split=detected for its sets."
    if activity.distance_m and abs(course.length / activity.distance_m - 1) > DISTANCE_TOLERANCE:
        yield (
            f"The recording covers {course.length / 1000:.2f} km, but the activity's distance is "
            f"{activity.distance_m / 1000:.2f} km. If that is right, these splits are not."
        )
