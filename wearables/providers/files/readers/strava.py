"""Strava's `activities.csv`. Its headings are translated and five occur twice, so columns are known by their place."""

import csv
import re
import time
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from wearables.basics.decoding import open_text
from wearables.basics.errors import UserError
from wearables.basics.text import clean
from wearables.providers.files.readers import strava_dates
from wearables.providers.records import Payload
from wearables.recordings import shapes
from wearables.recordings.normalize.sports import known_sport, sport_named
from wearables.transfer.archive import Member
from wearables.transfer.tables.csv_tables import LONGEST_LINE, SEPARATORS, CsvTable, column_key

ID, DATE, NAME, TYPE, DESCRIPTION, ELAPSED, DISTANCE = range(7)
# From the column of the file's name, which is the eleventh in 2020 and the thirteenth since.
FILE_PLACES = range(8, 16)
GEAR, RELATIVE_EFFORT = -1, 25
FIGURES = {
    "elapsed_s": 3,
    "timer_s": 4,
    "distance_m": 5,
    "climb_m": 8,
    "max_hr": 18,
    "avg_hr": 19,
    "kcal": 22,
    "rpe": 31,
}
# Until 2019 there were ten columns, with the file's name last.
OLDEST_FILE, OLDEST_FIGURES = 9, {"elapsed_s": ELAPSED, "timer_s": ELAPSED, "distance_m": DISTANCE}
MOST_ROWS, MOST_LINES_ABOVE_HEADER = 100_000, 10
# Less than any file of the same outing has.
WORTH = 0.1
MOST_DIFFERENCE, MOST_KM_A_SECOND = 0.15, 0.02
USUAL_FILE_PLACES = (10, 12)
_HEADING = re.compile(r"[^\d{}\[\]:]+")
_DECIMAL = re.compile(r"[0-9]{4,}([.,])[0-9]+|[0-9.,]+([.,])(?:[0-9]{1,2}|[0-9]{4,})")


@dataclass(frozen=True, eq=False)
class Table:
    member: Member
    csv: CsvTable
    file: int
    figures: dict[str, int]


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    id: str
    start: float | str
    """Or why it is unknown."""
    label: str
    file: str
    words: dict[str, str]
    figures: dict[str, float]

    def over(self, payload: Payload) -> Payload:
        """A file's record, as the athlete named it at Strava."""
        sport = known_sport(self.label) or (payload["sport"] != "Other" and payload["sport"])
        if not sport or (self.label.isascii() and self.label.replace(" ", "").endswith(("Ride", "Run", "Ski"))):
            sport = sport_named(self.label)
        lacking = {key: self.figures[key] for key in ("distance_m", "rpe") if key in self.figures}
        found = lacking | payload | self.naming | {"sport": sport}
        ours, theirs = payload.get("distance_m"), self.figures.get("distance_m")
        if ours and theirs and abs(ours - theirs) > MOST_DIFFERENCE * max(ours, theirs):
            found["measures"] = {"fault": "edited"} | payload["measures"]
        return found

    @property
    def naming(self) -> dict[str, str]:
        return self.words | {"strava_id": self.id}

    def alone(self, sports: dict[str, str]) -> Payload | str:
        """A record of its own figures, or why there can be none. `sports` are those of the files, by label."""
        if isinstance(self.start, str):
            return self.start
        if not shapes.EARLIEST < self.start < time.time() + 86_400:
            return "its date cannot be true"
        figures = {"timer_s": self.figures.get("elapsed_s")} | self.figures
        seconds, metres = figures["timer_s"], figures.get("distance_m")
        measures = {"worth": max(WORTH * (seconds or 0), 0.01), "is_entered": not self.file}
        if seconds and metres and 0.01 < metres / seconds < 100:
            measures["level_mps"] = round(metres / seconds, 3)
        return {
            **{"id": f"s{self.id or int(self.start)}", "strava_id": self.id, "start": int(self.start)},
            **{"day": str(shapes.day_of(self.start, None)), "measures": measures, **self.words, **figures},
            "sport": known_sport(self.label) or sports.get(self.label) or sport_named(self.label),
        }


def file_key(name: str) -> str:
    """Whether or not the file has been unzipped since."""
    return name.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".gz")


def table_of(member: Member, *, by_any_name: bool) -> Table | None:
    if not re.fullmatch(rf"{'' if by_any_name else 'activities'}.*\.(csv|txt|tsv)", member.whole_name.lower()):
        return None
    with member.open() as stream, open_text(stream) as text:
        lines = list(islice(iter(lambda: text.readline(LONGEST_LINE), ""), MOST_LINES_ABOVE_HEADER))
    for number, line in enumerate(lines, start=1):
        for separator in SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line.lstrip("\ufeff")], delimiter=separator), [])
                headings = [each.strip().lower().removesuffix(".1") for each in cells]
                if layout := _layout(member, headings):
                    return Table(member, CsvTable(member, separator, number, list(map(column_key, headings))), *layout)
    return None


