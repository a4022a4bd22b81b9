"""An athlete's standing in words and figures. Home and the athlete's page show the same one."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from wearables.analysis.baseline import USUAL_SDS
from wearables.analysis.shown import shown
from wearables.basics.days import Span
from wearables.queries import events
from wearables.queries.readiness import Signal
from wearables.queries.roster import Standing
from wearables.views.wording import hours

TREND_DAYS = 28
SPARK_WIDTH, SPARK_HEIGHT = 112, 32
SHORT_LABELS = {
    **{"total_h": "Sleep", "avg_hrv": "HRV (RMSSD)", "lowest_hr": "Lowest pulse", "resting_hr": "Resting pulse"},
    **{"avg_breath": "Breathing", "temp_deviation_c": "Temperature"},
}
RECOVERY = {
    "unwell": "Unwell",
    "strained": "Signs of strain",
    "watch": "Bears watching",
    "unknown": "Recovery cannot be judged today",
    "no_sign_of_strain": "No sign of strain",
}


@dataclass(frozen=True)
class Reading:
    signal: Signal
    device: str

    def _written(self, value: float) -> str:
        if self.signal.name == "sleep":
            return hours(value)
        return str(shown(self.signal.metric, value))

    @property
    def value(self) -> str:
        return self._written(self.signal.value)

    @property
    def unit(self) -> str:
        return "" if self.signal.name == "sleep" else self.signal.metric.unit

    @property
    def usual(self) -> str:
        baseline = self.signal.baseline
        return f"{self._written(baseline.low)} to {self._written(baseline.high)}" if baseline else ""

    @property
    def label(self) -> str:
        return SHORT_LABELS.get(self.signal.metric.key, self.signal.metric.label)

    @property
    def tone(self) -> str:
        return "worse" if self.signal.position == ("low" if self.signal.metric.better == "higher" else "high") else ""

    @property
    def place_pct(self) -> int:
        """On a gauge whose middle half is the usual range."""
        sds = self.signal.baseline.sds_from_usual(self.signal.value) if self.signal.baseline else 0
        return round(min(max(50 + 25 * sds / USUAL_SDS, 3), 97))


def tiles(signals: Iterable[Signal]) -> list[Reading]:
    """Sleep comes first."""
    return [Reading(each, each.device) for each in sorted(signals, key=lambda each: each.name != "sleep")]


@dataclass(frozen=True)
class Card:
    standing: Standing

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """Of the latest night, by the signal's name."""
        return {signal.name: Reading(signal, signal.device) for signal in self.standing.latest_signals}

    @property
    def tiles(self) -> list[Reading]:
        return tiles(each.signal for each in self.readings.values())

    @property
    def devices(self) -> str:
        shown_ones = {name: self.readings[name].device for name in ("sleep", "HRV") if name in self.readings}
        if len(set(shown_ones.values())) > 1:
            return ", ".join(f"{name} from {device}" for name, device in shown_ones.items())
        return next((f"from {device}" for device in shown_ones.values()), "")

    @property
    def hrv_key(self) -> str:
        return self.readings["HRV"].signal.metric.key if "HRV" in self.readings else "avg_hrv"

    @property
    def recovery(self) -> str:
        """The latest night's flag stands until there is another night."""
        today = self.standing.verdict.recovery
        return "strained" if self.standing.is_flagged and today in ("watch", "unknown") else today

    @property
    def headline(self) -> str:
        if self.recovery != self.standing.verdict.recovery:
            return "Signs of strain in the latest night, and none recorded since"
        return RECOVERY[self.recovery]

    @property
    def form(self) -> str | None:
        value = self.standing.verdict.form
        return None if value is None else f"{round(value):+}".replace("+0", "0") + self.standing.verdict.form_unit

    @property
    def trend(self) -> str:
        series = self.standing.history.series.get(self.hrv_key)
        return sparkline(
            series.as_of(self.standing.day).numbers if series else {}, Span.ending(self.standing.day, TREND_DAYS)
        )

    @property
    def plan(self) -> list[events.Entry]:
        return self.standing.planned(Span(self.standing.day, self.standing.day))

    @property
    def missed(self) -> list[events.Entry]:
        return [entry for entry in self.standing.planned(self.standing.plan_days) if entry.outcome == "missed"]


def sparkline(values: dict[date, float], span: Span) -> str:
    """An SVG path, broken where days are missing."""
    shown = [values[day] for day in span if day in values]
    if len(shown) < 2:
        return ""
    low, spread = min(shown), max(shown) - min(shown) or 1
    path, drawing = [], False
    for index, day in enumerate(span):
        if day in values:
            x = 2 + index * (SPARK_WIDTH - 4) / (span.days - 1)
            y = SPARK_HEIGHT - 2 - (values[day] - low) / spread * (SPARK_HEIGHT - 4)
            path.append(f"L{x:.1f} {y:.1f}" if drawing else f"M{x:.1f} {y:.1f}h0")
        drawing = day in values
    return "".join(path)
