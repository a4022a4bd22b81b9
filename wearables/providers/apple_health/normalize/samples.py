"""Records in bulk, and what is stored of them for each UTC day."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wearables.providers.apple_health.shapes import DAY_S, QUARTER_S

Samples = NDArray[np.float64]
"""A row for each record, in these columns. Times are seconds since 1970, and a zone is a number, with 0 for none."""
START, END, VALUE, ZONE = range(4)
COLUMNS = 4
NO_SAMPLES: Samples = np.empty((0, COLUMNS))
QUARTERS = DAY_S // QUARTER_S


def distinct(samples: Samples) -> Samples:
    """In time order. Restoring a phone can write a record twice."""
    ordered = samples[np.lexsort((samples[:, VALUE], samples[:, END], samples[:, START]))]
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = (ordered[1:, :ZONE] != ordered[:-1, :ZONE]).any(axis=1)
    return ordered[is_new]


def split_by(samples: Samples, keys: NDArray[np.float64]) -> Iterator[tuple[int, Samples]]:
    order = np.argsort(keys, kind="stable")
    found, firsts = np.unique(keys[order], return_index=True)
    return zip(map(int, found), np.split(samples[order], firsts[1:]), strict=False)


def tidy(value: float) -> float:
    rounded = round(float(value), 3)
    return int(rounded) if rounded.is_integer() else rounded


def readings_by_day(samples: Samples) -> dict[int, list[tuple[int, float]]]:
    """Each at its middle, since a resting heart rate lasts a day, and a temperature a night."""
    found = defaultdict(list)
    for start, end, value, _ in samples.tolist():
        day, second = divmod(int(start + end) // 2, DAY_S)
        found[day].append((second, tidy(value)))
    return found


def quarters_by_day(samples: Samples) -> dict[int, NDArray[np.float64]]:
    """A record that lasts into another quarter of an hour is shared out by its time in each."""
    first_day = int(samples[:, START].min() // DAY_S)
    starts = samples[:, START] - first_day * DAY_S
    ends = np.maximum(samples[:, END] - first_day * DAY_S, starts + 1)
    firsts, lasts = (starts // QUARTER_S).astype(int), ((ends - 1) // QUARTER_S).astype(int)
    counts = lasts - firsts + 1
    rows = np.repeat(np.arange(len(samples)), counts)
    places = firsts[rows] + np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
    seconds = np.minimum(ends[rows], (places + 1) * QUARTER_S) - np.maximum(starts[rows], places * QUARTER_S)
    days = int(lasts.max()) // QUARTERS + 1
    totals = np.bincount(places, samples[rows, VALUE] * seconds / (ends - starts)[rows], days * QUARTERS)
    return {first_day + at: each for at, each in enumerate(totals.astype(float).reshape(days, QUARTERS)) if each.any()}
