"""Best efforts for exactly the range asked, and for the range of equal length before it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from wearables.analysis.pace import MILE_M, PaceUnit
from wearables.analysis.sports import sport_key
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.text import quoted
from wearables.models import Activity
from wearables.queries import gaps

DURATIONS = {
    **{seconds: f"{seconds} s" for seconds in (5, 15, 30)},
    **{60 * minutes: f"{minutes} min" for minutes in (1, 2, 5, 10, 20, 30, 60, 120)},
}
RUN_DISTANCES = {
    400: "400 m",
    1000: "1 km",
    MILE_M: "mile",
    5000: "5 km",
    10_000: "10 km",
    21_097.5: "half marathon",
    42_195: "marathon",
}
SWIM_DISTANCES = {metres: f"{metres} m" for metres in (50, 100, 200, 400, 800, 1500, 3000)}
USUAL_SPORT = {"power": "Ride", "pace": "Run"}
# A best is a maximum, so it grows with the number of tries alone.
FEWEST, MOST_UNEVEN = 3, 3


@dataclass(frozen=True)
class Best:
    value: float
    """Watts, beats a minute, or for pace the elapsed seconds."""
    per_kg: float | None
    day: date | None
    activity_id: str | None


Curve = dict[float, Best]
"""By seconds, or for pace by metres."""


def balanced(count: int, other: int) -> bool:
    return max(count, other) <= MOST_UNEVEN * min(count, other)


def has_measure(kind: str, activity: Activity) -> bool:
    values = {"power": activity.avg_watts, "hr": activity.avg_hr, "pace": activity.speed_mps or activity.distance_m}
    return bool(values[kind]) and kind not in activity.ignored


@dataclass(frozen=True)
class Basis:
    """The activities that best efforts rest on."""

    kind: str
    activities: int
    measured: list[Activity]
    """Those that recorded this kind of data."""

    @classmethod
    def of(cls, kind: str, activities: list[Activity], holders: Collection[str | None]) -> "Basis":
        """`holders` are the ids that the curve names. If only the curve shows the data, any activity may have it."""
        sound = [each for each in activities if kind not in each.ignored]
        measured = [each for each in sound if has_measure(kind, each) or each.remote_id in holders]
        is_unknown = measured and not any(has_measure(kind, each) for each in measured)
        return cls(kind, len(activities), sound if is_unknown else measured)

    def reaching(self, length: float, has_best: bool) -> int:
        """How many lasted these seconds, or for pace these metres."""
        lengths = (a.distance_m if self.kind == "pace" else a.elapsed_s or a.moving_s for a in self.measured)
        return max(int(has_best), sum(each is None or each >= length for each in lengths))


@dataclass(frozen=True)
class Efforts:
    kind: str
    sport: str
    span: Span
    earlier_span: Span
    curve: Curve
    earlier_curve: Curve
    basis: Basis
    earlier_basis: Basis
    other_sports: list[str]
    """Those with curves of their own that were also done in the range."""
    pace_unit: PaceUnit
    provenance: gaps.Provenance

    @property
    def is_comparable(self) -> bool:
        counts = len(self.basis.measured), len(self.earlier_basis.measured)
        return min(counts) >= FEWEST and balanced(*counts)

    @property
    def marks(self) -> dict[float, str]:
        """The lengths that athletes quote."""
        marks = DURATIONS if self.kind != "pace" else SWIM_DISTANCES if "Swim" in self.sport else RUN_DISTANCES
        return {float(length): label for length, label in marks.items()}


def best_at(curve: Curve, length: float) -> Best | None:
    """A mile is 1609.344 or 1609.34."""
    return next((best for at, best in curve.items() if abs(at - length) <= length * 0.0005), None)


def sport_among(known: list[str], asked: str) -> str:
    for sport in known:
        if sport_key(sport) == sport_key(asked):
            return sport
    raise UserError(f"There are no curves for {quoted(asked)}: pass sport_type as one of {', '.join(known[:30])}.")
