"""Folds exports into one history, in whichever order they come. People edit, rename and delete entries in the app."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from wearables.basics.days import DAY, Span
from wearables.providers.records import Payload
from wearables.providers.whoop.normalize.entries import TIMES, day_of_cycle

FEWEST_DAYS_TO_TELL = 7
# If more are missing from a newer file, it was filtered in a spreadsheet, and they were not deleted in the app.
MOST_DELETED_SHARE = 0.05


class Key(NamedTuple):
    collection: str
    remote_id: str


Entries = dict[Key, Payload]


def _minute(stamp: str) -> int:
    return int(datetime.fromisoformat(stamp).timestamp() // 60)


def _day(entry: Payload) -> date:
    return date.fromisoformat(entry["day"])


def latest_cycle(entries: Iterable[Payload]) -> int:
    """An export does not say when it was made, but a later one reaches further."""
    return max(map(_minute, {each["cycle_start"] for each in entries}), default=0)


def standing(entry: Payload) -> tuple[bool, int, int]:
    """Of two rows of one file with the same id, the higher stands."""
    return bool(entry.get("is_yes")), _minute(entry.get("end") or entry["cycle_start"]), len(entry)


def _completed(entry: Payload, other: Payload) -> Payload:
    """With the columns, and the seconds, that only the other has."""
    columns = {name: value for name, value in other.items() if name != "notes"} | entry
    times = [name for name in TIMES if name in entry]
    if any(datetime.fromisoformat(entry[name]).second for name in times):
        return columns
    return columns | {name: other[name] for name in times if _minute(entry[name]) == _minute(other[name])}


def _are_one(entry: Payload, other: Payload) -> bool:
    (start, end), (other_start, other_end) = ((_minute(each["start"]), _minute(each["end"])) for each in (entry, other))
    return 2 * (min(end, other_end) - max(start, other_start)) > min(end - start, other_end - other_start)


@dataclass
class History:
    """Of collections that one file fills."""

    entries: Entries
    listed: set[Key] = field(default_factory=set)
    """Those that the files have."""

    def add(self, given: Entries, *, would_list: Callable[[Payload], bool]) -> None:
        """`would_list` says whether an entry's absence from this file means that it was deleted."""
        lead = latest_cycle(given.values()) - latest_cycle(self.entries.values())
        unlisted = defaultdict(list)
        for key in self.entries.keys() - given.keys():
            unlisted[_day(self.entries[key])].append(key)
        for key, entry in given.items():
            near = (each for step in (-1, 0, 1) for each in unlisted.get(_day(entry) + step * DAY, ()))
            edited = sorted(
                k for k in near if "start" in entry and k in self.entries and _are_one(entry, self.entries[k])
            )
            if lead >= 0:
                earlier = [self.entries.pop(each) for each in (key, *edited) if each in self.entries]
                self.entries[key] = _completed(entry, earlier[0]) if earlier else entry
            elif key in self.entries or not edited:
                self.entries[key] = _completed(self.entries.get(key, entry), entry)
            self.listed.add(key)
        if lead > 0:
            self._drop_deleted(given, would_list)

    def _drop_deleted(self, given: Entries, would_list: Callable[[Payload], bool]) -> None:
        days = list(map(_day, given.values()))
        # A file that was shortened may have only part of its first day.
        span = Span(min(days) + DAY, max(days))
        due = [key for key, entry in self.entries.items() if _day(entry) in span and would_list(entry)]
        if len(deleted := [key for key in due if key not in given]) <= max(1, MOST_DELETED_SHARE * len(due)):
            for key in deleted:
                del self.entries[key]


class Likeness:
    """The files do not say whose they are, but two people do not fall asleep in the same minute for a week."""

    def __init__(self) -> None:
        self._starts: dict[date, set[int]] = defaultdict(set)

    def differing_days(self, entries: Iterable[Payload]) -> int:
        """Against all that it was given before. Zero unless they are another person's."""
        own = defaultdict(set)
        for stamp in {each["cycle_start"] for each in entries}:
            own[day_of_cycle(datetime.fromisoformat(stamp))].add(_minute(stamp))
        shared = own.keys() & self._starts.keys()
        # A spreadsheet may round the seconds where another cuts them off.
        differing = sum(all(abs(a - b) > 1 for a in own[day] for b in self._starts[day]) for day in shared)
        for day, minutes in own.items():
            self._starts[day] |= minutes
        return differing if len(shared) >= FEWEST_DAYS_TO_TELL and differing > 0.75 * len(shared) else 0
