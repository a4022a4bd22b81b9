"""Zones as explicit ranges. Intervals.icu gives only upper bounds, and for power and pace as percentages."""

import math
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Literal

OPEN_TOP = 999
Kind = Literal["power", "hr", "pace"]
Range = tuple[float, float | None]
"""None is an open top."""
Method = Literal["max", "reserve", "threshold"]
METHODS: dict[Method, str] = {
    "max": "% of maximum heart rate",
    "reserve": "% of heart-rate reserve",
    "threshold": "% of threshold heart rate",
}
OF_A_DEVICE, FEWEST_FLOORS, HIGHEST_FLOOR = 5, 3, 250


def watts(bounds_pct: Sequence[float], ftp: float) -> list[Range]:
    return beats(
        [OPEN_TOP * ftp if pct >= OPEN_TOP else math.floor(ftp * pct / 100) for pct in bounds_pct], OPEN_TOP * ftp
    )


def beats(bounds: Sequence[float], open_top: float = OPEN_TOP) -> list[Range]:
    """Whole numbers with inclusive bounds, so each zone starts one above the last."""
    lows = [0, *(bound + 1 for bound in bounds)]
    return [(low, None if high >= open_top else high) for low, high in zip(lows, bounds, strict=False)]


def sound_floors(given: Sequence[float | None]) -> tuple[int, ...]:
    """A device's lowest heart rate of each zone, as far as it gives them. None, unless they rise."""
    floors = tuple(round(each or 0) for each in takewhile(bool, given[:OF_A_DEVICE]))
    is_whole = len(floors) >= FEWEST_FLOORS and not any(given[len(floors) : OF_A_DEVICE])
    return floors if is_whole and all(low < high for low, high in pairwise((0, *floors, HIGHEST_FLOOR))) else ()


def from_floors(floors: Sequence[int]) -> list[Range]:
    """The first range is that below zone 1."""
    return beats([*(floor - 1 for floor in floors), OPEN_TOP])


def speeds(bounds_pct: Sequence[float], threshold_mps: float) -> list[Range]:
    lows = [0, *bounds_pct]
    return [
        (threshold_mps * low / 100, None if high >= OPEN_TOP else threshold_mps * high / 100)
        for low, high in zip(lows, bounds_pct, strict=False)
    ]


def mix(seconds: Sequence[float]) -> list[float]:
    """From the time in three or more zones: easy, moderate and hard."""
    easy, moderate = (1, 2) if len(seconds) == 3 else (2, 3) if len(seconds) <= 5 else (2, 4)
    return [sum(seconds[:easy]), sum(seconds[easy:moderate]), sum(seconds[moderate:])]
