"""One activity for each outing, however many sources have a copy of it."""

from datetime import datetime, timedelta

from wearables.access import Authorised
from wearables.analysis.choosing import Outing, copies
from wearables.basics.days import Span
from wearables.models import Activity, Connection
from wearables.providers.base import Collection
from wearables.providers.registry import provider_of
from wearables.queries import stored

# A stub has a start and no length. A detected workout that begins this soon after is taken to be the same outing.
STUB_LENGTH = timedelta(hours=1)


def distinct_in(who: Authorised, connections: list[Connection], span: Span) -> list[Activity]:
    """Without the loads that are worked out here."""
    homes = [provider_of(each).in_role("activities") for each in connections]
    if len(connections) == 1 and not any(home.is_loose for home in homes[0]):
        return _marked(stored.activities(who, connections[0], span), homes[0])
    rows, outings = [], []
    for place, (connection, own) in enumerate(zip(connections, homes, strict=True)):
        is_loose = any(home.is_loose for home in own)
        # One outing can fall on either side of midnight by two devices.
        found = _marked(stored.activities(who, connection, span.padded(1)), own)
        for rank, row in enumerate(sorted(found, key=lambda each: -each.measures.worth) if is_loose else found):
            rows.append(row)
            # A ring's own source comes before its copy among guests.
            is_guess_of_guest = any(row.device in home.detected_by for home in own)
            outings.append(_outing(row, (len(connections), 0) if is_guess_of_guest else (place, rank * is_loose)))
    standing_for = copies(outings)
    aliases = {row.known_as: standing_for.get(at, at) for at, row in enumerate(rows) if row.known_as}
    standing_for |= {
        at: aliases[row.remote_id] for at, row in enumerate(rows) if row.is_stub and row.remote_id in aliases
    }
    for at, kept in standing_for.items():
        rows[kept].fills_stub |= rows[at].is_stub
        if rows[at].measured:
            _inherit(rows[kept], rows[at])
    found = [row for at, row in enumerate(rows) if at not in standing_for and row.day in span]
    return sorted(found, key=lambda each: (each.start_local, each.remote_id))


def _marked(rows: list[Activity], homes: list[Collection]) -> list[Activity]:
    are_all, guessers = any(home.is_detected for home in homes), {name for home in homes for name in home.detected_by}
    for row in rows:
        row.is_detected = are_all or row.device in guessers
    return rows


def _outing(row: Activity, source: tuple[int, int]) -> Outing:
    length = STUB_LENGTH if row.is_stub else timedelta(0, row.elapsed_s or row.moving_s or row.ignored_s or 60)
    breaks, is_entered = (row.measures.breaks, row.measures.is_entered) if row.measured else ((), False)
    moving = timedelta(0, row.moving_s) if row.moving_s and not breaks else None
    start = datetime.fromisoformat(row.start_local)
    return Outing(
        source, row.sport, start, row.started_at, length, row.is_detected, row.is_stub, breaks, moving, is_entered
    )


def _inherit(kept: Activity, copy: Activity) -> None:
    kept.name = kept.name or copy.name
    if kept.measured:
        kept.sport = copy.sport if kept.sport == "Other" else kept.sport
        kept.copies = (*(each for each in kept.copies if each != copy), copy)
