"""Seven-night HRV against the athlete's own normal range for seven-night values."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from wearables.analysis.baseline import WINDOW_DAYS, Baseline, Baselines
from wearables.analysis.rolling import FEWEST_OF_A_WEEK, WEEK, weekly_hrv
from wearables.basics.days import DAY, Span
from wearables.metrics import Metric

# The week itself, the 60 seven-night values before it, and the nights that the first of those draws on.
HISTORY_DAYS = WEEK + WINDOW_DAYS + WEEK - 1


@dataclass(frozen=True)
class WeeklyHrv:
    metric: Metric
    """Of the nights."""
    value: float
    normal: Baseline | None

    @property
    def position(self) -> str | None:
        return self.normal.position(self.value) if self.normal else None


def hrv_until(day: date, nights: Mapping[date, float], metric: Metric) -> WeeklyHrv | None:
    """The range rests only on nights before the week, so a bad week cannot widen its own range."""
    weekly = weekly_hrv(nights)
    first = day - (WEEK - 1) * DAY
    own = [nights[each] for each in Span(first, day) if each in nights]
    if len(own) < FEWEST_OF_A_WEEK:
        return None
    value = statistics.geometric_mean(own)
    nightly = Baselines(nights, metric).before(first)
    normal = Baselines(weekly, replace(metric, least_spread=1e-9)).before(first)
    if not (nightly and normal):
        return WeeklyHrv(metric, value, None)
    # Overlapping means can be alike by chance, but the true spread is no less than that of independent nights.
    least = nightly.spread / math.sqrt(len(own))
    return WeeklyHrv(metric, value, normal._replace(spread=max(normal.spread, least)))
