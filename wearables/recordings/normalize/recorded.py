"""What any kind of activity file says, before anything is worked out."""

from dataclasses import dataclass, field

from wearables.analysis.loads import Setting
from wearables.analysis.zones import Method

# A point a second for four and a half days.
MOST_POINTS = 400_000
Point = dict[str, float]
"""`time` is in seconds since 1970. The other keys are the names of streams."""


class Unusable(Exception):
    """Completes "Skipped ride.fit: ...". It never quotes the file."""


@dataclass
class Totals:
    """Of a session or a lap, as the device gives them."""

    start: float | None = None
    elapsed_s: float | None = None
    timer_s: float | None = None
    distance_m: float | None = None
    climb_m: float | None = None
    kcal: float | None = None
    avg_hr: float | None = None
    max_hr: float | None = None
    avg_watts: float | None = None
    max_watts: float | None = None
    normalized_watts: float | None = None
    cadence_rpm: float | None = None


@dataclass
class Session:
    """One sport of a file."""

    sport: str
    totals: Totals = field(default_factory=Totals)
    points: list[Point] = field(default_factory=list)
    laps: list[Totals] = field(default_factory=list)
    name: str = ""
    is_indoor: bool = False
    rpe: float | None = None
    feel: int | None = None
    settings: dict[Setting, float] = field(default_factory=dict)
    hr_floors: tuple[int, ...] = ()
    hr_zones_s: tuple[float, ...] = ()
    """Below zone 1, then in each. In a pool, a device leaves out the rests that its pulse curve has."""
    hr_method: Method | None = None


@dataclass
class Recorded:
    kind: str
    sessions: list[Session] = field(default_factory=list)
    device: str = ""
    offset_s: int | None = None
    is_local_time: bool = False
    """The file has no UTC, so its times are by the athlete's clock."""
    pauses: list[tuple[float, float]] = field(default_factory=list)
    beats: list[tuple[float, list[int]]] = field(default_factory=list)
    """Intervals in milliseconds, each run with the time of the point that it followed."""
    is_cut: bool = False
    is_damaged: bool = False


def add_point(points: list[Point], point: Point) -> None:
    if len(points) >= MOST_POINTS:
        raise Unusable(f"it has over {MOST_POINTS:,} points, so split it into days")
    points.append(point)
