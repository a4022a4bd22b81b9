"""A night's figures beyond those of the verdict. Today's card and the night's own page share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.queries import daily
from wearables.queries.series import Daily
from wearables.views.wording import hours, with_unit

STAGES = {"deep_h": "Deep", "light_h": "Light", "rem_h": "REM", "awake_h": "Awake"}
SCORES = (
    *("readiness_score", "sleep_score", "whoop_recovery_pct", "whoop_sleep_pct"),
    *("garmin_sleep_score", "body_battery_max"),
)
FURTHER = ("in_bed_h", "efficiency", "latency_min", "avg_hr", "spo2_avg", "naps_h")
KEYS = ("total_h", "bedtime", "wake_time", *STAGES, *SCORES, *FURTHER)
# Less than this is rounding.
LEAST_UNSTAGED_H = 0.1


class Figure(NamedTuple):
    label: str
    value: str
    device: str


class Share(NamedTuple):
    label: str
    time: str
    start_pct: float
    width_pct: float


@dataclass(frozen=True)
class NightFigures:
    day: date
    loaded: Daily

    @classmethod
    def of(cls, who: Authorised, day: date) -> "NightFigures":
        return cls(day, daily.without_notes(who, KEYS, Span(day, day)))

    def _device(self, key: str) -> str:
        return self.loaded.series[key].as_of(self.day).device

    def _numbers(self, keys: Sequence[str]) -> dict[str, float]:
        return {key: value for key in keys if (value := self.loaded.number(key, self.day)) is not None}

    def _figure(self, key: str, value: float) -> Figure:
        metric = self.loaded.series[key].metric
        return Figure(metric.label, hours(value) if metric.unit == "h" else with_unit(metric, value), self._device(key))

    @property
    def device(self) -> str:
        return next(map(self._device, self._numbers((*STAGES, "total_h"))), "")

    @property
    def in_bed(self) -> str:
        times = [self._figure(*each) for each in self._numbers(("bedtime", "wake_time")).items()]
        return " to ".join(each.value for each in times) if [each.device for each in times] == [self.device] * 2 else ""

    @property
    def scores(self) -> list[tuple[Figure, float]]:
        """Each with its share of 100."""
        return [(self._figure(key, value), round(value)) for key, value in self._numbers(SCORES).items()]

    @property
    def further(self) -> list[Figure]:
        return [self._figure(key, value) for key, value in self._numbers(FURTHER).items() if value or key != "naps_h"]

    @property
    def stages(self) -> list[Share]:
        """Of one device. Sleep that it gave no stage is a share too, or the others would seem the larger."""
        own = {key: h for key, h in self._numbers((*STAGES, "total_h")).items() if self._device(key) == self.device}
        asleep = sum(own.get(key, 0) for key in STAGES if key != "awake_h")
        if not asleep:
            return []
        parts = {label: own[key] for key, label in STAGES.items() if key in own}
        if (unstaged := own.get("total_h", 0) - asleep) > LEAST_UNSTAGED_H:
            parts["Unstaged"] = unstaged
        shares, start = [], 0.0
        for label, value in parts.items():
            width = 100 * value / sum(parts.values())
            shares.append(Share(label, hours(value), round(start, 1), round(width, 1)))
            start += width
        return shares
