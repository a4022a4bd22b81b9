"""An export's workouts as records. One that is stored already is not worked out again."""

import hashlib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from wearables.analysis.sports import family
from wearables.basics.text import counted
from wearables.providers.apple_health.names import SOURCE, WORKOUTS
from wearables.providers.apple_health.normalize import routes
from wearables.providers.apple_health.normalize.kinds import PULSE
from wearables.providers.apple_health.normalize.samples import ZONE, Samples
from wearables.providers.apple_health.normalize.workouts import Workout, with_points
from wearables.providers.apple_health.normalize.writers import MAKERS
from wearables.providers.apple_health.readers.filing import of_guest
from wearables.providers.apple_health.readers.parsing import Parsed
from wearables.providers.records import Record
from wearables.recordings import shapes
from wearables.recordings.normalize import activities
from wearables.recordings.normalize.recorded import Point
from wearables.transfer.archive import MB, Member
from wearables.transfer.staging import Intake

LARGEST_ROUTE = 48 * MB
# Of two accounts of one outing, the Watch's counts, unless it has much less of it.
WORTH_OF_A_GUEST = 0.5
# The Watch takes the pulse this often only in a workout.
WORKOUT_PULSE_S = 30


@dataclass
class Outings:
    parsed: Parsed
    intake: Intake
    route_files: list[Member]
    is_older: bool
    _lacking: int = 0
    _unusable: int = 0
    _routes: dict[str, Member] = field(default_factory=dict)

    def records(self) -> Iterator[Record]:
        self._routes = {_file_key(each.whole_name): each for each in self.route_files}
        # Of two with one id, that with a route stays.
        workouts = {self._id(each): each for each in sorted(self.parsed.workouts, key=lambda each: len(each.routes))}
        for number, (remote_id, workout) in enumerate(workouts.items()):
            self.intake.progress(f"Reading {counted(len(workouts), 'workout')}", number / len(workouts))
            if record := self._record(remote_id, workout):
                yield record

    @property
    def notes(self) -> list[str]:
        reasons = {
            "its file was not given. The whole ZIP has it": self._lacking,
            "its file is damaged, or is of another time": self._unusable,
        }
        return [f"Kept {counted(count, 'workout')} without a route: {why}." for why, count in reasons.items() if count]

    def _id(self, workout: Workout) -> str:
        guest = self.parsed.writers.guest(workout.writer)
        return (
            "a"
            + hashlib.blake2b(f"{workout.start} {workout.session.sport} {guest}".encode(), digest_size=6).hexdigest()
        )

    def _record(self, remote_id: str, workout: Workout) -> Record | None:
        guest = self.parsed.writers.guest(workout.writer)
        files = [self._routes[key] for key in map(_file_key, workout.routes) if key in self._routes]
        streams, lacks_route = self._streams(workout, guest), len(files) < len(workout.routes)
        described = shapes.READER, workout.recorded, workout.session, [each.size for each in files], list(streams)
        content = repr(described).encode() + b"".join(each[:, :ZONE].tobytes() for each in streams.values())
        made_of = hashlib.blake2b(content, digest_size=8).hexdigest()
        stored = self.intake.stored(SOURCE, WORKOUTS, remote_id)
        had_route = bool(stored and stored.payload.get("has_route"))
        if stored and (
            stored.payload.get("made_of") == made_of
            or (lacks_route and had_route)
            or (self.is_older and (had_route or not files))
        ):
            return stored
        route = [point for file in files for point in _points(file) if workout.start <= point["time"] <= workout.end]
        self._lacking += lacks_route
        self._unusable += bool(files and not route)
        with np.errstate(all="ignore"):
            session = with_points(workout, streams, route)
            record = activities.record_of(replace(workout.recorded, device=guest), session, remote_id)
        if record:
            record.payload.update(made_of=made_of, has_route=bool(route))
            record.payload["measures"]["worth"] *= WORTH_OF_A_GUEST if guest else 1
        return record

    def _streams(self, workout: Workout, guest: str) -> dict[str, Samples]:
        names = [PULSE.name, *(("watts", "cadence") if family(workout.session.sport) == "ride" else ())]
        found = {name: of_guest(self.parsed, name, guest, workout.start, workout.end) for name in names}
        if guest and guest not in MAKERS and not len(found[PULSE.name]):
            # An app that runs on the Watch leaves the pulse to it.
            pulse = of_guest(self.parsed, PULSE.name, "", workout.start, workout.end)
            if len(pulse) * WORKOUT_PULSE_S >= (workout.session.totals.timer_s or 0):
                found[PULSE.name] = pulse
        return {name: samples for name, samples in found.items() if len(samples)}


def _file_key(name: str) -> str:
    """A Mac may store a name in another Unicode form."""
    return unicodedata.normalize("NFKC", name).casefold()


def _points(file: Member) -> list[Point]:
    if file.size > LARGEST_ROUTE:
        return []
    with file.open() as stream:
        return routes.points_in(stream.read())
