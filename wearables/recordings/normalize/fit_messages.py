"""A FIT file's messages, up to any damage."""

import io
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import fitdecode

from wearables.recordings.normalize.recorded import MOST_POINTS, Point, Unusable, add_point

DEGREES = 180 / 2**31
KEPT = {"file_id", "session", "lap", "length", "event", "activity", "sport", "zones_target", "user_profile"}
STREAMS = {
    **{"timestamp": "time", "power": "watts", "heart_rate": "heartrate", "cadence": "cadence", "distance": "distance"},
    **{"speed": "velocity_smooth", "altitude": "altitude", "temperature": "temp"},
    **{"position_lat": "lat", "position_long": "lng"},
}
ENHANCED = {"enhanced_speed": "velocity_smooth", "enhanced_altitude": "altitude"}
DEVELOPERS_POWER = {"Power", "power", "RP_Power"}
PADDING = b"\x00\xff\x1a\r\n "
Message = dict[str, Any]


@dataclass
class Messages:
    """Times are as in the file: seconds since 1989, or since the device was switched on."""

    by_name: dict[str, list[Message]] = field(default_factory=lambda: defaultdict(list))
    points: list[Point] = field(default_factory=list)
    strap: list[tuple[float, float]] = field(default_factory=list)
    """Times and heart rates that a strap stored under water."""
    beats: list[tuple[float, list[int]]] = field(default_factory=list)
    is_cut: bool = False
    is_damaged: bool = False

    def first(self, name: str) -> Message:
        return next(iter(self.by_name[name]), {})

    def add(self, message: Any) -> None:
        if message.name == "record":
            if "time" in (point := _point(message)):
                add_point(self.points, point)
        elif message.name == "hrv" and self.points and len(self.beats) < MOST_POINTS:
            seconds = numbers(message.get_value("time", fallback=None))
            self.beats.append((self.points[-1]["time"], [round(1000 * each) for each in seconds if 0 < each < 60]))
        elif message.name == "hr" and len(self.strap) < 3 * MOST_POINTS:
            # The first of a run counts from the strap's own start, and only anchors the rest.
            times = [each.value for each in message.fields if each.name == "event_timestamp" and not each.field_def]
            self.strap += zip(
                numbers(tuple(times)), numbers(message.get_value("filtered_bpm", fallback=None)), strict=False
            )
        elif message.name in KEPT or (
            message.name == "time_in_zone" and message.get_value("reference_mesg", fallback=None) == "session"
        ):
            self._keep(message)

    def _keep(self, message: Any) -> None:
        values = {each.name: each.value for each in message.fields if each.value is not None}
        if message.name == "file_id" and not self.by_name["file_id"] and values.get("type", "activity") != "activity":
            kind = values["type"].replace("_", " ") if isinstance(values["type"], str) else "device's own"
            raise Unusable(f"it is a {'monitoring' if 'monitoring' in kind else kind} file, not an activity")
        if len(self.by_name[message.name]) >= MOST_POINTS // 20:
            raise Unusable(f"it has more {message.name} messages than a device writes")
        self.by_name[message.name].append(values)


def numbers(value: object) -> list[float]:
    values = value if isinstance(value, tuple) else (value,)
    return [each for each in values if isinstance(each, (int, float)) and math.isfinite(each)]


def _point(record: Any) -> Point:
    point: Point = {}
    for each in record.fields:
        if type(value := each.value) not in (int, float):
            continue
        if (name := each.name) in DEVELOPERS_POWER and each.field_def and each.field_def.is_dev:
            point.setdefault("watts", value)
        elif name in ENHANCED:
            point[ENHANCED[name]] = value
        elif name == "power":
            point["watts"] = value
        elif name in STREAMS and not (each.field_def and each.field_def.is_dev):
            point.setdefault(STREAMS[name], value * DEGREES if name.startswith("position") else value)
    return point


def messages_in(content: bytes) -> Messages:
    found, stream, whole_until = Messages(), io.BytesIO(content), 0
    # Without its processor the library is twice as fast, and times stay numbers.
    options = {"check_crc": fitdecode.CrcCheck.READONLY, "error_handling": fitdecode.ErrorHandling.IGNORE}
    frames = iter(fitdecode.FitReader(stream, processor=None, **options))
    while True:
        try:
            frame = next(frames, None)
        except Exception:  # noqa: BLE001  (On a damaged file it fails in every way, assertions included.)
            frame = None
        if frame is None:
            found.is_cut = bool(content[whole_until:].strip(PADDING))
            return found
        if frame.frame_type == fitdecode.FIT_FRAME_DATA:
            found.add(frame)
        elif frame.frame_type == fitdecode.FIT_FRAME_CRC:
            found.is_damaged, whole_until = found.is_damaged or not frame.matched, stream.tell()
