"""Remembers which days had records that could not be read, so that answers can say so."""

import logging
from collections.abc import Iterable
from datetime import datetime

from wearables.days import Span
from wearables.models import Coverage
from wearables.providers.records import Unreadable

logger = logging.getLogger(__name__)

MOST_KEPT = 50


def note(coverage: Coverage, span: Span, skipped: Iterable[Unreadable], now: datetime) -> None:
    """Replace what was noted for `span`."""
    elsewhere = [
        entry
        for entry, where in zip(coverage.unreadable, coverage.unreadable_spans, strict=True)
        if not (where.start in span or where.end in span)
    ]
    found = [
        {
            "start": str(bad.day or span.start),
            "end": str(bad.day or span.end),
            "reason": bad.reason,
            "seen_at": now.timestamp(),
        }
        for bad in skipped
        if bad.day is None or bad.day in span
    ]
    entries = sorted(elsewhere + found, key=lambda entry: entry["end"])
    if len(entries) > MOST_KEPT:
        # The oldest are folded into one entry, so that their days stay flagged.
        oldest, entries = entries[: 1 - MOST_KEPT], entries[1 - MOST_KEPT :]
        entries.insert(0, oldest[-1] | {"start": min(entry["start"] for entry in oldest)})
    if len(entries) > len(coverage.unreadable):
        logger.warning("Connection %s: skipped unreadable %s records.", coverage.connection_id, coverage.collection)
    coverage.unreadable = entries
