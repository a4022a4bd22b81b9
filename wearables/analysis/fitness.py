"""The fitness model, as Intervals.icu computes it, and Foster's monotony."""

import math
import statistics
from collections.abc import Sequence

CTL_DAYS, ATL_DAYS = 42.0, 7.0


def step(yesterday: float, load: float, days: float) -> float:
    """The decay is exponential. The common 1/N form is off by up to 1.5 in a single step."""
    kept = math.exp(-1 / days)
    return yesterday * kept + load * (1 - kept)


def monotony(daily_loads: Sequence[float]) -> float | None:
    """Rest days count as 0. Undefined where every day is the same."""
    spread = statistics.stdev(daily_loads)
    return statistics.fmean(daily_loads) / spread if spread else None
