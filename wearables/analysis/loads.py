"""Load, intensity and zones: what an activity's measurements come to against an athlete's thresholds."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from operator import mul
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from wearables.analysis import zones
from wearables.analysis.critical import RIEGEL_EXPONENT
from wearables.analysis.sports import family
from wearables.analysis.zones import OPEN_TOP, Kind, Range

Positive = Annotated[float, Field(ge=0.001, lt=1e7)]
Histogram = Annotated[list[Annotated[int, Field(ge=0, lt=10**7)]], Field(max_length=5000)]
"""The lowest value, then the seconds spent at it and at each whole number above. Speed is in cm a second."""
Setting = Literal["ftp", "threshold_hr", "max_hr", "resting_hr", "threshold_speed"]
Origin = Literal["entry", "source", "file", "measured", "estimate"]

PLAUSIBLE: dict[Setting, tuple[float, float]] = {
    **{"ftp": (30, 700), "threshold_speed": (0.3, 7)},
    **{"threshold_hr": (90, 220), "max_hr": (100, 240), "resting_hr": (25, 110)},
}
OF_THE_HEART: tuple[Setting, ...] = ("threshold_hr", "max_hr", "resting_hr")
ASSUMED_RESTING_HR = 60
THRESHOLD_OF_MAX_HR = 0.9
LEAST_RESERVE_BPM = 20
TRIMP_EXPONENT = 1.92
ZONE_TOPS_PCT: dict[Kind, tuple[float, ...]] = {
    "power": (55, 75, 90, 105, 120, 150, OPEN_TOP),
    "hr": (81, 89, 93, 99.5, 102.5, 106),
    "pace": (77.5, 87.7, 94.3, 100, 103.4, 111.5, OPEN_TOP),
}
ZONED_BY: dict[Kind, Setting] = {"power": "ftp", "hr": "threshold_hr", "pace": "threshold_speed"}
MOST_BREAKS = 20
# No real effort is this many times the athlete's upper quartile. A ride that was recorded as a run is.
MOST_OF_USUAL: dict[Setting, float] = {"ftp": 1.9, "threshold_speed": 1.45, "threshold_hr": 1.5, "max_hr": 1.5}
SHORTEST_TEST_M = {"run": 3000, "swim": 400}


@dataclass(frozen=True)
class Measures:
    """What load and best efforts need of a recording, whatever the thresholds turn out to be."""

    worth: Positive = 1
    """Of two copies of an outing, the one with more counts."""
    normalized_watts: Positive | None = None
    level_mps: Positive | None = None
    """Mean speed, adjusted for gradient in a run."""
    pulses: Histogram = field(default_factory=list)
    bests: dict[Kind, dict[Annotated[str, Field(pattern=r"^[1-9][0-9]{0,5}(\.[0-9]+)?$")], Positive]] = field(
        default_factory=dict
    )
    """Watts and beats by seconds, and seconds by metres."""
    settings: dict[Setting, Positive] = field(default_factory=dict)
    """As the device had them."""
    fault: Literal["", "cut", "partial", "damaged", "edited"] = ""
    thin: list[Kind] = field(default_factory=list)
    """Recorded for too little of the time to stand for the whole."""
    breaks: Annotated[list[tuple[Positive, Positive]], Field(max_length=MOST_BREAKS)] = field(default_factory=list)
    """Its long pauses, in seconds from the start."""
    is_entered: bool = False
    """By hand, so its time of day may be a mere default."""
    peak_hr: Positive | None = None
    """Of a workout that has only totals, so that heart rates can be estimated without its bests."""

    @property
    def is_trusted(self) -> bool:
        """With best efforts and estimates."""
        return self.fault not in ("damaged", "edited")


class Threshold(NamedTuple):
    value: float
    origin: Origin
    source: str = ""
    """Its label, where that is the origin, or that of the device that measured it."""


Thresholds = Mapping[Setting, Threshold]


class Score(NamedTuple):
    basis: Kind
    load: float
    intensity: float
    rests_on: Thresholds

    @property
    def is_estimated(self) -> bool:
        """Resting heart rate is left aside, as it moves a load very little."""
        return any(each.origin == "estimate" for name, each in self.rests_on.items() if name != "resting_hr")


def by_power(hours: float, normalized_watts: float, ftp: Threshold) -> Score:
    intensity = normalized_watts / ftp.value
    return Score("power", 100 * hours * intensity**2, intensity, {"ftp": ftp})


def by_pace(hours: float, speed_mps: float, sport: str, threshold: Threshold) -> Score:
    intensity = speed_mps / threshold.value
    # In water, power goes with the cube of speed.
    exponent = 3 if family(sport) == "swim" else 2
    return Score("pace", 100 * hours * intensity**exponent, intensity, {"threshold_speed": threshold})


def by_pulse(hours: float, pulses: Histogram, heart: Thresholds) -> Score | None:
    """TRIMP, scaled so that an hour at threshold is 100."""
    threshold, highest, resting = (heart[name].value for name in OF_THE_HEART)
    if threshold < resting + LEAST_RESERVE_BPM or not (seconds := sum(pulses[1:])):
        return None
    rate = sum(map(mul, pulses[1:], _pulse_rates(threshold, highest, resting)[pulses[0] :])) / seconds
    return Score("hr", 100 * hours * rate, math.sqrt(rate), heart)


@lru_cache(64)
def _pulse_rates(threshold: float, highest: float, resting: float) -> list[float]:
    def trimp(bpm: float) -> float:
        reserve = min(max((bpm - resting) / (highest - resting), 0), 1)
        return reserve * math.exp(TRIMP_EXPONENT * reserve)

    return [trimp(bpm) / trimp(threshold) for bpm in range(256)]


def suggested(sport: str, measures: Measures) -> dict[Setting, float]:
    """The thresholds that one activity shows to be within reach."""
    watts, pulse, times = (measures.bests.get(kind, {}) for kind in ZONE_TOPS_PCT)
    peak = measures.peak_hr or 0
    found: dict[Setting, float] = {
        "threshold_hr": round(max(0.98 * pulse.get("1200", 0), pulse.get("3600", 0), THRESHOLD_OF_MAX_HR * peak)),
        "max_hr": round(pulse.get("60", peak)),
    }
    if (kin := family(sport)) == "ride":
        found["ftp"] = round(max(0.95 * watts.get("1200", 0), watts.get("3600", 0)))
    elif kin in SHORTEST_TEST_M:
        tests = ((float(metres), seconds) for metres, seconds in times.items() if float(metres) >= SHORTEST_TEST_M[kin])
        in_an_hour = max((m * (3600 / seconds) ** (1 / RIEGEL_EXPONENT) for m, seconds in tests), default=0)
        found["threshold_speed"] = round(in_an_hour / 3600, 2)
    return plausible(found)


def estimate(setting: Setting, suggestions: list[float]) -> float | None:
    if not (ordered := sorted(suggestions)):
        return None
    return ordered[bisect_right(ordered, MOST_OF_USUAL[setting] * ordered[3 * (len(ordered) - 1) // 4]) - 1]


def plausible(settings: Mapping[Setting, float | None]) -> dict[Setting, float]:
    return {
        name: value for name, value in settings.items() if value and PLAUSIBLE[name][0] <= value <= PLAUSIBLE[name][1]
    }


def whole_heart(known: Mapping[Setting, Threshold | None]) -> Thresholds:
    """All three heart rates, in an order that can be true, or none."""
    threshold, highest, resting = (known[name] for name in OF_THE_HEART)
    if highest and highest.origin != "estimate" and (not threshold or threshold.origin == "estimate"):
        # Easy sessions alone would put it far too low.
        shown = min(threshold.value if threshold else 0, highest.value - 1)
        threshold = Threshold(max(round(THRESHOLD_OF_MAX_HR * highest.value), shown), "estimate")
    if not threshold:
        return {}
    if not highest or highest.origin == "estimate" or highest.value <= threshold.value:
        usual = round(threshold.value / THRESHOLD_OF_MAX_HR)
        highest = Threshold(max(usual, highest.value if highest else 0), "estimate")
    return {
        "threshold_hr": threshold,
        "max_hr": highest,
        "resting_hr": resting or Threshold(ASSUMED_RESTING_HR, "estimate"),
    }


def zones_of(thresholds: Thresholds) -> dict[Kind, list[Range]]:
    found: dict[Kind, list[Range]] = {}
    if ftp := thresholds.get("ftp"):
        found["power"] = zones.watts(ZONE_TOPS_PCT["power"], ftp.value)
    if pulse := thresholds.get("threshold_hr"):
        found["hr"] = zones.beats([*(math.floor(pulse.value * pct / 100) for pct in ZONE_TOPS_PCT["hr"]), OPEN_TOP])
    if speed := thresholds.get("threshold_speed"):
        found["pace"] = zones.speeds(ZONE_TOPS_PCT["pace"], speed.value)
    return found


def zone_times(kind: Kind, histogram: Histogram, ranges: list[Range]) -> list[float]:
    tops = [high * (100 if kind == "pace" else 1) for _, high in ranges if high is not None]
    times = [0.0] * len(ranges)
    for value, seconds in enumerate(histogram[1:], histogram[0]):
        if seconds:
            times[bisect_left(tops, value)] += seconds
    return times
