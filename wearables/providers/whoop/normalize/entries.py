"""A row of a file as the entries that are stored. Rows have no ids, so an entry's is made of when it began."""

import hashlib
import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from wearables.basics.days import DAY
from wearables.basics.text import name_key
from wearables.providers.records import Payload
from wearables.providers.whoop.normalize.workouts import is_training

Entries = list[tuple[str, Payload]]
"""Each with its collection."""
TIMES = ("cycle_start", "cycle_end", "start", "end")
# A cycle that begins at 16:00 or later is the next day's.
CYCLE_LEAD = timedelta(hours=8)
_ZONE = re.compile(r"(?:UTC|GMT)? ?(?:Z|([+\-−–])(\d\d?)(?::?([0-5]\d))?)?", re.IGNORECASE)


class Unusable(Exception):
    """Says why, and never quotes the row."""


def placed(row: Payload, home: tzinfo) -> Payload:
    """With each time as a moment, and without its empty cells."""
    match = _ZONE.fullmatch(row.get("zone") or "none")
    if not match or int(match[2] or 0) > 14:
        raise Unusable("no readable time zone")
    offset = timedelta(hours=int(match[2] or 0), minutes=int(match[3] or 0)) * (1 if match[1] == "+" else -1)
    written = {name: datetime.fromisoformat(row[name]) for name in TIMES if row.get(name)}
    moments = {name: each if each.tzinfo else each.replace(tzinfo=timezone(offset)) for name, each in written.items()}
    # A whole cycle is written with one offset, even where the clocks changed in it.
    if any(moments[name].astimezone(home).utcoffset() == offset for name in moments.keys() - {"cycle_end"}):
        moments = {name: datetime.fromisoformat(each.astimezone(home).isoformat()) for name, each in moments.items()}
    return {name: value for name, value in row.items() if value is not None and name != "zone"} | moments


def day_of_cycle(start: datetime) -> date:
    return (start + CYCLE_LEAD).date()


def _entry(row: Payload, day: date, remote_id: str = "") -> Payload:
    # To the minute, since spreadsheets drop the seconds.
    remote_id = remote_id or f"whoop-{row['start'].astimezone(UTC):%Y%m%d%H%M}"
    return row | {name: row[name].isoformat() for name in TIMES if name in row} | {"id": remote_id, "day": str(day)}


def _check_period(row: Payload) -> None:
    if "start" not in row or "end" not in row:
        raise Unusable("no start or no end")


def of_cycle(row: Payload) -> Entries:
    """The cycle that is still open has no end or strain yet, and one without sleep has no night."""
    start, end = row["cycle_start"], row.pop("cycle_end", None)
    totals = {name: row.pop(name) for name in ("strain", "kcal") if name in row}
    day, found = day_of_cycle(start), Entries()
    if row.keys() & {"start", "end"}:
        _check_period(row)
        day = max(day, row["end"].date())
        found.append(("sleep", _entry(row | {"is_nap": False}, row["end"].date())))
    if end and totals:
        found.append(("cycles", _entry({"cycle_start": start, "start": start, "end": end} | totals, day)))
    return found


def of_sleep(row: Payload) -> Entries:
    _check_period(row)
    # Only a nap begins after its cycle did.
    known = {"is_nap": row["start"] > row["cycle_start"], "naps_are_listed": True}
    return [("sleep", _entry(known | row, row["end"].date()))]


def of_workout(row: Payload) -> Entries:
    _check_period(row)
    return [("workouts" if is_training(row.get("name", "")) else "sessions", _entry(row, row["start"].date()))]


def of_answer(row: Payload) -> Entries:
    """The journal is filled in on waking, about the day before the cycle's night."""
    day, question, notes = day_of_cycle(row["cycle_start"]) - DAY, row.get("question", ""), row.get("notes", "")
    about = {"cycle_start": row["cycle_start"], "question": question}
    found = []
    if question and "is_yes" in row:
        answer = about | {"is_yes": row["is_yes"]} | ({"notes": notes} if notes and row["is_yes"] else {})
        found.append(("journal", _entry(answer, day, f"{day}-{_digest(question)}")))
    if notes and not (question and row.get("is_yes")):
        found.append(("journal", _entry(about | {"notes": notes}, day, f"{day}-note-{_digest(question)}")))
    return found


def _digest(question: str) -> str:
    return hashlib.blake2b(name_key(question).encode(), digest_size=6).hexdigest()
