"""One pass over the main file, in constant memory."""

import time
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from xml.parsers import expat

import numpy as np

from wearables.basics.text import quoted
from wearables.basics.zones import zone_names
from wearables.providers.apple_health.normalize.kinds import EARLIEST, KINDS, SLEEP, SLEEP_VALUES, Kind, moment_of
from wearables.providers.apple_health.normalize.samples import COLUMNS, END, START
from wearables.providers.apple_health.normalize.workouts import Element, Workout, workouts_in
from wearables.providers.apple_health.normalize.writers import Writers
from wearables.providers.apple_health.readers import bulk, document
from wearables.providers.apple_health.readers.shelf import Shelf
from wearables.providers.apple_health.shapes import DAY_S
from wearables.tasks.running import Progress
from wearables.transfer.archive import Member
from wearables.transfer.report import Tally

PIECES_AT_ONCE, MOST_WRITERS, MOST_IN_A_WORKOUT = 32, 5000, 200_000


@dataclass
class Parsed:
    shelf: Shelf
    tally: Tally
    writers: Writers = field(default_factory=Writers)
    zones: list[str] = field(default_factory=lambda: ["", *zone_names()])
    workouts: list[Workout] = field(default_factory=list)
    made_at: datetime | None = None
    first: float = np.inf
    last: float = 0
    skipped: dict[str, set[float]] = field(default_factory=lambda: defaultdict(set))
    """When the records began that could not be read, by their use."""


def parse(member: Member, shelf: Shelf, tally: Tally, progress: Progress) -> Parsed:
    reading = _Reading(parsed := Parsed(shelf, tally))
    try:
        for number, piece in enumerate(document.pieces(member, progress), 1):
            reading.read(piece)
            if len(parsed.writers) > MOST_WRITERS or reading.held > MOST_IN_A_WORKOUT:
                raise document.damaged(member, "has more devices, or a larger workout, than any real export")
            if number % PIECES_AT_ONCE == 0:
                reading.shelve()
    except expat.ExpatError as error:
        raise document.damaged(member, f"is damaged at line {error.lineno:,}") from None
    try:
        reading.parser.Parse(b"", True)
    except expat.ExpatError:
        raise document.damaged(member, "is cut off before its end") from None
    reading.shelve(is_last=True)
    parsed.writers.settle()
    return parsed


