"""A night set against the athlete's own baseline."""

from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.analysis.baseline import WINDOW_DAYS, Baseline, baseline_before
from wearables.days import Span
from wearables.metrics import Metric
from wearables.queries import daily
from wearables.queries.gaps import Provenance
from wearables.queries.series import Daily

# Each group measures one thing, so only its first metric with a value is used.
SIGNALS = (("avg_hrv", "hrv_sdnn"), ("lowest_hr", "resting_hr"), ("avg_breath",), ("temp_deviation_c",), ("total_h",))
KEYS = tuple(key for group in SIGNALS for key in group)


@dataclass(frozen=True)
class Signal:
    metric: Metric
    source: str
    value: float
    baseline: Baseline | None


@dataclass(frozen=True)
class Night:
    signals: list[Signal]
    latest: date | None
    """The last day with any signal, up to the one asked about."""
    provenance: Provenance


def signals_on(day: date, history: Daily) -> list[Signal]:
    signals = []
    for group in SIGNALS:
        for series in (history.series[key] for key in group if key in history.series):
            if day in series.numbers:
                baseline = baseline_before(day, series.numbers, series.metric)
                signals.append(Signal(series.metric, series.source, series.numbers[day], baseline))
                break
    return signals


def night_before(who: Authorised, day: date) -> Night:
    """The night that ended on the morning of `day`."""
    history = daily.load_if_any(who, KEYS, Span.ending(day, WINDOW_DAYS + 1), needed_on=day)
    return Night(signals_on(day, history), max(history.days_with_data, default=None), history.provenance)
