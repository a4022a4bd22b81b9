"""Summaries and thinning of a recording. Time is not the index: it jumps at pauses."""

import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

COORDINATE_FIELD = re.compile(
    r"(?i)latlng|latitude|longitude|(?<![a-z])(lat|lng|lon|long|gps)(?![a-z])|^bounds$|polyline"
)
Sample = tuple[float, ...]
"""The readings at one moment: none for a dropout, and several for beat-to-beat data."""

# Longer than any device's gap between samples while it is recording.
PAUSE_S = 30


@dataclass(frozen=True)
class Summary:
    mean: float
    low: float
    high: float
    missing: int


def weights(times: Sequence[float]) -> list[float]:
    """How long each sample stands for. One before a pause stands for an ordinary step."""
    steps = [later - earlier for earlier, later in pairwise(times)]
    usual = (statistics.median(steps) if steps else 1) or 1
    return [step if 0 < step <= max(PAUSE_S, 2 * usual) else usual for step in steps] + [usual]


def summarise(samples: Sequence[Sample], seconds: Sequence[float]) -> Summary | None:
    readings = [(value, weight) for sample, weight in zip(samples, seconds, strict=False) for value in sample]
    if not readings:
        return None
    values = [value for value, _ in readings]
    mean = sum(value * weight for value, weight in readings) / sum(weight for _, weight in readings)
    return Summary(mean, min(values), max(values), sum(not sample for sample in samples))


def means(samples: Sequence[Sample], seconds: Sequence[float], places: Sequence[int], count: int) -> list[float | None]:
    """For each of `count` places, the mean of the samples that `places` puts there."""
    totals, lengths = [0.0] * count, [0.0] * count
    for sample, weight, place in zip(samples, seconds, places, strict=False):
        for value in sample:
            totals[place] += value * weight
            lengths[place] += weight
    return [total / length if length else None for total, length in zip(totals, lengths, strict=True)]


def slices(times: Sequence[float], most: int) -> tuple[int, list[slice]]:
    """At most `most` runs of samples, each covering the same length of time, and that length."""
    start = min(times)
    width = max(1, math.ceil((max(times) - start + 1) / most))
    found = []
    for _, indexes in groupby(range(len(times)), lambda index: (times[index] - start) // width):
        run = list(indexes)
        found.append(slice(run[0], run[-1] + 1))
    return width, found


def is_coordinate(name: str) -> bool:
    return bool(COORDINATE_FIELD.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) or "latlng" in name.lower())