def _moved(member: Member) -> UserError:
    return UserError(
        f"The columns of {member.name} have been moved or removed, so nothing tells them apart, and nothing was "
        "stored: import it as Strava wrote it."
    )


def _layout(member: Member, headings: list[str]) -> tuple[int, dict[str, int]] | None:
    def is_repeated(first: int, again: int) -> bool:
        return again < len(headings) and headings[first] == headings[again]

    keys = list(map(column_key, headings))
    if keys[OLDEST_FILE : OLDEST_FILE + 1] == ["filename"] and keys[ID] in ("id", "activityid") and not any(keys[10:]):
        return OLDEST_FILE, OLDEST_FIGURES
    are_words = len(headings) > DISTANCE and all(map(_HEADING.fullmatch, headings[: DISTANCE + 1]))
    for file in FILE_PLACES if are_words else ():
        places = {key: file + place for key, place in FIGURES.items()}
        # A translation may word one of the two differently the second time.
        enough = any if file in USUAL_FILE_PLACES else all
        if enough([is_repeated(ELAPSED, places["elapsed_s"]), is_repeated(DISTANCE, places["distance_m"])]):
            # Only a repeated heading beyond them shows that the later figures are in their places.
            is_whole = any(is_repeated(DISTANCE + 1, file + place) for place in (FIGURES["max_hr"], RELATIVE_EFFORT))
            return file, places if is_whole else {key: places[key] for key in OLDEST_FIGURES}
    if {"activityid", "activitydate", "filename"} <= set(keys):
        raise _moved(member)
    return None


def entries(table: Table) -> list[Entry]:
    width = max(table.file, *table.figures.values()) + 1
    rows = [(row.line, (row.cells + [""] * width)[:width]) for row in islice(table.csv.rows(), MOST_ROWS + 1)]
    if len(rows) > MOST_ROWS:
        raise UserError(f"{table.member.name} has over {MOST_ROWS:,} rows, so nothing was stored: import it in parts.")
    with_files = {at for _, cells in rows for at in range(DISTANCE, width) if cells[at].startswith("activities/")}
    if with_files != {table.file} and (with_files or table.file not in (*USUAL_FILE_PLACES, OLDEST_FILE)):
        raise _moved(table.member)
    day_first = strava_dates.day_comes_first(cells[DATE] for _, cells in rows)
    found = (_DECIMAL.fullmatch(cells[place]) for _, cells in rows for place in table.figures.values())
    marks = Counter(match[1] or match[2] for match in found if match)
    # Seconds are whole, so where no figure shows a decimal mark, every mark is between thousands.
    mark = marks.most_common(1)[0][0] if marks else ""
    read = [_entry(table, line, cells, day_first, mark) for line, cells in rows]
    return _in_metres(read) if table.file == OLDEST_FILE else read


def _in_metres(entries: list[Entry]) -> list[Entry]:
    """The oldest tables do not name their unit, and a swim is in metres even among kilometres."""
    timed = [each.figures for each in entries if {"distance_m", "elapsed_s"} <= set(each.figures)]
    crawling = [each for each in timed if each["distance_m"] < MOST_KM_A_SECOND * each["elapsed_s"]]
    for figures in crawling if 2 * len(crawling) > len(timed) else ():
        figures["distance_m"] *= 1000
    return entries


def _entry(table: Table, line: int, cells: list[str], day_first: bool | None, mark: str) -> Entry:
    words = {"name": clean(cells[NAME], 100), "description": clean(cells[DESCRIPTION], 1000)}
    words["gear"] = clean(cells[table.file + GEAR], 100)
    figures = {key: _figure(cells[place], mark) for key, place in table.figures.items()}
    return Entry(
        line,
        # A spreadsheet may have rounded it.
        number[1] if (number := re.fullmatch(r"([0-9]{1,20})([.,]0+)?", cells[ID])) else "",
        strava_dates.moment(cells[DATE], day_first),
        unicodedata.normalize("NFC", clean(cells[TYPE], 60)),
        cells[table.file],
        {key: text for key, text in words.items() if text},
        {key: value for key, value in figures.items() if value is not None and (value or key == "climb_m")},
    )


def _figure(cell: str, mark: str) -> float | None:
    """Strava writes these with a point and no groups. A spreadsheet may have changed either."""
    whole, _, decimals = cell.partition(mark) if mark else (cell, "", "")
    text = re.sub(r"[\s.,'’](?=[0-9]{3}\b)", "", whole) + f".{decimals}"
    return float(text) if re.fullmatch(r"[0-9]{1,8}\.[0-9]*", text) else None
