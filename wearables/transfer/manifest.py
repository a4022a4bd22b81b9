"""The description inside this server's own export: whose it is, and which days it accounts for."""

from datetime import date
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field

from wearables.analysis.loads import Setting
from wearables.models.people import LIMITS
from wearables.providers.records import Day, Shape

FORMAT, VERSION = "wearables-mcp export", 1
MANIFEST, DOCUMENTS, DETAILS = "manifest.json", "documents.jsonl", "details.jsonl"
# The first exports lack this one.
JOURNAL = "journal.jsonl"
# The number of lines in those three. It is a file of its own because it is known last.
COUNTS = "counts.json"
FILES = (MANIFEST, DOCUMENTS, DETAILS, JOURNAL, COUNTS, "daily_metrics.csv", "activities.csv", "tags.csv")
ORIGINS = ("sync", "export", "trends")

Days = list[tuple[Day, Day]]
Since = Annotated[str, AfterValidator(lambda day: day and str(date.fromisoformat(day)))]
Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=200)]


class Skipped(Shape):
    start: Day
    end: Day
    reason: Line
    seen_at: float


class ExportedCoverage(Shape):
    fetched_days: Days
    stale_days: Days
    imported_days: Days
    unreadable: list[Skipped]
    synced_at: AwareDatetime | None
    open_day: date | None


class ExportedConnection(Shape):
    provider: Line
    sandbox: bool
    account_id: Line
    account_name: Line
    ring_fields: list[Line] | None
    shared: bool
    coverage: dict[str, ExportedCoverage]


class ExportedAthlete(Shape):
    name: Line
    timezone: Line
    learned_timezone: Line
    preferred_source: Line
    sleep_need_h: float = Field(ge=4, le=12)
    allows_location: bool
    allows_cycle: bool
    allows_stdio: bool
    withheld: list[Line] = []
    closed_by_owner: list[Line] = []
    former_ring_fields: list[Line] = []
    thresholds: dict[Setting, dict[Since, float]] = {}


class Manifest(Shape):
    format: str
    version: int
    exported_at: AwareDatetime
    athlete: ExportedAthlete
    connections: list[ExportedConnection]

    @property
    def withheld(self) -> set[str]:
        """The first exports gave these only as flags."""
        limits = {limit for limit in LIMITS if not getattr(self.athlete, f"allows_{limit}")}
        return {*self.athlete.withheld, *limits, *(each.provider for each in self.connections if not each.shared)}
