"""One activity in full, as any source gives it. Pure: no Django here."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from wearables.analysis.loads import Histogram, Setting
from wearables.analysis.streams import Sample
from wearables.analysis.zones import Kind, Method, Range

MEASURES = {"power": "power", "hr": "heart rate", "pace": "pace and speed", "time": "time"}
"""What an athlete can mark as bad."""


def named(measures: Collection[str]) -> str:
    return ", ".join(noun for measure, noun in MEASURES.items() if measure in measures)


@dataclass(frozen=True)
class DeviceZones:
    """Heart-rate zones as a device has them. Any part may be unknown."""

    floors: tuple[int, ...] = ()
    method: Method | None = None
    seconds: tuple[float, ...] = ()
    """Of an activity, as its source counted them: below zone 1, then in each."""
    rests_on: dict[Setting, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Particulars:
    """The figures that an activity's row has no room for."""

    elapsed_s: float | None = None
    is_indoor: bool = False
    is_race: bool = False
    grade_adjusted_mps: float | None = None
    normalized_watts: float | None = None
    ftp_w: float | None = None
    work_j: float | None = None
    max_hr: float | None = None
    cadence_rpm: float | None = None
    right_side_pct: float | None = None
    decoupling_pct: float | None = None
    efficiency_factor: float | None = None
    temperature_c: float | None = None
    feel: int | None = None
    rpe: float | None = None
    compliance_pct: float | None = None
    gear: str | None = None
    description: str = ""
    zone_times_s: dict[str, list[float]] = field(default_factory=dict)
    zones: dict[Kind, list[Range]] = field(default_factory=dict)
    sweet_spot_s: float | None = None
    notes: list[str] = field(default_factory=list)
    thresholds: dict[Setting, float] = field(default_factory=dict)
    """Those that were set on its day. No estimate is among them."""
    histograms: dict[Kind, Histogram] = field(default_factory=dict)
    """In place of zones, where those are worked out here."""
    device_zones: DeviceZones = field(default_factory=DeviceZones)
    below_hr_zones_s: float | None = None
    """Where zone 1 has a floor."""
    hr_zones_from: str = ""
    """Whose they are, for an athlete who has more than one kind."""


class Dated(NamedTuple):
    """A threshold, from a day on."""

    setting: Setting
    family: str
    """Of sports. Empty for any."""
    since: date
    value: float


@dataclass(frozen=True)
class Recording:
    times: list[float]
    streams: dict[str, list[Sample]]
    """Such as watts, heartrate, cadence, velocity_smooth, distance, altitude, lat and lng."""
    notes: list[str]
    bad_pace: list[bool]
    """By sample, whether the athlete marked its pace as bad. The distance stream is whole all the same."""


@dataclass(frozen=True)
class Interval:
    """A lap, or a stretch that was detected."""

    kind: str
    label: str
    start_s: float | None
    elapsed_s: float | None
    distance_m: float | None
    avg_watts: float | None
    max_watts: float | None
    avg_hr: float | None
    max_hr: float | None
    cadence_rpm: float | None
    speed_mps: float | None
    grade_adjusted_mps: float | None
