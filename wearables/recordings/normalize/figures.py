"""What is worked out from a track. `docs/activity-files.md` gives each formula."""

from itertools import pairwise

import numpy as np

from wearables.analysis.loads import Histogram
from wearables.analysis.pace import MILE_M
from wearables.analysis.sports import family
from wearables.recordings.normalize.track import Column, Track, usual_step

BEST_SECONDS = (1, 5, 10, 15, 30, 60, 120, 180, 300, 480, 600, 720, 900, 1200, 1800, 2400, 3600, 5400, 7200, 10_800)
_OVER_GROUND = (400, 800, 1000, 1500, MILE_M, 2000, 3000, 4000, 5000, 8000, 10_000, 15_000, 21_097.5, 30_000, 42_195)
BEST_METRES = {"swim": (50, 100, 200, 400, 800, 1000, 1500, 3000), "run": _OVER_GROUND}
# Metres, and the speed of the world's best over them. Faster than that is a jump of the GPS, or a car.
FASTEST = {
    "run": ((400, 1000, 1500, 5000, 10_000, 42_195), (9.3, 7.6, 7.3, 6.65, 6.4, 5.9)),
    "swim": ((50, 100, 400, 1500), (2.5, 2.25, 1.9, 1.8)),
}
FASTEST_OF_OTHERS = (400, 42_195), (35, 20)
ROLLING_S, LONGEST_DROPOUT_S, SHORTEST_DECOUPLED_S = 30, 60, 1200
GRADE_OVER_M, STEEPEST, LEAST_CLIMB_M = 100, 0.45, 3
# Minetti's cost of running, in J/kg/m, by powers of the gradient.
RUNNING_COST = (155.4, -30.4, -43.3, 46.3, 19.5, 3.6)


def _rolling_means(values: Column, width: int) -> Column:
    sums: Column = np.concatenate([[0], np.cumsum(values)])
    return (sums[width:] - sums[:-width]) / width


def normalized_watts(track: Track) -> float | None:
    watts = track.each_second("watts")
    return float(np.mean(_rolling_means(watts, ROLLING_S) ** 4) ** 0.25) if len(watts) >= ROLLING_S else None


def histogram(track: Track, name: str, factor: float = 1) -> Histogram:
    values, seconds = track.known(name)
    if not len(values):
        return []
    whole = np.minimum(np.round(values * factor).astype(int), 4000)
    return [int(whole.min()), *np.bincount(whole - whole.min(), seconds).astype(int).tolist()]


def best_means(track: Track, name: str) -> dict[str, float]:
    """By the clock, so a pause counts as zero. A strap's short dropout does not."""
    if name not in track.columns or not len(track.times) or usual_step(track.times) > LONGEST_DROPOUT_S:
        return {}
    values, is_known = track.columns[name], ~np.isnan(track.columns[name])
    clock = np.arange(track.times[0], track.times[-1] + track.seconds[-1])
    at, held = track.times[is_known], track.seconds[is_known]
    if name == "heartrate":
        gaps = np.diff(at, append=np.inf)
        held = np.where(gaps <= LONGEST_DROPOUT_S, gaps, held)
    latest = np.maximum(np.searchsorted(at, clock, "right") - 1, 0)
    is_held = (clock >= at[latest]) & (clock < (at + held)[latest])
    each_second = np.where(is_held, values[is_known][latest], 0)
    lengths = [length for length in BEST_SECONDS if length <= is_held.sum()]
    means = {str(length): round(float(_rolling_means(each_second, length).max()), 1) for length in lengths}
    return {length: mean for length, mean in means.items() if mean > 0}


def best_times(track: Track, sport: str) -> dict[str, float]:
    """Elapsed seconds, stops included."""
    times, metres = track.progress()
    if len(times) < 2:
        return {}
    lengths, steps = BEST_METRES.get(family(sport), _OVER_GROUND), np.diff(metres)
    # A stretch that is too fast gains no ground, so no part of it can make a best.
    too_fast = np.zeros(len(times) + 1)
    for length, speed in zip(lengths, np.interp(lengths, *FASTEST.get(family(sport), FASTEST_OF_OTHERS)), strict=True):
        starts, seconds = _windows(times, metres, length)
        starts, seconds = starts[(is_wrong := seconds * speed < length)], seconds[is_wrong]
        np.add.at(too_fast, np.maximum(np.searchsorted(times, starts, "right") - 1, 0), 1)
        np.add.at(too_fast, np.searchsorted(times, starts + seconds), -1)
        if len(starts):
            steps = np.where(np.cumsum(too_fast)[: len(steps)] > 0, 0, steps)
            metres = np.cumsum([0, *steps])
    found = {length: _windows(times, metres, length)[1] for length in lengths}
    return {f"{length:.10g}": round(float(seconds.min()), 1) for length, seconds in found.items() if len(seconds)}


def _windows(times: Column, metres: Column, length: float) -> tuple[Column, Column]:
    """When each stretch of that length starts, and its seconds."""
    # From the first moment at each distance, since some devices add a whole length at once.
    _, firsts = np.unique(metres, return_index=True)
    firsts = firsts[metres[firsts] + length <= metres[-1] + 0.5]
    return times[firsts], np.interp(np.minimum(metres[firsts] + length, metres[-1] - 1e-6), metres, times) - times[
        firsts
    ]


def _profile(track: Track) -> Column:
    """The altitude at even steps along the way."""
    if not {"altitude", "distance"} <= set(track.columns):
        return np.array([])
    is_known = ~np.isnan(track.columns["altitude"] + track.columns["distance"])
    if not len(metres := np.maximum.accumulate(track.columns["distance"][is_known])):
        return np.array([])
    heights: Column = np.interp(
        np.arange(metres[0], metres[-1], GRADE_OVER_M), metres, track.columns["altitude"][is_known]
    )
    return heights


def hilliness(track: Track) -> float | None:
    """What the same speed cost here, against level ground."""
    if not len(grades := np.clip(np.diff(_profile(track)) / GRADE_OVER_M, -STEEPEST, STEEPEST)):
        return None
    return float(np.mean(np.polyval(RUNNING_COST, grades)) / RUNNING_COST[-1])


def climb_m(track: Track) -> float | None:
    heights = track.each_second("altitude")
    if not len(heights):
        return None
    smooth = _rolling_means(heights, min(ROLLING_S, len(heights))).tolist()
    climbed, level, is_rising = 0.0, smooth[0], False
    for height in smooth:
        if abs(height - level) >= LEAST_CLIMB_M or (height > level if is_rising else height < level):
            is_rising = height > level
            climbed, level = climbed + max(height - level, 0), height
    return float(climbed)


def decoupling_pct(track: Track, output: str) -> float | None:
    """By how much output for each heartbeat fell from the first half to the second."""
    if not {output, "heartrate"} <= set(track.columns):
        return None
    both = ~np.isnan(track.columns[output] + track.columns["heartrate"])
    outputs, pulses = (
        np.repeat(track.columns[n][both], track.seconds[both].astype(int)) for n in (output, "heartrate")
    )
    if len(pulses) < SHORTEST_DECOUPLED_S:
        return None
    halves = pairwise((0, len(pulses) // 2, len(pulses)))
    first, second = (outputs[start:end].mean() / pulses[start:end].mean() for start, end in halves)
    return float(100 * (first - second) / first) if first else None
