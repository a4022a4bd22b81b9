"""The dates of Strava's `activities.csv`: UTC, in the words and the order of the account's language."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

# How each month's name begins, in Strava's languages and their neighbours.
MONTHS = (
    "jan|jän|ene|gen|янв|sty",
    "feb|fév|fev|фев|lut",
    "mar|mär|mrz|mrt|maa|мар",
    "apr|avr|abr|апр|kwi",
    "may|mai|mei|mag|maj|ма[йя]",
    "jun|juin|giu|июн|cze",
    "jul|juil|lug|июл|lip",
    "aug|aoû|aou|ago|agu|agt|авг|sie",
    "sep|set|сен|wrz",
    "oct|okt|ott|out|окт|paź",
    "nov|ноя|lis",
    "dec|dez|déc|dic|des|дек|gru",
)
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?|(\d{1,2})\.(\d\d)\.(\d\d)$")
_AFTERNOON, _MORNING = re.compile(r"\bp\.?\s?m\b|下午|午後|오후"), re.compile(r"\ba\.?\s?m\b|上午|午前|오전")
UNREADABLE = "its date cannot be read"
AMBIGUOUS = "nothing tells whether its date has the day or the month first, so import the file as it was downloaded"


def _numbers(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"[0-9]{1,4}", _CLOCK.sub(" ", text, count=1))]


def _month_named(text: str) -> int | None:
    return next((n for n, starts in enumerate(MONTHS, 1) if re.search(rf"(?<![^\W\d_])({starts})", text)), None)


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """For dates that are all numbers, with the year last."""
    votes = set()
    for text in map(str.lower, texts):
        if not _month_named(text) and len(numbers := _numbers(text)) == 3 and numbers[0] <= 31:
            votes |= {True} if numbers[0] > 12 or re.match(r"\d+\.", text) else {False} if numbers[1] > 12 else set()
    return votes.pop() if len(votes) == 1 else None


def moment(text: str, day_first: bool | None) -> float | str:
    """Seconds since 1970, or why not."""
    text = text.lower()
    clock, numbers, month = _CLOCK.search(text), _numbers(text), _month_named(text)
    if not clock or len(numbers) != (2 if month else 3):
        return UNREADABLE
    if month:
        year, day = numbers if numbers[0] > 31 else numbers[::-1]
    elif numbers[0] > 31:
        year, month, day = numbers
    elif day_first is None and numbers[0] != numbers[1]:
        return AMBIGUOUS
    else:
        day, month, year = numbers if day_first else (numbers[1], numbers[0], numbers[2])
    hour, minute, second = (int(each or 0) for each in (clock.groups()[:3] if clock[1] else clock.groups()[3:]))
    if (is_afternoon := bool(_AFTERNOON.search(text))) or _MORNING.search(text):
        hour = hour % 12 + 12 * is_afternoon
    with suppress(ValueError):
        return datetime(year + 2000 * (year < 100), month, day, hour, minute, second, tzinfo=UTC).timestamp()
    return UNREADABLE
