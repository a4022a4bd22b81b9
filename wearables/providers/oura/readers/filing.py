"""Puts a file's records into their layer, and keeps account of what could not be read."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from wearables.basics import fast_json
from wearables.basics.days import Span, describe, runs
from wearables.basics.errors import UserError
from wearables.providers.oura.collections import COLLECTIONS
from wearables.providers.records import CAVEAT, Payload, Unreadable
from wearables.transfer.report import Report, Tally
from wearables.transfer.staging import Layer, Staging
from wearables.transfer.tables.rows import UNREAD, BadRow

MOST_FLAGGED_DAYS = 90
_NESTED = {"contributors", "readiness", "episodes"}


@dataclass
class Filing:
    """Of one layer, which several files may fill."""

    staging: Staging
    layer: Layer
    report: Report
    _contents: set[bytes] = field(default_factory=set)
    _ids: set[str] = field(default_factory=set)
    _file_of_day: dict[date, str] = field(default_factory=dict)

    def add_rows(self, rows: Iterable[tuple[str, Payload]], tally: Tally) -> None:
        """Each with its place in the file. A row that is repeated counts once, and rows without ids stay apart."""
        rows_on: Counter[date] = Counter()
        for where, payload in rows:
            content = hashlib.sha1(fast_json.canonical(payload | {"id": 0}).encode(), usedforsecurity=False).digest()
            if content in self._contents:
                continue
            if not re.fullmatch(r"[!-~]{1,200}", payload.get("id") or "") or payload["id"] in self._ids:
                payload["id"] = _id_from_content(payload)
            self._contents.add(content)
            self._ids.add(payload["id"])
            if day := self.add(payload, tally, where):
                tally.count(day)
                rows_on[day] += 1
                if (other := self._file_of_day.setdefault(day, tally.name)) != tally.name:
                    raise UserError(
                        f"{other} and {tally.name} disagree about {day}, so nothing was stored: "
                        "import one export at a time, the older first."
                    )
        doubled = [day for day, count in rows_on.items() if count > 1]
        if doubled and self.layer.collection.startswith("daily_"):
            self.report.notes.append(f"{tally.name} has several rows for {describe(runs(doubled))}. One counts.")

    def add(self, payload: Payload, tally: Tally, where: str) -> date | None:
        """Through the very reader that the API's records pass."""
        read = COLLECTIONS[self.layer.collection].read
        unread = payload.pop(UNREAD, [])
        batch = read([payload])
        if (
            batch.unreadable
            and (misshapen := set(batch.unreadable[0].reason.removeprefix("bad ").split(", "))) <= _NESTED
        ):
            unread += sorted(misshapen)
            batch = read([{name: value for name, value in payload.items() if name not in misshapen}])
        for bad in batch.unreadable:
            skip(tally, where, BadRow(bad.reason, bad.day), self.layer)
        for record in batch.records:
            self.staging.add(self.layer, record)
            if unread:
                what = ", ".join(name.removesuffix(".items") for name in unread)[:120]
                tally.keep_without(where, what)
                self.layer.caveats[record.day] = Unreadable(None, record.day, f"{CAVEAT}{what} could not be read")
            return record.day
        return None


def _id_from_content(payload: Payload) -> str:
    """Stored ids rest on this form."""
    plain = json.dumps(payload | {"id": 0}, sort_keys=True)
    return f"row-{hashlib.blake2b(plain.encode(), digest_size=12).hexdigest()}"


def skip(tally: Tally, where: str, row: BadRow, *layers: Layer) -> None:
    tally.skip(where, row.reason)
    if row.day:
        for layer in layers:
            layer.unreadable[row.day] = Unreadable(None, row.day, row.reason)


def flag_between(before: str, after: str, row: BadRow, layers: list[Layer]) -> None:
    """A row with no date at all belongs somewhere near its neighbours."""
    first, last = sorted(date.fromisoformat(text[:10]) for text in (before or after, after))
    near = Span(first, last).padded(int(not before or before == after))
    for layer in layers:
        layer.unreadable |= {day: Unreadable(None, day, row.reason) for day in near if near.days <= MOST_FLAGGED_DAYS}


def cover(layer: Layer, span: Span | None) -> None:
    """The days of one file, with those of its skipped rows."""
    skipped = [day for day in layer.unreadable if not any(day in known for known in layer.spans)]
    if days := [*skipped, *([span.start, span.end] if span else [])]:
        layer.spans.append(Span(min(days), max(days)))
