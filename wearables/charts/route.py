"""The outline of a route, as an SVG path with north at the top."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from wearables.providers.activities import Recording

SIZE, MARGIN, LEAST_STEP = 400, 12, 1.5
METRES_A_DEGREE = 111_195
# A treadmill's fixes wander this far.
SMALLEST_M = 30
# Across a longer gap in both time and place, a line would be a road that nobody is known to have taken.
GAP_S, GAP_M = 60, 200


class Fix(NamedTuple):
    time: float
    east_m: float
    north_m: float


@dataclass(frozen=True)
class Outline:
    path: str
    width: int
    height: int
    start: tuple[float, float]
    end: tuple[float, float]
    across_km: float
    """From west to east."""


def outline(recording: Recording) -> Outline | None:
    if len(fixes := _fixes(recording)) < 2:
        return None
    west, north = min(fix.east_m for fix in fixes), max(fix.north_m for fix in fixes)
    wide, tall = max(fix.east_m for fix in fixes) - west, north - min(fix.north_m for fix in fixes)
    if max(wide, tall) < SMALLEST_M:
        return None
    scale = SIZE / max(wide, tall)

    def placed(fix: Fix) -> tuple[float, float]:
        return round(MARGIN + (fix.east_m - west) * scale, 1), round(MARGIN + (north - fix.north_m) * scale, 1)

    drawn = fixes[0]
    path = ["M{:g} {:g}".format(*placed(drawn))]
    for earlier, fix in pairwise(fixes):
        is_gap = fix.time - earlier.time > GAP_S and math.dist(fix[1:], earlier[1:]) > GAP_M
        if is_gap or math.dist(drawn[1:], fix[1:]) * scale >= LEAST_STEP:
            drawn = fix
            path.append("{}{:g} {:g}".format("M" if is_gap else "L", *placed(drawn)))
    width, height = (round(metres * scale) + 2 * MARGIN for metres in (wide, tall))
    return Outline("".join(path), width, height, placed(fixes[0]), placed(fixes[-1]), round(wide / 1000, 1))


def _fixes(recording: Recording) -> list[Fix]:
    samples = zip(recording.times, recording.streams.get("lat", []), recording.streams.get("lng", []), strict=False)
    found = [(time, lat[0], lng[0]) for time, lat, lng in samples if lat and lng]
    # A receiver without a fix may give zeros.
    found = [(time, lat, lng) for time, lat, lng in found if (lat or lng) and abs(lat) <= 90 and abs(lng) <= 180]
    if not found:
        return []
    narrowing, first = math.cos(math.radians(fmean(lat for _, lat, _ in found))), found[0][2]
    # East is measured from the start the short way round, which carries a route over the date line.
    return [
        Fix(time, ((lng - first + 180) % 360 - 180) * narrowing * METRES_A_DEGREE, lat * METRES_A_DEGREE)
        for time, lat, lng in found
    ]
