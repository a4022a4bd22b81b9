"""Heart-rate samples have no ids. They are stored by UTC day and summed up by the athlete's day."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import repeat
from operator import itemgetter, lt, mul, sub
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter, ValidationError

from wearables.basics.days import PLAIN_TIME
from wearables.metrics import CATALOGUE
from wearables.providers.oura.shapes import HeartRateSample
from wearables.providers.records import UNDATED, Batch, Payload, Record, Samples, Values, unreadable

METRICS = ("samples", "mean_bpm", "min_bpm", "max_bpm")
# Oura's nominal interval. After a longer silence, the ring was not measuring.
LONGEST_SAMPLE_S = 300.0
_PLAIN_TIMES = re.compile(f"(?:{PLAIN_TIME})*+", re.ASCII)
EPOCH = datetime.fromtimestamp(0, UTC)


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


def _plain_seconds(raws: list[Any]) -> list[float] | None:
    """If all are just as Oura sends them, and in order."""
    with suppress(TypeError, ValueError, KeyError):
        times, pulses, sources = (list(map(itemgetter(key), raws)) for key in ("timestamp", "bpm", "source"))
        seconds = seconds_of(map(datetime.fromisoformat, times))
        is_typed = set(map(type, pulses)) == {int} and set(map(type, sources)) == {str} and max(map(abs, pulses)) < 1000
        if is_typed and _PLAIN_TIMES.fullmatch("".join(times)) and all(map(lt, seconds, seconds[1:])):
            return seconds
    return None


def read(raws: Iterable[Any]) -> Batch:
    batch, samples, first = Batch(), list(raws), 0
    if (seconds := _plain_seconds(samples)) is None:
        distinct = {
            (each["timestamp"].timestamp(), each.get("source") or ""): raw for raw, each in _checked(samples, batch)
        }
        keys = sorted(distinct)
        seconds, samples = [at for at, _ in keys], [distinct[key] for key in keys]
    while first < len(samples):
        days_since_1970 = seconds[first] // 86_400
        end, day = bisect_left(seconds, (days_since_1970 + 1) * 86_400), UNDATED + timedelta(days=days_since_1970)
        batch.records.append(Record(str(day), day, {"samples": samples[first:end]}))
        first = end
    return batch


def moment_of(sample: Payload) -> datetime:
    return _one_sample().validate_python(sample)["timestamp"]


def of_one_day(samples: Samples) -> Record:
    """As `read` gives it, from samples that have been checked."""
    seconds = samples.seconds
    ordered: Iterable[Any] = zip(samples.times, samples.bpm, samples.sources, strict=True)
    if not all(map(lt, seconds, seconds[1:])):
        distinct = {(at, sample[2] or ""): sample for at, sample in zip(seconds, ordered, strict=True)}
        ordered = map(distinct.__getitem__, sorted(distinct))
    day = UNDATED + timedelta(days=seconds[0] // 86_400)
    payload = {"samples": [{"timestamp": time, "bpm": bpm, "source": source} for time, bpm, source in ordered]}
    return Record(str(day), day, payload)


def _readings(samples: list[Payload]) -> tuple[list[float], list[float]]:
    """Seconds, and beats a minute. They were checked when stored, which lets in rarer forms than this short cut."""
    with suppress(TypeError, ValueError):
        moments = map(datetime.fromisoformat, map(itemgetter("timestamp"), samples))
        return seconds_of(moments), list(map(float, map(itemgetter("bpm"), samples)))
    checked = _sample_lists().validate_python(samples)
    return seconds_of(each["timestamp"] for each in checked), [each["bpm"] for each in checked]


def seconds_of(moments: Iterable[datetime]) -> list[float]:
    """Since 1970. It is quicker than `timestamp`."""
    return list(map(timedelta.total_seconds, map(sub, moments, repeat(EPOCH))))


def daily(payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    low, high = CATALOGUE["mean_bpm"].plausible or (0, math.inf)
    times, pulses = _readings([sample for payload in payloads for sample in payload["samples"]])
    if pulses and not (low <= min(pulses) and max(pulses) <= high and all(map(lt, times, times[1:]))):
        sound = sorted(each for each in zip(times, pulses, strict=True) if low <= each[1] <= high)
        times, pulses = [time for time, _ in sound], [bpm for _, bpm in sound]

    def day_of(seconds: float) -> date:
        return datetime.fromtimestamp(seconds, zone).date()

    days, first = {}, 0
    while first < len(times):
        day = day_of(times[first])
        end = bisect_right(times, day, first + 1, key=day_of)
        days[day], first = _summary(times[first:end], pulses[first:end]), end
    return days


def _summary(times: list[float], pulses: list[float]) -> Values:
    """A sample stands for the time until the next, so a burst of readings weighs no more than one."""
    weights = [gap if gap < LONGEST_SAMPLE_S else LONGEST_SAMPLE_S for gap in map(sub, times[1:], times)]
    weights.append(LONGEST_SAMPLE_S)
    return {
        "samples": len(pulses),
        "mean_bpm": sum(map(mul, weights, pulses)) / sum(weights),
        "min_bpm": min(pulses),
        "max_bpm": max(pulses),
    }
