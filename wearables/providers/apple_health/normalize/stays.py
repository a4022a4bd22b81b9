"""The export has no nights, only spans of sleep. These are joined into stays in bed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wearables.providers.apple_health.normalize.course import ASLEEP, STAGES, Course, seconds_in
from wearables.providers.apple_health.normalize.kinds import STATES
from wearables.providers.apple_health.normalize.samples import END, START, VALUE, ZONE, Samples, split_by, tidy
from wearables.providers.apple_health.shapes import LONGEST_STAY_S
from wearables.providers.records import Payload

LONGEST_GAP_S = 3600
MOST_CHANGES = 10_000


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    course: Course
    zones: tuple[int, int]

    @property
    def worth(self) -> tuple[int, int]:
        """Stages show that it was measured, but the first hours before a flat battery are not the night."""
        return seconds_in(self.course, *ASLEEP) + seconds_in(self.course, *STAGES), self.end - self.start


def of_one_writer(spans: Samples) -> Iterator[Found]:
    """`spans` are in time order."""
    spans = spans[spans[:, END] > spans[:, START]]
    if not len(spans):
        return
    gaps = spans[1:, START] - np.maximum.accumulate(spans[:-1, END])
    for run in np.split(spans, np.flatnonzero(gaps > LONGEST_GAP_S) + 1):
        start, end = int(run[0, START]), int(run[:, END].max())
        if end - start > LONGEST_STAY_S:
            continue
        states = np.zeros(end - start, np.int8)
        for first, last, state, _ in run[np.argsort(run[:, VALUE])].astype(int).tolist():
            states[first - start : last - start] = state
        edges = [0, *(np.flatnonzero(np.diff(states)) + 1).tolist(), len(states)]
        course = [(STATES[states[at]], until - at) for at, until in pairwise(edges)]
        zones = run[run[:, ZONE] > 0, ZONE].astype(int).tolist() or [0]
        if len(course) <= MOST_CHANGES and seconds_in(course, "in_bed", *ASLEEP):
            yield Found(start, end, course, (zones[0], zones[-1]))


def without_overlaps(stays: list[Found]) -> list[Found]:
    """Where the Watch, the phone and an entry by hand tell of the same hours, one of them counts."""
    runs: list[list[Found]] = []
    until = 0
    for stay in sorted(stays, key=lambda each: each.start):
        if stay.start >= until:
            runs.append([])
        runs[-1].append(stay)
        until = max(until, stay.end)
    found = []
    for run in runs:
        kept: list[Found] = []
        for stay in sorted(run, key=lambda each: each.worth, reverse=True):
            if all(stay.start >= other.end or stay.end <= other.start for other in kept):
                kept.append(stay)
        found += sorted(kept, key=lambda each: each.start)
    return found


def pulse_of(samples: Samples, start: int) -> Payload | None:
    if not len(samples):
        return None
    minutes = split_by(samples[:, VALUE], (samples[:, START] - start) // 60)
    return {
        "count": len(samples),
        "mean": tidy(samples[:, VALUE].mean()),
        "lowest": tidy(samples[:, VALUE].min()),
        "curve": [(minute, round(sum(values.tolist()) / len(values))) for minute, values in minutes],
    }
