"""What normalisers produce. Pure: no Django here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from wearables.metrics import Value

Payload = dict[str, Any]
Values = dict[str, Value | None]

# The day under which records with no date of their own are filed.
UNDATED = date(1970, 1, 1)
# Starts the reason of an `Unreadable` whose record was kept. The rest of the reason says what it lacks.
CAVEAT = "kept: "
# The kind of a tag's row that only says that it did not happen on that day.
ANSWERED_NO = "answered_no"


def _in_living_memory(day: date) -> date:
    if not 1970 <= day.year <= 2200:
        raise ValueError("out of range")
    return day


def _as_local_time(moment: datetime) -> datetime:
    _in_living_memory(moment.date())
    return moment.replace(tzinfo=None)


Day = Annotated[date, AfterValidator(_in_living_memory)]
LocalTime = Annotated[datetime, AfterValidator(_as_local_time)]
RemoteId = Annotated[str, Field(pattern=r"^[!-~]{1,200}$")]


class Shape(BaseModel):
    """The fields of an upstream record that we use. Others are stored and ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


@dataclass(frozen=True)
class Record:
    remote_id: str
    day: date
    payload: Payload
    withheld: bool = False
    details: dict[str, Any] = field(default_factory=dict)
    """Of a file, by key: what is too large for the payload, such as streams. It stays as long as the record.
    Bytes are taken to be compressed JSON."""


class Samples(NamedTuple):
    """Of heart rate, by the column."""

    seconds: Sequence[float]
    """Since 1970."""
    times: Sequence[str]
    """As they were written."""
    bpm: Sequence[float]
    sources: Sequence[str | None]


@dataclass(frozen=True)
class Unreadable:
    remote_id: str | None
    day: date | None
    reason: str


@dataclass
class Batch:
    records: list[Record] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)


@dataclass(frozen=True)
class TagRow:
    kind: str
    name: str
    comment: str
    start_day: date
    end_day: date | None
    start_time: str
    end_time: str
    about_cycle: bool = False
    comment_about_cycle: bool = False


@dataclass(frozen=True)
class ActivityRow:
    remote_id: str
    day: date
    start_local: str
    """Empty where only UTC is known. Then it and `day` follow the athlete's zone."""
    started_at: datetime | None = None
    sport: str = ""
    name: str = ""
    elapsed_s: float | None = None
    distance_m: float | None = None
    kcal: float | None = None
    moving_s: float | None = None
    load: float | None = None
    intensity_pct: float | None = None
    avg_watts: float | None = None
    avg_hr: float | None = None
    speed_mps: float | None = None
    intensity_mix_s: list[float] | None = None
    intensity_basis: str = ""
    device: str = ""
    paired_event_id: str = ""
    is_stub: bool = False
    is_kept_copy: bool = False
    ignored: list[str] = field(default_factory=list)
    ignored_s: float | None = None
    climb_m: float | None = None
    impossible: dict[str, float] | None = None
    known_as: str = ""
    measured: str = ""


@dataclass(frozen=True)
class EventRow:
    remote_id: str
    category: str
    start_day: date
    end_day: date
    sport: str
    name: str
    description: str
    load: float | None
    moving_s: float | None
    distance_m: float | None
    paired_activity_id: str
    hidden: bool


Row = TagRow | ActivityRow | EventRow


@dataclass(frozen=True)
class Facts:
    """What a profile says that bears on other data."""

    timezone: str
    ring_fields: list[str]


def unreadable(raw: Any, error: ValidationError, day_field: str) -> Unreadable:
    """Names the fields at fault, and never their values."""
    fields = sorted({str(detail["loc"][0]) for detail in error.errors() if detail["loc"]})
    known = raw if isinstance(raw, dict) else {}
    try:
        day = _in_living_memory(date.fromisoformat(str(known.get(day_field))[:10]))
    except ValueError:
        day = None
    remote_id = str(known["id"]) if known.get("id") else None
    return Unreadable(remote_id, day, f"bad {', '.join(fields)}" if fields else "not a record")


def reader(shape: type[Shape], day_field: str = "day") -> Callable[[Iterable[Any]], Batch]:
    """Files each record that fits `shape` under its id, and its own day if it has one."""

    def read(raws: Iterable[Any]) -> Batch:
        batch = Batch()
        for raw in raws:
            try:
                fields = vars(shape.model_validate(raw))
            except ValidationError as error:
                batch.unreadable.append(unreadable(raw, error, day_field))
            else:
                day = fields.get(day_field, UNDATED)
                batch.records.append(Record(str(fields["id"]), day.date() if isinstance(day, datetime) else day, raw))
        return batch

    return read


def scaled(value: float | None, divisor: float) -> float | None:
    return None if value is None else value / divisor
