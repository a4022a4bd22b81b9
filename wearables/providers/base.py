"""The whole description of a source. Nothing outside its folder knows more of it than this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal
from zoneinfo import ZoneInfo

from wearables.analysis.nights import NightRecord
from wearables.basics.days import Span
from wearables.metrics import CUSTOM_PREFIX, metric_key
from wearables.models import Connection, Coverage
from wearables.providers.records import Batch, Facts, Payload, Record, Row, Values

if TYPE_CHECKING:
    from wearables.access import Authorised
    from wearables.analysis.pace import PaceUnit
    from wearables.analysis.sports import PaceUnits
    from wearables.models import Activity, Event
    from wearables.providers.activities import Dated, DeviceZones, Interval, Particulars, Recording
    from wearables.queries.efforts import Efforts
    from wearables.queries.series import Days, Series
    from wearables.sync.store import Packed
    from wearables.transfer.archive import Member
    from wearables.transfer.staging import Intake, Staging

Role = Literal["nights", "activities", "tags", "calendar"]


@dataclass(frozen=True)
class Collection:
    name: str
    noun: str
    """As in "No night recorded on ..."."""
    read: Callable[[Iterable[Any]], Batch]
    metrics: tuple[str, ...] = ()
    daily: Callable[[list[Payload], ZoneInfo], dict[date, Values]] | None = None
    row: Callable[[Payload], Row] | None = None
    night: Callable[[list[Payload]], NightRecord] | None = None
    """Given one day's records, the night in full."""
    facts: Callable[[Payload], Facts] | None = None
    keep_withheld: Callable[[dict[str, Payload], list[Record]], list[Record]] | None = None
    """Given the stored payloads by id and a fresh fetch, puts back what upstream has begun to withhold."""
    role: Role | None = None
    rank: int = 50
    """Among all sources' collections in that role. The lowest wins."""
    lists_whole_days: bool = False
    """A file or a sync has all of a day's records, and so replaces that day. Otherwise records are upserted by id."""
    is_detected: bool = False
    """Of activities: the device guessed them, so they are counted apart from recorded training."""
    detected_by: tuple[str, ...] = ()
    """Of activities: the guests of which that holds. Their rows have no `Measures`."""
    is_loose: bool = False
    """Of activities: each is a file of its own. Several may be one outing, and a day between two is rest."""
    is_scored_here: bool = False
    """Of activities: their rows have `Measures` in place of a load."""
    race_mark: str = ""
    """Of activities: a pattern that the JSON of a race matches."""
    is_answered: bool = False
    """Of tags: each is a Yes or a No, given the next morning. A day with neither is unknown."""
    may_mark_unwell: bool = False
    affects: str = ""
    """A collection whose later days change when one of these records does."""
    scope: str = ""
    dated: bool = True
    every: timedelta = timedelta(minutes=30)
    recent_days: int = 14
    ahead_days: int = 1
    """An evening nap, or a traveller's morning, is already labelled tomorrow."""
    window_days: int = 90
    empty_window_days: int = 1096
    """The stride through stretches of history that hold nothing."""
    prefetch_days: int | None = None
    """Older days are fetched only when asked for. None is all history."""
    utc_days: bool = False
    """Each document holds the `samples` of one UTC day, so a local day draws on its neighbours."""
    is_placed_by_zone: bool = False
    """Its records have only instants. Each is filed within a day of the athlete's, which follows their zone."""
    day_turns_at_h: int = 0
    occasional: bool = False
    """Most days have no record, so a day without one is not worth a note."""
    has_custom_metrics: bool = False

    def open_day(self, coverage: Coverage, zone: ZoneInfo) -> date | None:
        """The day that was still going on when the latest data was fetched or exported."""
        days = [span.end for span in coverage.imported]
        if coverage.synced_at:
            days.append((coverage.synced_at.astimezone(zone) - timedelta(hours=self.day_turns_at_h)).date())
        return max(days, default=None)

    @property
    def follows_zone(self) -> bool:
        return self.draws_on_neighbours or self.is_loose

    @property
    def draws_on_neighbours(self) -> bool:
        return self.utc_days or self.is_placed_by_zone

    @property
    def has_bedtimes(self) -> bool:
        """Each record is a stay in bed, where others hold a night's totals among a day's figures."""
        return "bedtime" in self.metrics

    def holds(self, metric: str) -> bool:
        return metric_key(metric) in self.metrics or (self.has_custom_metrics and metric.startswith(CUSTOM_PREFIX))


@dataclass(frozen=True)
class Job:
    collection: Collection
    span: Span
    recent: bool = False
    asked: bool = False
    """A question is waiting for it."""
    deadline: float | None = None
    """On the monotonic clock."""


@dataclass(frozen=True)
class Fetched:
    """From a source that needs a request for each record, and would otherwise hold up all else for long."""

    raws: list[Any]
    span: Span
    """The latest days of the job, each of them whole. The others are asked for again."""
    details: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By record, its new `Record.details`."""


@dataclass(frozen=True)
class Api:
    fetch: Callable[[Connection, Job], list[Any] | Fetched]
    """Every record of the span or an `UpstreamError`, never a part that passes for the whole."""
    urls: str
    """The dotted path of its pages, of which one is named `connect_<source>`."""
    command: str
    """The dotted path of the class that runs `connect <source>`."""
    revoke: Callable[[Connection], None] | None = None
    least_interval: Callable[[Connection], timedelta] = lambda connection: timedelta()
    """Between routine fetches, where a shared quota calls for more than a collection's own."""
    personal_key: str = ""
    """Set where it takes a key that lapses, and that only its holder may enter: a sentence that says why."""


