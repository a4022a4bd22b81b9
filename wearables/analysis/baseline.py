"""An athlete's own usual range. It rests on medians, so an illness or a glitch does not stretch it."""

import math
import statistics
from bisect import bisect_left, insort
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from wearables.basics.days import DAY
from wearables.metrics import Metric

WINDOW_DAYS = 60
WINDOW = WINDOW_DAYS * DAY
FEWEST_DAYS = 14
FEWEST_FOR_A_DEVIATION = 5
USUAL_SDS = 2.0
MAD_TO_SD = 1.4826


class Baseline(NamedTuple):
    centre: float
    spread: float
    """Both are of the logarithm where `log_scale` is set."""
    log_scale: bool
    n: int

    def _at(self, sds: float) -> float:
        value = self.centre + sds * self.spread
        return math.exp(value) if self.log_scale else value

    @property
    def usual(self) -> float:
        return self._at(0)

    @property
    def low(self) -> float:
        return self._at(-USUAL_SDS)

    @property
    def high(self) -> float:
        return self._at(USUAL_SDS)

    def sds_from_usual(self, value: float) -> float:
        return ((math.log(value) if self.log_scale else value) - self.centre) / self.spread

    def position(self, value: float) -> str:
        sds = self.sds_from_usual(value)
        return "low" if sds < -USUAL_SDS else "high" if sds > USUAL_SDS else "normal"


class Baselines:
    """A series, laid out so that the baselines of many days cost little more than one."""

    def __init__(self, series: Mapping[date, float], metric: Metric) -> None:
        self._days, self._log_scale = sorted(series), metric.log_scale
        self._least_spread = metric.least_spread or 10.0**-metric.precision
        values = map(series.__getitem__, self._days)
        self._values = list(map(math.log, values) if metric.log_scale else values)
        self._window: list[float] = []
        self._first = self._end = 0

    def before(self, day: date) -> Baseline | None:
        """From the 60 days before `day`, which is never compared with itself."""
        values = self._in_order(bisect_left(self._days, day - WINDOW), bisect_left(self._days, day))
        if (count := len(values)) < FEWEST_DAYS:
            return None
        centre = (values[count // 2] + values[~(count // 2)]) / 2
        spread = MAD_TO_SD * _median_distance(values, centre)
        return Baseline(centre, max(spread, self._least_spread), self._log_scale, count)

    def _in_order(self, first: int, end: int) -> list[float]:
        """The next day's differ by one value at each end, at most."""
        if 0 <= first - self._first <= 1 and 0 <= end - self._end <= 1:
            if end > self._end:
                insort(self._window, self._values[self._end])
            if first > self._first:
                del self._window[bisect_left(self._window, self._values[self._first])]
        else:
            self._window = sorted(self._values[first:end])
        self._first, self._end = first, end
        return self._window


def _median_distance(ordered: list[float], centre: float) -> float:
    """A year's chart takes thousands. The nearest values lie side by side, so bisection finds the nearer half."""
    half = (len(ordered) + 1) // 2
    first, last = 0, len(ordered) - half
    while first < last:
        at = (first + last) // 2
        if centre - ordered[at] > ordered[at + half] - centre:
            first = at + 1
        else:
            last = at
    farthest = max(centre - ordered[first], ordered[first + half - 1] - centre)
    if len(ordered) % 2:
        return farthest
    below = centre - ordered[first - 1] if first else math.inf
    above = ordered[first + half] - centre if first + half < len(ordered) else math.inf
    return (farthest + min(below, above)) / 2


def deviations(series: Mapping[date, float]) -> dict[date, float]:
    """Each value less the median of the 60 days before it."""
    days, found = sorted(series), {}
    values = [series[day] for day in days]
    for place, day in enumerate(days):
        if len(before := values[bisect_left(days, day - WINDOW) : place]) >= FEWEST_FOR_A_DEVIATION:
            found[day] = round(values[place] - statistics.median(before), 3)
    return found
