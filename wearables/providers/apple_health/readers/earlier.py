"""What earlier exports left. Each is the whole history, so one person's agree on every day that they share."""

from collections.abc import Iterator

from django.db.models import QuerySet

from wearables.basics import fast_json
from wearables.basics.errors import UserError
from wearables.models import Document
from wearables.providers.apple_health.names import EXPORTS, SOURCE
from wearables.providers.records import Payload, Record

FEWEST_TELLING_DAYS, MOST_ALIKE_BY_CHANCE = 7, 0.1


class Earlier:
    def __init__(self, athlete_id: int, made_at: int) -> None:
        self._documents: QuerySet[Document] = Document.objects.filter(
            connection__athlete=athlete_id, connection__provider=SOURCE
        )
        exports = self._documents.filter(collection=EXPORTS)
        self.has_newer = any(each.payload["made_at"] > made_at for each in exports)

    def beside(self, collection: str, records: Iterator[Record]) -> Iterator[Record]:
        """The version of each day that is to stay. Refuses what is plainly someone else's."""
        bodies = dict(self._documents.filter(collection=collection).values_list("remote_id", "body"))
        compared = alike = 0
        for record in records:
            stored = fast_json.loads(bodies.pop(record.remote_id)) if record.remote_id in bodies else None
            if stored and (ours := _parts(stored)).keys() & (theirs := _parts(record.payload)).keys():
                compared += 1
                alike += any(part in theirs.get(key, ()) for key, parts in ours.items() for part in parts)
            yield Record(record.remote_id, record.day, stored) if stored and self.has_newer else record
        if compared >= FEWEST_TELLING_DAYS and alike < MOST_ALIKE_BY_CHANCE * compared:
            raise UserError(
                f"On {compared - alike:,} days that are already stored, this export has other readings, so it looks "
                "like someone else's and nothing was stored: check the file. If the earlier one was wrong, undo it."
            )


def _parts(day: Payload) -> dict[str, list[object]]:
    """By kind, and without the devices' names, which can change."""
    found: dict[str, list[object]] = {}
    for series in day.get("series", ()):
        found.setdefault(series["kind"], []).append(series.get("readings") or series.get("quarters"))
    for stay in day.get("stays", ()):
        found.setdefault("sleep", []).append((stay["start"], stay["course"]))
    return found
