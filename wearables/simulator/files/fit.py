"""Writes FIT files, with the few messages and fields that synthetic athletes and tests need."""

import struct
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from fitdecode.utils import compute_crc

FIT_EPOCH = 631_065_600
SEMICIRCLES = 2**31 / 180
# By struct's letter: FIT's base type, and the value that stands for none.
TYPES = {"B": (0x02, 0xFF), "b": (0x01, 0x7F), "H": (0x84, 0xFFFF), "I": (0x86, 0xFFFFFFFF), "i": (0x85, 0x7FFFFFFF)}
SPORTS = {"Other": (0, 0), "Run": (1, 0), "Ride": (2, 0), "Swim": (5, 0), "WeightTraining": (10, 20)}
ACTIVITY, COURSE, MONITORING = 4, 6, 32
START, STOP_ALL = 0, 4
Fields = dict[str, tuple[int, str, float]]
_TIME: Fields = {"timestamp": (253, "I", 1)}
_TOTALS: Fields = {
    "start_time": (2, "I", 1),
    "elapsed_s": (7, "I", 1000),
    "timer_s": (8, "I", 1000),
    "metres": (9, "I", 100),
}
# Each message's number, and its fields with their number, type and scale.
MESSAGES: dict[str, tuple[int, Fields]] = {
    "file_id": (0, {"type": (0, "B", 1), "manufacturer": (1, "H", 1)}),
    "zones_target": (7, {"max_hr": (1, "B", 1), "threshold_hr": (2, "B", 1), "ftp": (3, "H", 1)}),
    "session": (18, _TOTALS | {"sport": (5, "B", 1), "sub_sport": (6, "B", 1), "climb_m": (22, "H", 1)}),
    "lap": (19, _TOTALS),
    "record": (
        20,
        {
            **_TIME,
            **{"lat": (0, "i", SEMICIRCLES), "lng": (1, "i", SEMICIRCLES), "altitude": (2, "H", 5)},
            **{"heartrate": (3, "B", 1), "cadence": (4, "B", 1), "distance": (5, "I", 100)},
            **{"velocity_smooth": (6, "H", 1000), "watts": (7, "H", 1), "temp": (13, "b", 1)},
        },
    ),
    "event": (21, _TIME | {"event": (0, "B", 1), "event_type": (1, "B", 1)}),
    "activity": (34, _TIME | {"local_timestamp": (5, "I", 1)}),
}
Message = tuple[str, dict[str, Any]]


def stamp(moment: datetime) -> int:
    return int(moment.timestamp()) - FIT_EPOCH


def encoded(messages: Iterable[Message]) -> bytes:
    body, defined = bytearray(), set()
    for name, values in messages:
        (number, fields), local = MESSAGES[name], list(MESSAGES).index(name)
        if name not in defined:
            defined.add(name)
            body += struct.pack("<BBBHB", 0x40 | local, 0, 0, number, len(fields))
            for field, letter, _ in fields.values():
                body += bytes([field, struct.calcsize(letter), TYPES[letter][0]])
        body.append(local)
        for key, (_, letter, scale) in fields.items():
            value = values.get(key)
            raw = TYPES[letter][1] if value is None else round((value + 500 * (key == "altitude")) * scale)
            body += struct.pack(f"<{letter}", raw)
    content = struct.pack("<BBHI4s", 12, 0x20, 2100, len(body), b".FIT") + body
    return content + struct.pack("<H", compute_crc(content))


def activity(
    start: datetime,
    sport: str,
    streams: dict[str, list[Any]],
    *,
    laps: Iterable[dict[str, Any]] = (),
    settings: dict[str, float] | None = None,
    **totals: float | None,
) -> list[Message]:
    """`streams` has `time` in seconds from `start`. A jump in it of over a minute is a pause."""
    first, times = stamp(start), streams["time"]
    step = times[1] - times[0]
    messages: list[Message] = [("file_id", {"type": ACTIVITY, "manufacturer": 255})]
    messages += [("zones_target", settings)] if settings else []
    for place, time in enumerate(times):
        if not place or time - times[place - 1] > 60:
            messages.append(("event", {"timestamp": first + time, "event": 0, "event_type": START}))
        messages.append(
            ("record", {name: values[place] for name, values in streams.items()} | {"timestamp": first + time})
        )
        if place + 1 == len(times) or times[place + 1] - time > 60:
            messages.append(("event", {"timestamp": first + time + step, "event": 0, "event_type": STOP_ALL}))
    end, offset = times[-1] + step, start.utcoffset()
    session = {"start_time": first, "elapsed_s": end, "timer_s": step * len(times)}
    session |= dict(zip(("sport", "sub_sport"), SPORTS[sport], strict=True))
    return [
        *messages,
        *(("lap", lap | {"start_time": first + lap["start_time"]}) for lap in laps),
        ("session", session | totals),
        (
            "activity",
            {"timestamp": first + end, "local_timestamp": first + end + (offset.total_seconds() if offset else 0)},
        ),
    ]
