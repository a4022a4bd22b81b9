"""Dates as a model writes them, in the athlete's zone."""

import calendar
import re
from datetime import date, datetime

from wearables.days import DAY, Span
from wearables.errors import UserError
from wearables.text import quoted

RELATIVE = re.compile(r"([+-])\s*(\d{1,5})\s*([dwmy])", re.ASCII)
WORDS = {"today": 0, "yesterday": -1, "tomorrow": 1}
PLAUSIBLE = Span(date(1900, 1, 1), date(2200, 1, 1))


def read_date(name: str, text: str, today: date) -> date:
    try:
        day = _parse(text.lower().replace("−", "-"), today)
    except (ValueError, OverflowError):
        day = None
    if day is None or day not in PLAUSIBLE:
        raise UserError(
            f"{name} cannot be {quoted(text)}: pass a date such as {today}, today, yesterday, "
            "or an offset such as -6w, +28d, -3m or -1y."
        )
    return day


def _parse(text: str, today: date) -> date:
    if text in WORDS:
        return today + WORDS[text] * DAY
    if not (match := RELATIVE.fullmatch(text)):
        # A time of day is tolerated, and the date is taken as written.
        return datetime.fromisoformat(text.upper()).date()
    count, unit = int(match[1] + match[2]), match[3]
    if unit in "dw":
        return today + count * (7 if unit == "w" else 1) * DAY
    year, month = divmod(today.year * 12 + today.month - 1 + count * (12 if unit == "y" else 1), 12)
    return date(year, month + 1, min(today.day, calendar.monthrange(year, month + 1)[1]))


def read_span(today: date, days_back: int, start_date: str | None, end_date: str | None) -> Span:
    end = read_date("end_date", end_date, today) if end_date else today
    if not start_date:
        return Span.ending(end, days_back)
    start = read_date("start_date", start_date, today)
    return Span(*sorted((start, end))) if end_date else Span(start, max(start, end))