@dataclass(frozen=True)
class Files:
    accepts: str
    """Completes "give ..."."""
    claims: Callable[[list[Member]], list[Member]]
    read: Callable[[list[Member], Intake], None]
    when_missing: str = ""
    """Follows the name of an athlete who has none."""
    claims_first: bool = False
    """Its archive holds files of kinds that other sources read, such as routes."""
    claims_last: bool = False
    """It claims unknown files beside its own, so other sources are asked first."""
    check_owner: Callable[[Connection, Staging], None] | None = None
    """Refuses what is staged if it looks like someone else's."""
    complete: Callable[[Collection, list[Packed], list[Packed]], list[Packed]] = lambda _, new, earlier: new
    """Gives the records of whole days what only their earlier versions have."""
    mend_export: Callable[[Intake], None] | None = None
    """Corrects staged records that an earlier release misread."""


@dataclass(frozen=True)
class Terms:
    notice: str
    url: str


@dataclass(frozen=True)
class Corrections:
    """For daily values that cannot be shown as they are stored."""

    days: Callable[[Authorised, Connection, Days, Span, bool], Days]
    """The last argument says whether fitness values will be used."""
    keys: Callable[[Authorised, Connection, Sequence[str]], Sequence[str]]
    """Adds the metrics that go with those asked for."""
    notes: Callable[[Authorised, Connection, Span, list[Series]], list[str]]
    impossible: Callable[[Authorised, Connection, Span, set[str]], list[str]]
    """Names what `days` took out of these metrics."""


@dataclass(frozen=True)
class Provider:
    name: str
    label: str
    collections: dict[str, Collection]
    history_start: date = date(1990, 1, 1)
    device: str = ""
    """What people call it, such as "ring"."""
    relays: str = ""
    """It can hold copies of this source's values, which follow that source's sharing."""
    has_guests: bool = False
    """Beside its own device's data it holds that of others: values by `guest_key`, activities by their `device`."""
    api: Api | None = None
    """Only sources with one are synced."""
    files: Files | None = None
    terms: Terms | None = None
    """With these, nothing is shared until the athlete has chosen."""
    night: Callable[[Connection, date, str], NightRecord] | None = None
    """Where a night takes more than one day's records of one collection. The last argument is a guest, or empty."""
    streams: Callable[[Connection, Activity], Recording] | None = None
    laps: Callable[[Connection, Activity], tuple[list[Interval], list[str]]] | None = None
    """With notes."""
    intervals: Callable[[Connection, Activity], tuple[list[Interval], list[str]]] | None = None
    """Those that it detected itself."""
    planned_steps: Callable[[Event, Activity, list[Interval], PaceUnit], dict[int, dict[str, Any]]] | None = None
    """By the place of an interval, what was `planned` for it and the `result`."""
    curves: Callable[[Authorised, str | None, str | None, Span], Efforts] | None = None
    """Its own best efforts, given a kind and a sport."""
    thresholds: Callable[[Authorised, Connection, Span], list[Dated]] | None = None
    heart_zones: Callable[[Authorised, Connection], tuple[dict[str, DeviceZones], date | None]] | None = None
    """Its device's present ones, by family of sports (empty for any), and the day on which they were fetched."""
    particulars: Callable[[Connection, list[Payload]], list[Particulars]] | None = None
    pace_units: Callable[[Connection], PaceUnits] | None = None
    corrections: Corrections | None = None

    @property
    def noun(self) -> str:
        """As in "alex's ring"."""
        return self.device or self.label

    @property
    def in_prose(self) -> str:
        """As in "the ring's data"."""
        return f"the {self.device}" if self.device else self.label

    @property
    def only_relays(self) -> bool:
        """Its nights are copies, and it does not say of which device."""
        return bool(self.relays) and not self.has_guests

    @property
    def is_device(self) -> bool:
        """It measures nights, where others only pass them on."""
        return bool(self.in_role("nights")) and not self.only_relays

    @property
    def can_be_withheld(self) -> bool:
        """The others are kept from assistants by disconnecting and erasing them."""
        return bool(self.terms or self.files)

    @cached_property
    def is_scored_here(self) -> bool:
        return any(each.is_scored_here for each in self.collections.values())

    def in_role(self, role: Role) -> list[Collection]:
        return [each for each in self.collections.values() if each.role == role]

    def collection_of(self, metric: str) -> Collection | None:
        """Where two collections hold a metric, the later one is its home."""
        if metric.startswith(CUSTOM_PREFIX):
            return next((each for each in self.collections.values() if each.has_custom_metrics), None)
        return self._homes.get(metric)

    @cached_property
    def _homes(self) -> dict[str, Collection]:
        return {metric: each for each in self.collections.values() for metric in each.metrics}
