"""Makes the shelf's samples into a record for each UTC day."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import orjson

from wearables.providers.apple_health.names import DAYS, NIGHTS, RESTING_HR, VO2_MAX, WEIGHT
from wearables.providers.apple_health.normalize import course, kinds, samples, stays
from wearables.providers.apple_health.normalize.samples import NO_SAMPLES, VALUE, ZONE, Samples
from wearables.providers.apple_health.readers.parsing import Parsed
from wearables.providers.apple_health.shapes import DAY_S
from wearables.providers.records import UNDATED, Payload, Record

HOMES = {"sleep": NIGHTS, "overnight": NIGHTS, "total": DAYS, "daily": RESTING_HR, "weight": WEIGHT, "vo2_max": VO2_MAX}
Parts = Iterator[tuple[int, Payload]]
"""Each with the number of its UTC day."""


def records(parsed: Parsed, collection: str) -> Iterator[Record]:
    # As JSON they take a tenth of the memory.
    days: dict[int, dict[str, list[bytes]]] = defaultdict(lambda: defaultdict(list))
    for kind in (each for each in kinds.KINDS.values() if HOMES.get(each.use) == collection):
        field, parts = ("stays", _stays(parsed)) if kind is kinds.SLEEP else ("series", _series(parsed, kind))
        for number, part in parts:
            days[number][field].append(orjson.dumps({key: value for key, value in part.items() if value}))
    for number, fields in sorted(days.items()):
        day = UNDATED + timedelta(days=number)
        # Sorted, so that the order of the export's records changes no day.
        payload = {field: list(map(orjson.loads, sorted(parts))) for field, parts in fields.items()}
        yield Record(str(day), day, {"id": str(day), "day": str(day), **payload})


def of_guest(parsed: Parsed, kind: str, guest: str, start: float, end: float) -> Samples:
    """Those of its one device that took the most."""
    found = parsed.shelf.between(kind, start, end)
    own = [each for writer, each in found.items() if parsed.writers.guest(writer) == guest]
    return max(own, key=len, default=NO_SAMPLES)


def _series(parsed: Parsed, kind: kinds.Kind) -> Parts:
    readings: dict[tuple[int, str, int], list[tuple[int, float]]] = defaultdict(list)
    totals: dict[tuple[int, str, int, str], Samples] = defaultdict(lambda: np.zeros(samples.QUARTERS))
    for writer, of_a_day in parsed.shelf.by_day(kind.name):
        guest = parsed.writers.guest(writer, kind)
        if kind.name == "spo2":
            # Apple's is a fraction, though its unit is "%". Some apps write what the unit says.
            of_a_day[of_a_day[:, VALUE] <= 1, VALUE] *= 100
        for zone, run in samples.split_by(of_a_day, of_a_day[:, ZONE]):
            if kind.use == "total":
                for day, quarters in samples.quarters_by_day(run).items():
                    totals[day, guest, zone, parsed.writers.counter(writer)] += quarters
            else:
                for day, found in samples.readings_by_day(run).items():
                    readings[day, guest, zone] += found
    for (day, guest, zone), found in readings.items():
        yield day, {"kind": kind.name, "guest": guest, "zone": parsed.zones[zone], "readings": sorted(set(found))}
    for (day, guest, zone, counter), quarters in totals.items():
        amounts = list(map(samples.tidy, np.trim_zeros(quarters, "b").tolist()))
        named = {"kind": kind.name, "guest": guest, "zone": parsed.zones[zone]}
        yield day, named | {"counter": counter, "quarters": amounts}


def _stays(parsed: Parsed) -> Parts:
    by_guest: dict[str, list[stays.Found]] = defaultdict(list)
    for writer, spans in parsed.shelf.between(kinds.SLEEP.name, 0, parsed.last).items():
        by_guest[parsed.writers.guest(writer)] += stays.of_one_writer(spans)
    for guest, found in by_guest.items():
        for stay in stays.without_overlaps(found):
            asleep = course.asleep_between(stay.start, stay.course)
            pulse = asleep and stays.pulse_of(of_guest(parsed, kinds.PULSE.name, guest, *asleep), stay.start)
            zone, waking_zone = (parsed.zones[number] for number in stay.zones)
            placed = {"start": stay.start, "zone": zone, "waking_zone": waking_zone if waking_zone != zone else ""}
            yield stay.start // DAY_S, {"guest": guest, **placed, "course": stay.course, "pulse": pulse}
