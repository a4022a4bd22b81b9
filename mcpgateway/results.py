"""The shape of results: compact JSON that says where it came from and never ends silently."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mcpgateway.registry import Result
from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.basics.figures import compact as compact
from wearables.basics.figures import rounded as rounded
from wearables.basics.figures import scaled as scaled
from wearables.queries.gaps import Provenance

MAX_BYTES = 20_000
# Left free for the sentence that says how to get the rest, and for those on how the arguments were read.
NOTE_BYTES = 700


def encode(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=str)


def size(value: Any) -> int:
    return len(encode(value).encode())


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Result:
    """Columns that are empty in every row are dropped."""
    cells = [[None if cell == "" else cell for cell in row] for row in rows]
    used = [index for index in range(len(columns)) if any(row[index] is not None for row in cells)]
    return {"columns": [columns[index] for index in used], "rows": [[row[i] for i in used] for row in cells]}


def table_of(records: Sequence[dict[str, Any]]) -> Result:
    """From records that all have the same keys."""
    return table(list(records[0]) if records else [], (list(record.values()) for record in records))


def period(span: Span) -> Result:
    return {"start": str(span.start), "end": str(span.end), "days": span.days}


def answer(who: Authorised, body: Result, provenance: Provenance, notes: Iterable[str] = ()) -> Result:
    synced_at = who.athlete.local_minute(provenance.synced_at) if provenance.synced_at else None
    trailer = {
        "source": "+".join(provenance.sources),
        "synced_at": synced_at,
        "notes": [*provenance.notes, *notes],
    }
    return {"athlete": who.athlete.name, **body, **compact(trailer)}


def add_note(result: Result, note: str) -> Result:
    result.setdefault("notes", []).append(note)
    return result


def fitting(items: Iterable[Any], beside: Result) -> list[Any]:
    """As many of the first `items` as fit in one result with `beside`."""
    room = MAX_BYTES - NOTE_BYTES - size(beside)
    taken = []
    for item in items:
        room -= size(item) + 1
        if room < 0:
            break
        taken.append(item)
    return taken


def paged(result: Result, key: str, items: Iterable[Any], *, matched: int, offset: int) -> Result:
    """Fill `result[key]` from `items`, which start at `offset`, and say how to get any that remain."""
    result[key] = []
    result[key] = fitting(items, result)
    result["matched"] = matched
    shown = len(result[key])
    if offset >= matched > 0:
        add_note(result, f"There are only {matched} entries: pass an offset below that.")
    elif offset + shown < matched:
        result["next_offset"] = offset + max(shown, 1)
        problem = f"Showing {shown} of {matched}" if shown else "The entry at this offset is too large to show"
        add_note(result, f"{problem}. For more, repeat the call with offset={result['next_offset']}.")
    return result


def paged_table(
    who: Authorised, head: Result, records: Sequence[Result], provenance: Provenance, offset: int | None
) -> Result:
    whole = table_of(records[offset or 0 :])
    return paged(answer(who, head | whole, provenance), "rows", whole["rows"], matched=len(records), offset=offset or 0)


def keep_latest(result: Result, advice: Callable[[list[Any]], str]) -> Result:
    """Drop the oldest rows that do not fit. `advice` gets the newest row dropped and says how to get it."""
    if size(result) <= MAX_BYTES - NOTE_BYTES:
        return result
    rows = result["rows"]
    kept = len(fitting(reversed(rows), result | {"rows": []}))
    result["rows"], result["matched"] = rows[len(rows) - kept :], len(rows)
    return add_note(result, f"Only the latest {kept} of {len(rows)} rows fit. {advice(rows[-kept - 1])}")
