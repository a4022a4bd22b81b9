"""Metrics over the days that end on each day. Each needs a minimum of them, and fills in nothing."""

import math
import statistics
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from datetime import date

from wearables.analysis import fitness
from wearables.analysis.summary import MINUTES_A_DAY, mean
from wearables.basics.days import DAY

Dated = Mapping[date, float]
FORTNIGHT, WEEK = 14, 7
FEWEST_NIGHTS = 5
FEWEST_OF_A_WEEK = 3
# Oura's sleep day runs from 18:00 to 18:00.
SLEEP_DAY_STARTS = -360


def _windows(series: Dated, days: int, fewest: int) -> Iterator[tuple[date, list[float]]]:
    dates, length = sorted(series), days * DAY
    values = [series[day] for day in dates]
    for end, day in enumerate(dates, start=1):
        if end - (start := bisect_right(dates, day - length)) >= fewest:
            yield day, values[start:end]


def sleep_debt(nights: Dated, naps: Dated, need_h: float) -> dict[date, float]:
    shortfalls = {day: need_h - hours - naps.get(day, 0) for day, hours in nights.items()}
    return {day: max(0.0, sum(values)) for day, values in _windows(shortfalls, FORTNIGHT, FEWEST_NIGHTS)}


def weekly_hrv(hrv: Dated) -> dict[date, float]:
    """Geometric means."""
    logs = {day: math.log(value) for day, value in hrv.items()}
    return {day: math.exp(math.fsum(week) / len(week)) for day, week in _windows(logs, WEEK, FEWEST_OF_A_WEEK)}


def hrv_variation(hrv: Dated) -> dict[date, float]:
    logs = {day: math.log(value) for day, value in hrv.items() if value > 1}
    return {day: 100 * statistics.stdev(values) / mean(values) for day, values in _windows(logs, WEEK, FEWEST_NIGHTS)}


def monotony(loads: Dated) -> dict[date, float]:
    return {day: value for day, week in _windows(loads, WEEK, WEEK) if (value := fitness.monotony(week)) is not None}


def strain(loads: Dated) -> dict[date, float]:
    weekly = dict(_windows(loads, WEEK, WEEK))
    return {day: value * sum(weekly[day]) for day, value in monotony(loads).items()}


def sleep_regularity(asleep: Mapping[date, list[tuple[int, int]]]) -> dict[date, float]:
    """How often the athlete is in the same state as 24 hours before. Only pairs of recorded days count."""
    minutes = {day: _as_bits(spans) for day, spans in asleep.items()}
    alike = {
        day: 1 - (bits ^ minutes[day - DAY]).bit_count() / MINUTES_A_DAY
        for day, bits in minutes.items()
        if day - DAY in minutes
    }
    return {day: 200 * mean(shares) - 100 for day, shares in _windows(alike, FORTNIGHT - 1, FEWEST_NIGHTS)}


def _as_bits(spans: list[tuple[int, int]]) -> int:
    bits = 0
    for span in spans:
        start, end = (min(max(minute - SLEEP_DAY_STARTS, 0), MINUTES_A_DAY) for minute in span)
        bits |= (1 << max(start, end)) - (1 << start)
    return bits
