"""One night in full, as any source gives it."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from wearables.analysis.summary import MINUTES_A_DAY
from wearables.metrics import Value

Stage = Literal["deep", "light", "rem", "awake"]
SHORTEST_NIGHT_S = 2 * 3600
TIMING = ("total_h", "naps_h", "bedtime", "wake_time", "utc_offset_h", "night_status", "asleep_spans")


@dataclass(frozen=True)
class StageSpan:
    start: datetime
    end: datetime
    stage: Stage


@dataclass(frozen=True)
class Sleep:
    """One stay in bed. Its start and end each carry the UTC offset of the local clock at that moment."""

    start: datetime
    end: datetime
    asleep_s: float | None
    stages: list[StageSpan]
    hrv_ms: dict[datetime, float]
    heart_rate_bpm: dict[datetime, float]
    """All three are in time order, and leave out what was not measured."""

    @property
    def length(self) -> timedelta:
        """Also across a change of the clocks."""
        return self.end.astimezone(UTC) - self.start.astimezone(UTC)


@dataclass(frozen=True)
class NightRecord:
    parts: list[Sleep]
    """In time order. A split night has several."""
    main: Sleep | None
    """The part that the night's vitals are of."""
    naps: list[Sleep]
    hrv_measure: Literal["rmssd", "sdnn"] = "rmssd"
    notes: tuple[str, ...] = ()


def timing(night: NightRecord, day: date) -> dict[str, Value | None]:
    """The metrics of `TIMING`, for the day of waking."""
    values: dict[str, Value | None] = {}
    if night.parts or night.naps:
        values["naps_h"] = sum(nap.asleep_s or 0 for nap in night.naps) / 3600
    if not night.parts:
        return values
    woke, slept = night.parts[-1].end, [part.asleep_s for part in night.parts]
    return values | {
        "total_h": None if None in slept else sum(filter(None, slept)) / 3600,
        "bedtime": clock_minutes(night.parts[0].start),
        "wake_time": clock_minutes(woke),
        "utc_offset_h": (woke.utcoffset() or timedelta()) / timedelta(hours=1),
        "night_status": "split" if len(night.parts) > 1 else None,
        "asleep_spans": " ".join(sorted(asleep_span(each.start, each.end, day) for each in night.parts + night.naps)),
    }


def asleep_span(start: datetime, end: datetime, day: date) -> str:
    """In minutes from the start of `day`, by the local clock."""
    return ":".join(str((each.date() - day).days * MINUTES_A_DAY + clock_minutes(each)) for each in (start, end))


def clock_minutes(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute
