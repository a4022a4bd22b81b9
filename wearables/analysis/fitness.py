"""The fitness model, as Intervals.icu computes it, and Foster's monotony."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

CTL_DAYS, ATL_DAYS = 42.0, 7.0
# Unless the athlete says otherwise, Intervals.icu counts these towards fatigue but not fitness.
FATIGUE_ONLY_SPORTS = ("WeightTraining", "Workout")


def step(yesterday: float, load: float, days: float) -> float:
    """The decay is exponential. The common 1/N form is off by up to 1.5 in a single step."""
    kept = math.exp(-1 / days)
    return yesterday * kept + load * (1 - kept)


def monotony(daily_loads: Sequence[float]) -> float | None:
    """Rest days count as 0. Undefined where every day is the same."""
    spread = statistics.stdev(daily_loads)
    return statistics.fmean(daily_loads) / spread if spread else None


@dataclass(frozen=True)
class Pair:
    """Fitness and fatigue, or what bears on each: a day's load, or a time constant."""

    ctl: float = 0.0
    atl: float = 0.0

    def __add__(self, other: "Pair") -> "Pair":
        return Pair(self.ctl + other.ctl, self.atl + other.atl)

    def __mul__(self, factor: float) -> "Pair":
        return Pair(self.ctl * factor, self.atl * factor)

    @property
    def form(self) -> float:
        return self.ctl - self.atl

    def after(self, load: "Pair", days: "Pair") -> "Pair":
        return Pair(step(self.ctl, load.ctl, days.ctl), step(self.atl, load.atl, days.atl))
