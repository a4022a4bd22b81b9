"""Heart-rate samples have no ids. They are stored by UTC day and summed up by the athlete's day."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from wearables.metrics import CATALOGUE
from wearables.providers.oura.shapes import HeartRateSample
from wearables.providers.records import Batch, Payload, Record, Values, unreadable

METRICS = ("samples", "mean_bpm", "min_bpm", "max_bpm")
# Oura's nominal interval. After a longer silence, the ring was not measuring.
LONGEST_SAMPLE_S = 300.0


def read(raws: Iterable[Any]) -> Batch:
    batch = Batch()
    days: dict[date, dict[tuple[datetime, str], Payload]] = defaultdict(dict)
    for raw in raws:
        try:
            sample = HeartRateSample.model_validate(raw)
        except ValidationError as error:
            batch.unreadable.append(unreadable(raw, error, "timestamp"))
        else:
            moment = sample.timestamp.astimezone(UTC)
            days[moment.date()][moment, sample.source or ""] = raw
    for day, samples in days.items():
        batch.records.append(Record(str(day), day, {"samples": [samples[key] for key in sorted(samples)]}))
    return batch


def moment_of(sample: Payload) -> datetime:
    return HeartRateSample.model_validate(sample).timestamp


def daily(payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    days = defaultdict(list)
    is_pulse = CATALOGUE["mean_bpm"].accepts
    for payload in payloads:
        for sample in map(HeartRateSample.model_validate, payload["samples"]):
            if is_pulse(sample.bpm):
                days[sample.timestamp.astimezone(zone).date()].append((sample.timestamp.timestamp(), sample.bpm))
    return {day: _summary(sorted(samples)) for day, samples in days.items()}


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
