"""The kinds of record that are read, with their units. No other kind is kept."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from dateutil.parser import parse

from wearables.analysis.pace import MILE_M
from wearables.providers.apple_health.shapes import DAY_S, State

Units = dict[str, tuple[float, float]]
"""What to multiply by, and then to add."""

EARLIEST = datetime(1991, 1, 1, tzinfo=UTC).timestamp()
POUND_KG = 0.45359237
A_MINUTE: Units = {"count/min": (1, 0), "count/s": (60, 0)}
KCAL: Units = {"kcal": (1, 0), "Cal": (1, 0), "kJ": (1 / 4.184, 0), "J": (1 / 4184, 0), "cal": (0.001, 0)}
KILOGRAMS: Units = {"kg": (1, 0), "g": (0.001, 0), "lb": (POUND_KG, 0), "st": (14 * POUND_KG, 0)}
CELSIUS: Units = {"degC": (1, 0), "degF": (5 / 9, -160 / 9)}
SECONDS: Units = {"min": (60, 0), "s": (1, 0), "sec": (1, 0), "hr": (3600, 0), "h": (3600, 0)}
METRES: Units = {"km": (1000, 0), "m": (1, 0), "cm": (0.01, 0), "mi": (MILE_M, 0), "yd": (0.9144, 0), "ft": (0.3048, 0)}
UPTAKE: Units = dict.fromkeys(("mL/min·kg", "mL/kg·min", "ml/kg/min", "mL/(kg*min)", "ml/(kg*min)"), (1, 0))


@dataclass(frozen=True)
class Kind:
    name: str
    use: Literal["sleep", "overnight", "total", "daily", "weight", "vo2_max", "stream"]
    units: Units
    least: float = 0
    most: float = 1e6
    longest_s: int = 2 * DAY_S

    def could_be(self, value: Any) -> Any:
        """For numbers and arrays alike."""
        return (self.least <= value) & (value <= self.most)

    def could_last(self, start: Any, end: Any, latest: float) -> Any:
        return (start > EARLIEST) & (start <= end) & (end <= start + self.longest_s) & (end < latest)


QUANTITY = "HKQuantityTypeIdentifier"
SLEEP, PULSE = Kind("sleep", "sleep", {}, longest_s=DAY_S), Kind("heartrate", "stream", A_MINUTE, 20, 250)
KINDS = {
    "HKCategoryTypeIdentifierSleepAnalysis": SLEEP,
    f"{QUANTITY}HeartRate": PULSE,
    f"{QUANTITY}CyclingPower": Kind("watts", "stream", {"W": (1, 0)}),
    f"{QUANTITY}CyclingCadence": Kind("cadence", "stream", A_MINUTE),
    f"{QUANTITY}HeartRateVariabilitySDNN": Kind("sdnn", "overnight", {"ms": (1, 0), "s": (1000, 0)}, 1, 1000),
    f"{QUANTITY}RespiratoryRate": Kind("breath", "overnight", A_MINUTE, 2, 100),
    f"{QUANTITY}OxygenSaturation": Kind("spo2", "overnight", {"%": (1, 0)}, 0.5, 100),
    f"{QUANTITY}AppleSleepingWristTemperature": Kind("temperature", "overnight", CELSIUS, 25, 43),
    f"{QUANTITY}StepCount": Kind("steps", "total", {"count": (1, 0)}),
    f"{QUANTITY}ActiveEnergyBurned": Kind("active_kcal", "total", KCAL),
    f"{QUANTITY}BasalEnergyBurned": Kind("basal_kcal", "total", KCAL),
    f"{QUANTITY}RestingHeartRate": Kind("resting_hr", "daily", A_MINUTE, 1),
    f"{QUANTITY}BodyMass": Kind("weight_kg", "weight", KILOGRAMS, 1),
    f"{QUANTITY}VO2Max": Kind("vo2_max", "vo2_max", UPTAKE, 1),
}

# Where one device's spans overlap, the later state here counts.
STATES: tuple[State, ...] = ("none", "in_bed", "asleep", "light", "rem", "deep", "awake")
_SLEEP_VALUES: dict[str, State] = {
    **{"InBed": "in_bed", "Asleep": "asleep", "AsleepUnspecified": "asleep", "Awake": "awake"},
    **{"AsleepCore": "light", "AsleepREM": "rem", "AsleepDeep": "deep"},
}
SLEEP_VALUES = {f"HKCategoryValueSleepAnalysis{name}": STATES.index(state) for name, state in _SLEEP_VALUES.items()}


def moment_of(text: str) -> datetime:
    """Raises ValueError. Only its instant is true: every date has the offset of the day of the export."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if not text[:4].isdecimal():
            raise
        try:
            moment = parse(text)
        except OverflowError:
            raise ValueError from None
    if moment.tzinfo is None:
        raise ValueError
    return moment


def amount(text: str | None, unit: str | None, units: Units) -> float | None:
    """None where it is missing, zero or unreadable."""
    try:
        factor, shift = units[unit or ""]
        value = float(text or "") * factor + shift
    except (KeyError, ValueError):
        return None
    return value if 0 < value < 1e8 else None
