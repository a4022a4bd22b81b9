"""A night set against the athlete's own baseline, and whether it is worth a flag."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from wearables.access import Authorised
from wearables.analysis import flags, week
from wearables.analysis.baseline import Baseline
from wearables.basics.days import DAY, Span
from wearables.metrics import Metric
from wearables.queries import cycle, daily
from wearables.queries.series import Daily

# Each group measures one thing, so only its first metric with a value is used.
SIGNALS = {
    "HRV": ("avg_hrv", "hrv_sdnn"),
    "pulse": ("lowest_hr", "resting_hr"),
    "breathing": ("avg_breath",),
    "temperature": ("temp_deviation_c",),
    "sleep": ("total_h",),
}
KEYS = tuple(key for group in SIGNALS.values() for key in group)
HISTORY_KEYS = (*KEYS, "naps_h")
# The latest night can be six days old, and its week is then judged as it was on that day.
HISTORY_DAYS = week.HISTORY_DAYS + 6
# Without one of these, a night cannot show that all is well.
CORE = ("HRV", "pulse")
# A watch gives this by day too, so alone it does not show that a night was recorded.
DAYTIME_PULSE = "resting_hr"
CYCLE_REASON = "the luteal phase of the cycle, which raises temperature and pulse and lowers HRV"


class Signal(NamedTuple):
    name: str
    metric: Metric
    source: str
    value: float
    baseline: Baseline | None
    device: str = ""
    guest: str = ""

    @property
    def position(self) -> str | None:
        return self.baseline.position(self.value) if self.baseline else None


@dataclass(frozen=True)
class Night:
    day: date
    signals: list[Signal]
    assessment: flags.Assessment
    is_luteal: bool | None
    """None where the phase is unknown or not granted."""

    @property
    def normal(self) -> list[str]:
        return [signal.name for signal in self.signals if signal.position == "normal"]

    @property
    def is_recorded(self) -> bool:
        return any(signal.metric.key != DAYTIME_PULSE for signal in self.signals)

    @property
    def is_judged(self) -> bool:
        return self.is_recorded and any(signal.baseline for signal in self.signals if signal.name != "sleep")

    @property
    def is_short(self) -> bool:
        return any(signal.name == "sleep" and signal.position == "low" for signal in self.signals)

    @property
    def may_be_cycle(self) -> bool:
        return bool(self.is_luteal and {"HRV", "pulse", "temperature"} & set(self.assessment.odd))

    @property
    def finding(self) -> str:
        """Such as "HRV low, pulse high (HRV the night before too)". Empty where nothing is worse than usual."""
        odd, persistent = self.assessment.odd, self.assessment.persistent
        words = ", ".join(f"{signal.name} {signal.position}" for signal in self.signals if signal.name in odd)
        which = "" if persistent == odd else f"{', '.join(persistent)} "
        return f"{words} ({which}the night before too)" if persistent else words

    @property
    def also_unusual(self) -> str:
        """What is outside the usual range but never counts towards a flag, such as a short night."""
        return ", ".join(
            f"{signal.name} {signal.position}"
            for signal in self.signals
            if signal.position in ("low", "high") and signal.name not in self.assessment.odd
        )


def signals_on(day: date, history: Daily) -> list[Signal]:
    signals = []
    for name, keys in SIGNALS.items():
        for key in keys:
            if (series := history.series.get(key)) and (value := series.numbers.get(day)) is not None:
                own = series.as_of(day)
                signals.append(
                    Signal(name, own.metric, own.source, value, own.baseline_before(day), own.device, own.guest)
                )
                break
    return signals


def _worse_by(signals: list[Signal]) -> dict[str, float]:
    """A short night is a choice more often than a symptom, so it is shown and never flags."""
    return {
        signal.name: signal.baseline.sds_from_usual(signal.value) * (-1 if signal.metric.better == "higher" else 1)
        for signal in signals
        if signal.baseline and signal.name != "sleep"
    }


def nights_in(who: Authorised, span: Span, history: Daily) -> list[Night]:
    """For each day, the night that ended on its morning."""
    signals = {day: signals_on(day, history) for day in Span(span.start - DAY, span.end)}
    worse_by, luteal = {day: _worse_by(each) for day, each in signals.items()}, cycle.luteal(who, span)
    return [Night(day, signals[day], flags.assess(worse_by[day], worse_by[day - DAY]), luteal.get(day)) for day in span]


def history_until(who: Authorised, day: date) -> Daily:
    return daily.load_if_any(who, HISTORY_KEYS, Span.ending(day, HISTORY_DAYS), needed_on=day)


def as_preferred(who: Authorised, history: Daily) -> Daily:
    """Another device adds only the signals that the preferred one lacks, and no night after its latest."""
    chosen = (each for each in history.series.values() if each.source == who.athlete.preferred_source)
    preferred = {each.metric.key: each.by_device.get(each.device, each) for each in chosen}
    if (latest := latest_night(replace(history, series=preferred))) is None:
        return history
    series = history.series | preferred
    for keys in SIGNALS.values():
        is_given = any(preferred[key].numbers for key in keys if key in preferred)
        for key in (key for key in keys if key in series and key not in preferred):
            kept = {day: value for day, value in series[key].values.items() if day <= latest and not is_given}
            series[key] = replace(series[key], values=kept)
    return replace(history, series=series)


def latest_night(history: Daily) -> date | None:
    found = history.among(key for key in KEYS if key != DAYTIME_PULSE)
    return max((max(series.numbers) for series in found if series.numbers), default=None)