class _Reading:
    def __init__(self, parsed: Parsed) -> None:
        self.parser, self.held = expat.ParserCreate("utf-8"), 0
        self.parser.StartElementHandler = self._start
        self._parsed, self._latest = parsed, time.time() + 2 * DAY_S
        self._zones = {name: number for number, name in enumerate(parsed.zones)}
        self._runs: dict[tuple[str, int], array[float]] = defaultdict(lambda: array("d"))
        self._known: dict[tuple[str | None, ...], tuple[array[float], float, float]] = {}
        self._open_run: array[float] | None = None
        """That of the record whose children are being read."""
        self._path: list[Element] = []

    def read(self, piece: str) -> None:
        if self._path or not self._read_in_bulk(piece):
            self.parser.Parse(document.mended(piece))

    def _read_in_bulk(self, piece: str) -> bool:
        """All of it or none. A piece with any oddity is left to the parser, which can name its line."""
        try:
            kept = [(each, kind) for each in bulk.batches(piece) if (kind := KINDS.get(each.attributes["type"]))]
            found = [(batch, kind, batch.samples(kind, self._zones, self._latest)) for batch, kind in kept]
        except (KeyError, ValueError):
            return False
        for batch, kind, samples in found:
            self._runs[kind.name, self._writer(batch.attributes, kind.name)].frombytes(samples.tobytes())
        self._open_run = None
        self.parser.Parse(b"\n" * piece.count("\n"))
        return True

    def shelve(self, *, is_last: bool = False) -> None:
        parsed = self._parsed
        for (kind, writer), run in self._runs.items():
            # The latest record may yet name its zone.
            if count := len(run) - (COLUMNS if run is self._open_run and not is_last else 0):
                samples = np.frombuffer(run[:count]).reshape(-1, COLUMNS)
                del run[:count]
                parsed.shelf.add(kind, writer, samples)
                parsed.tally.count(None, len(samples))
                parsed.first = min(parsed.first, samples[:, START].min())
                parsed.last = max(parsed.last, samples[:, END].max())
        self._known.clear()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "Record":
            self._open_run = None
            if kind := KINDS.get(attributes.get("type", "")):
                self._record(kind, attributes)
        elif tag == "MetadataEntry":
            if self._open_run and attributes.get("key") == "HKTimeZone":
                self._open_run[-1] = self._zones.get(attributes.get("value", ""), 0)
        elif tag in ("Workout", "Correlation"):
            # A correlation's records are listed again by themselves.
            self._open_run, self._path = None, [Element(tag, attributes)]
            self.parser.StartElementHandler, self.parser.EndElementHandler = self._start_within, self._end_within
        elif tag == "ExportDate":
            self._parsed.made_at = self._possible(attributes.get("value", ""))

    def _record(self, kind: Kind, attributes: dict[str, str]) -> None:
        get = attributes.get
        # The device's text begins with an address that differs from record to record.
        device = get("device", "").partition(">")[2]
        key = kind.name, get("unit"), get("sourceName"), get("sourceVersion"), device
        if not (known := self._known.get(key)):
            if not (scale := (1, 0) if kind is SLEEP else kind.units.get(get("unit", ""))):
                return self._skip(kind.use, attributes, f"its unit, {quoted(get('unit', ''))}, is unknown")
            writer = self._writer(attributes, kind.name)
            known = self._known[key] = self._runs[kind.name, writer], scale[0], scale[1]
        run, factor, shift = known
        try:
            began, ended = attributes["startDate"], attributes["endDate"]
            start = moment_of(began).timestamp()
            end = start if ended == began else moment_of(ended).timestamp()
            value = SLEEP_VALUES[attributes["value"]] if kind is SLEEP else float(attributes["value"]) * factor + shift
        except (KeyError, ValueError):
            return self._skip(kind.use, attributes, "its date or value cannot be read")
        if not kind.could_last(start, end, self._latest):
            return self._skip(kind.use, attributes, "its dates cannot be true")
        if not kind.could_be(value):
            return self._skip(kind.use, attributes, "its value cannot be true")
        run.extend((start, end, value, 0))
        self._open_run = run
        return None

    def _writer(self, attributes: dict[str, str], kind: str) -> int:
        name, version, device = (attributes.get(key, "") for key in ("sourceName", "sourceVersion", "device"))
        return self._parsed.writers.number(name, version, device, kind)

    def _possible(self, text: str) -> datetime | None:
        try:
            moment = moment_of(text)
            return moment if EARLIEST < moment.timestamp() < self._latest else None
        except ValueError:
            return None

    def _skip(self, use: str, attributes: dict[str, str], why: str) -> None:
        self._parsed.tally.skip(f"line {self.parser.CurrentLineNumber:,}", why)
        if moment := self._possible(attributes.get("startDate", "")) or self._possible(attributes.get("endDate", "")):
            self._parsed.skipped[use].add(moment.timestamp() // 900 * 900)

    def _start_within(self, tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes)
        # Old exports list a route's positions here.
        if tag != "Location":
            self._path[-1].children.append(element)
            self.held += 1
        self._path.append(element)

    def _end_within(self, tag: str) -> None:
        element = self._path.pop()
        if self._path:
            return
        self.parser.StartElementHandler, self.parser.EndElementHandler, self.held = self._start, None, 0
        if tag == "Workout":
            self._workout(element)

    def _workout(self, element: Element) -> None:
        parsed = self._parsed
        try:
            found = workouts_in(element, self._writer(element.attributes, "workout"))
        except (KeyError, ValueError, OverflowError):
            found = []
        if not (found and all(EARLIEST < each.start < self._latest - DAY_S for each in found)):
            self._skip("workout", element.attributes, "the workout's dates cannot be read, or cannot be true")
            return
        parsed.workouts += found
        parsed.tally.count(None)
        parsed.first, parsed.last = min(parsed.first, found[0].start), max(parsed.last, found[-1].end)
