"""Turns cells back into the values that they were before a spreadsheet saved them."""

import ast
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any

import orjson
from dateutil import parser as dates

from wearables.basics.days import PLAIN_TIME

BLANKS = ("", "null", "none", "nan", "n/a", "#n/a", "na", "-")
# Spreadsheets write these in their own language.
FLAGS = {
    **dict.fromkeys(("true", "1", "yes", "y", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "sant"), True),
    **dict.fromkeys(("false", "0", "no", "n", "falsch", "faux", "falso", "onwaar", "falskt", "usann"), False),
}
FIRST_RING_YEAR = 2015
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC).replace(tzinfo=None)
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,'’ ])\d{3}((?P=mark)\d{3})*(?!(?P=mark))([.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
_PLAIN_TIME = re.compile(PLAIN_TIME, re.ASCII)
_PLAIN_DAY = re.compile(r"20\d\d-\d\d-\d\d", re.ASCII)
_PLAIN_DECIMAL = re.compile(r"-?\d{1,9}\.\d{1,20}", re.ASCII)
_BARE_NAN = re.compile(r"\bnan(?=[,\]}])")
_SERIAL = re.compile(r"[3-6]\d{4}([.,]\d+)?")


class Kind(Enum):
    TEXT = auto()
    CODE = auto()
    """One of Oura's own words, so "None" there is a blank."""
    DIGITS = auto()
    """A string of phases, which a spreadsheet may have rounded as if it were a number."""
    FLAG = auto()
    ANSWER = auto()
    """A flag of which an unknown word is a fault."""
    JSON = auto()
    CURVE = auto()
    """A list of readings, or the same as `None;55.0;53.0`."""
    WHOLE = auto()
    SMALL = auto()
    """Always under a thousand, so a mark in it is the decimal one."""
    PERCENT = auto()
    LARGE = auto()
    DAY = auto()
    LOCAL_TIME = auto()
    UTC_TIME = auto()
    CLOCK_TIME = auto()
    """Its zone is in another column, so it is given none."""


NUMBERS = (Kind.WHOLE, Kind.SMALL, Kind.LARGE)
DATES = (Kind.DAY, Kind.LOCAL_TIME, Kind.UTC_TIME, Kind.CLOCK_TIME)


def latest_day() -> date:
    """Nothing later can have been recorded or, for a tag, entered ahead."""
    return datetime.now(UTC).date() + timedelta(days=31)


class Ambiguous(Exception):
    """The cell can be read in two ways, and nothing in its file says which. The message ends in the fix."""


