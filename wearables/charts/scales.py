"""The axes of charts."""

import math
from collections.abc import Iterable, Sequence
from datetime import date

from wearables.analysis.pace import clock
from wearables.analysis.shown import time_of_day
from wearables.basics.days import Span
from wearables.charts.description import Axis, Band, Format, Layer, Panel, Tick

MOST_TICKS_IN_A_SET, MOST_STEPS_UP = 400, 4
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
SEXAGESIMAL_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 180, 300, 360, 600, 1200, 1800, 3600, 7200, 21_600, 86_400)


def day_axis(span: Span) -> Axis:
    days = list(enumerate(span))
    months = [(at, day) for at, day in days if day.day == 1]
    mondays = [(at, day) for at, day in days if day.weekday() == 0]

    def dated(chosen: Iterable[tuple[int, date]]) -> list[Tick]:
        return [(at, f"{day.day} {MONTHS[day.month - 1]}") for at, day in chosen]

    def monthly(every: int) -> list[Tick]:
        chosen = [(at, day) for at, day in months if (12 * day.year + day.month - 1) % every == 0]
        return [(at, str(day.year) if day.month == 1 else MONTHS[day.month - 1]) for at, day in chosen]

    sets = [*map(monthly, (60, 24, 12, 6, 3, 1)), *map(dated, (mondays[::2], mondays, days[::3], days[::2], days))]
    return {"name": "Day", "count": span.days, "first_day": str(span.start), "ticks": _usable(sets)}


def time_axis(name: str, labels: list[str], seconds: Sequence[float]) -> Axis:
    """Evenly spaced points. Those whose `seconds` are round become ticks."""
    steps = (86_400, 21_600, 10_800, 7200, 3600, 1800, 900, 600, 300, 120, 60, 30)
    sets: list[list[Tick]] = [
        [(at, labels[at]) for at, second in enumerate(seconds) if second % step == 0] for step in steps
    ]
    return {"name": name, "count": len(labels), "labels": labels, "ticks": _usable(sets)}


def _usable(sets: list[list[Tick]]) -> list[list[Tick]]:
    sized = {len(each): each for each in sets if 0 < len(each) <= MOST_TICKS_IN_A_SET}
    return [sized[size] for size in sorted(sized)]


def panel(
    title: str,
    unit: str,
    layers: list[Layer],
    *,
    device: str = "",
    written_as: Format = "number",
    band: Band | None = None,
    lower_is_higher: bool = False,
) -> Panel:
    """With a scale that holds all its values."""
    columns = [each["values"] for each in layers] + ([band["low"], band["high"]] if band else [])
    values = [value for column in columns for value in column if value is not None] or [0]
    values += [0] * any(each["kind"] == "bars" for each in layers)
    low, high = min(values), max(values)
    if low == high:
        low, high = (low - 1 if low else 0), high + 1
    step = _step((high - low) / MOST_STEPS_UP, written_as, are_whole=all(value == int(value) for value in values))
    margin = (high - low) / 25
    bottom, top = (low - margin if low else 0), high + margin
    ticks = [round(step * at, 6) for at in range(math.ceil(bottom / step), math.floor(top / step) + 1)]
    found: Panel = {
        "title": title,
        "unit": unit,
        "device": device,
        "format": written_as,
        "bottom": round(top if lower_is_higher else bottom, 4),
        "top": round(bottom if lower_is_higher else top, 4),
        "ticks": [(value, written(value, written_as)) for value in ticks],
        "layers": layers,
    }
    if band:
        found["band"] = band
    return found


def _step(least: float, written_as: Format, *, are_whole: bool) -> float:
    if written_as != "number":
        return next((step for step in SEXAGESIMAL_STEPS if step >= least), least)
    magnitude = 10.0 ** math.floor(math.log10(least))
    return max(next(magnitude * factor for factor in (1, 2, 5, 10) if magnitude * factor >= least), are_whole)


def written(value: float, written_as: Format) -> str:
    if written_as == "clock":
        return time_of_day(value)
    if written_as == "duration":
        return clock(value)
    return f"{value / 1000:g}k" if abs(value) >= 10_000 else f"{value:g}"
