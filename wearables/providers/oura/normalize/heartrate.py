"""Heart-rate samples have no ids. They are stored by UTC day and summed up by the athlete's day."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from itertools import groupby, pairwise
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter, ValidationError

from wearables.metrics import CATALOGUE
from wearables.providers.oura.shapes import HeartRateSample
from wearables.providers.records import UNDATED, Batch, Payload, Record, Values, unreadable

METRICS = ("samples", "mean_bpm", "min_bpm", "max_bpm")
# Oura's nominal interval. After a longer silence, the ring was not measuring.
LONGEST_SAMPLE_S = 300.0


@cache
def _one_sample() -> TypeAdapter[HeartRateSample]:
    return TypeAdapter(HeartRateSample)


@cache
def _sample_lists() -> TypeAdapter[list[HeartRateSample]]:
    return TypeAdapter(list[HeartRateSample])


def _checked(raws: list[Any], batch: Batch) -> Iterable[tuple[Any, HeartRateSample]]:
    """All at once, since there are millions. Only a list with a bad one in it is taken apart."""
    with suppress(ValidationError):
        return zip(raws, _sample_lists().validate_python(raws), strict=True)
    good = []
    for raw in raws:
        try:
            good.append((raw, _one_sample().validate_python(raw)))
        except ValidationError as error:
            batch.unreadable.append(unreadable(raw, error, "timestamp"))
    return good


def read(raws: Iterable[Any]) -> Batch:
    batch = Batch()
    samples = {
        (each["timestamp"].timestamp(), each.get("source") or ""): raw for raw, each in _checked(list(raws), batch)
    }
    for days_since_1970, keys in groupby(sorted(samples), lambda key: key[0] // 86_400):
        day = UNDATED + timedelta(days=days_since_1970)
        batch.records.append(Record(str(day), day, {"samples": [samples[key] for key in keys]}))
    return batch


def moment_of(sample: Payload) -> datetime:
    return _one_sample().validate_python(sample)["timestamp"]


def daily(payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    low, high = CATALOGUE["mean_bpm"].plausible or (0, math.inf)
    checked = (sample for payload in payloads for sample in _sample_lists().validate_python(payload["samples"]))
    samples = sorted((each["timestamp"].timestamp(), each["bpm"]) for each in checked if low <= each["bpm"] <= high)
    days: dict[date, list[tuple[float, float]]] = defaultdict(list)
    # Every zone's midnight falls on a quarter of an hour.
    for quarter, group in groupby(samples, lambda sample: sample[0] // 900):
        days[datetime.fromtimestamp(quarter * 900, zone).date()] += group
    return {day: _summary(samples) for day, samples in days.items()}


def _summary(samples: list[tuple[float, float]]) -> Values:
    """A sample stands for the time until the next, so a burst of readings weighs no more than one."""
    times, pulses = zip(*samples, strict=True)
    gaps = [later - earlier for earlier, later in pairwise(times)]
    weights = [min(gap, LONGEST_SAMPLE_S) for gap in gaps] + [LONGEST_SAMPLE_S]
    return {
        "samples": len(pulses),
        "mean_bpm": sum(w * bpm for w, bpm in zip(weights, pulses, strict=True)) / sum(weights),
        "min_bpm": min(pulses),
        "max_bpm": max(pulses),
    }