class CellReader:
    """For one file. `survey` lists all its cells, and is used only once a cell cannot be read alone."""

    def __init__(self, zone: tzinfo, survey: Callable[[], Iterator[tuple[Kind, str]]]) -> None:
        self._zone, self._survey = zone, survey
        self.assumed_zone = False
        self._latest_day = latest_day()

    def reader(self, kind: Kind) -> Callable[[str], Any]:
        """It raises ValueError for what is not of that kind. Cells as Oura writes them take a short cut."""
        if kind is Kind.TEXT:
            return lambda text: text or None
        if kind is Kind.CODE:
            return lambda text: None if text in ("", "None", "null") else text
        if kind is Kind.SMALL:
            is_decimal = _PLAIN_DECIMAL.fullmatch
            return lambda text: (
                int(text)
                if text.isdecimal() and len(text) < 16
                else float(text)
                if is_decimal(text)
                else self._read(kind, text)
            )
        if kind is Kind.PERCENT:
            read = self.reader(Kind.SMALL)
            return lambda text: read(text.removesuffix("%").strip())
        if kind in NUMBERS:
            return lambda text: int(text) if text.isdecimal() and len(text) < 16 else self._read(kind, text)
        if kind in DATES:
            is_plain, too_late = (_PLAIN_DAY if kind is Kind.DAY else _PLAIN_TIME).fullmatch, str(self._latest_day)
            return lambda text: (
                text if is_plain(text) and text < too_late and datetime.fromisoformat(text) else self._read(kind, text)
            )
        if kind is Kind.JSON:
            return lambda text: _plain_object(text) or self._read(kind, text)
        return partial(self._read, kind)

    def _read(self, kind: Kind, text: str) -> Any:
        if not text:
            return None
        text = unicodedata.normalize("NFKC", text).removeprefix("'").removeprefix('="').removesuffix('"')
        if text.lower() in BLANKS:
            return None
        if kind in NUMBERS:
            return self._number(kind, text)
        if kind in DATES:
            return self._date(kind, text)
        if kind is Kind.DIGITS:
            return text if text.isdecimal() else None
        if kind is Kind.ANSWER and text.lower() not in FLAGS:
            raise ValueError
        if kind in (Kind.FLAG, Kind.ANSWER):
            return FLAGS.get(text.lower())
        if text.startswith(("{", "[")):
            return _nested_value(text)
        if kind is Kind.CURVE:
            return _nested_value(f"[{','.join(item or 'None' for item in text.split(';'))}]")
        return self._number(Kind.SMALL, text)

    def _number(self, kind: Kind, text: str) -> float:
        text = re.sub(r"^(?:\u2212(.+)|\((.+)\)|(.+)-)$", r"-\1\2\3", text)
        is_decimal = _EITHER_MARK.fullmatch(text) and self._is_decimal_mark(kind, text)
        if not is_decimal and (grouped := _GROUPED.fullmatch(text)):
            text = text.replace(grouped["mark"], "")
        text = text.replace(",", ".")
        if not _PLAIN_NUMBER.fullmatch(text) or abs(number := float(text)) > 1e15:
            raise ValueError
        return int(number) if number.is_integer() and (kind is Kind.WHOLE or "." not in text) else number

    def _is_decimal_mark(self, kind: Kind, text: str) -> bool:
        mark = text[-4]
        if kind is Kind.SMALL:
            return True
        if kind is Kind.WHOLE and not text.endswith("000"):
            return False
        if self._decimal_mark:
            return mark == self._decimal_mark
        if kind is Kind.WHOLE:
            return False
        # As Oura writes it.
        if mark == "." and not text.endswith("00") and not self._local_dates:
            return True
        raise Ambiguous("could have a decimal mark or a thousands mark: save the numbers without thousands marks")

    @cached_property
    def _decimal_mark(self) -> str | None:
        marks = set()
        for kind, text in self._survey():
            if kind in NUMBERS and (last := re.fullmatch(r"[^a-z]*([.,])\d+", text)):
                if kind is Kind.SMALL or (text.count(last[1]) == 1 and not _EITHER_MARK.fullmatch(text)):
                    marks.add(last[1])
                elif kind is Kind.WHOLE and not text.endswith("000"):
                    marks.add("," if last[1] == "." else ".")
        return marks.pop() if len(marks) == 1 else None

    def _date(self, kind: Kind, text: str) -> str:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = self._spreadsheet_date(text)
        if not moment.year >= 2000 or moment.date() > self._latest_day:
            raise ValueError
        if kind is Kind.DAY:
            return moment.date().isoformat()
        if kind is Kind.CLOCK_TIME:
            # A column that was formatted as dates would put everything at midnight.
            if moment.time() == time() and ":" not in text and not _SERIAL.fullmatch(text):
                raise ValueError
            return moment.isoformat()
        if moment.tzinfo is None:
            self.assumed_zone |= kind is Kind.LOCAL_TIME
            moment = moment.replace(tzinfo=UTC if kind is Kind.UTC_TIME else self._zone)
        return text if _is_plain_time(text) else moment.isoformat()

    def _spreadsheet_date(self, text: str) -> datetime:
        if _SERIAL.fullmatch(text):
            return SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        if match := _DAY_AND_MONTH.match(text):
            first, mark, second, year = match.groups()
            if len(year) == 2 and self._is_year_first:
                year, month, day = first, second, year
            else:
                day_first = mark == "." or int(first) == int(second) or self._is_day_first
                day, month = (first, second) if day_first else (second, first)
            text = f"{'20' if len(year) == 2 else ''}{year}-{month}-{day}{text[match.end() :]}"
            if int(month) > 12:
                raise ValueError
        try:
            # Two defaults show up a date that lacks a part, which the parser would otherwise make up.
            readings = {
                dates.parse(text[:60], default=SPREADSHEET_EPOCH.replace(*default), tzinfos=_only_offsets)
                for default in ((2001, 1, 1), (2004, 3, 2))
            }
        except ArithmeticError:
            raise ValueError from None
        if len(readings) > 1:
            raise ValueError
        return readings.pop()

    @cached_property
    def _local_dates(self) -> set[tuple[int, int, int]]:
        """The three numbers of each date that a spreadsheet rewrote."""
        matches = (_DAY_AND_MONTH.match(text) for kind, text in self._survey() if kind in DATES)
        return {(int(match[1]), int(match[3]), int(match[4])) for match in matches if match}

    @cached_property
    def _is_year_first(self) -> bool:
        """As in 24/03/15. Where both ends could be a ring's year, the one that varies less is."""
        firsts, months, lasts = map(set, zip(*self._local_dates, strict=True))
        ring_years = set(range(FIRST_RING_YEAR % 100, self._latest_day.year % 100 + 1))
        if not firsts <= ring_years or max(months) > 12 or max(lasts) > 31 or firsts == lasts:
            return False
        if lasts <= ring_years and len(firsts) == len(lasts):
            raise Ambiguous("could have the day or the year first: save the dates as YYYY-MM-DD")
        return not lasts <= ring_years or len(firsts) < len(lasts)

    @cached_property
    def _is_day_first(self) -> bool:
        orders = {first > 12 for first, second, _ in self._local_dates if max(first, second) > 12}
        if len(orders) != 1:
            raise Ambiguous("could have the day or the month first: save the dates as YYYY-MM-DD")
        return orders.pop()


def _nested_value(text: str) -> Any:
    """JSON, or the Python literal that the downloads of 2024 and 2025 have."""
    try:
        with suppress(ValueError):
            return json.loads(text, parse_constant=lambda name: None)
        # By way of JSON, which refuses the sets and bytes that a literal can hold.
        return json.loads(json.dumps(ast.literal_eval(_BARE_NAN.sub("None", text))), parse_constant=lambda name: None)
    except (RecursionError, MemoryError, SyntaxError, TypeError):
        raise ValueError from None


def _plain_object(text: str) -> Any:
    try:
        return text.startswith("{") and text.isascii() and orjson.loads(text)
    except ValueError:
        return None


def _is_plain_time(text: str) -> bool:
    return bool(_PLAIN_TIME.fullmatch(text) and datetime.fromisoformat(text))


def _only_offsets(name: str | None, offset: int | None) -> int | None:
    """Names such as CST stand for several zones."""
    if name and offset is None:
        raise ValueError
    return offset
