"""Choosing among sources: whose series answers, and which activities are one outing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from wearables.analysis.sports import family
from wearables.basics.days import DAY

# Two devices are started within minutes of each other.
SAME_START = timedelta(minutes=10)
LONGEST_STOPS = timedelta(hours=1)
UNKNOWN_SPORTS = {"", "other"}


@dataclass(frozen=True)
class Offer:
    """One source's series of a metric."""

    days: int
    glitches: int
    is_preferred: bool
    has_needed_day: bool


def best_offer(offers: Sequence[Offer]) -> int:
    """Given the best ranked first, the place of the first that has half as many days as the fullest.

    One source answers for the whole range, since mixing devices makes false trends.
    """
    places = range(len(offers))
    fitting = (
        [at for at in places if offers[at].is_preferred and offers[at].days]
        or [at for at in places if offers[at].has_needed_day]
        or places
    )
    most = max(offers[at].days for at in fitting)
    preferred = [at for at in fitting if offers[at].is_preferred]
    return (preferred or [at for at in fitting if 2 * (offers[at].days + offers[at].glitches) >= most])[0]


@dataclass(frozen=True)
class Outing:
    source: tuple[int, int]
    """Its source's place, the best first, and then its own among loose files."""
    sport: str
    start_local: datetime
    started_at: datetime | None
    length: timedelta
    is_detected: bool = False
    is_stub: bool = False
    breaks: Sequence[tuple[float, float]] = ()
    """Its long pauses, in seconds from the start."""
    moving: timedelta | None = None
    """Where its breaks are unknown."""
    is_entered: bool = False


def copies(outings: Sequence[Outing]) -> dict[int, int]:
    """For each that a better one stands for, its place and that one's. One source's own are never each other's."""
    kept: dict[date, list[int]] = defaultdict(list)
    found = {}
    for at, outing in sorted(enumerate(outings), key=lambda o: (o[1].is_detected, o[1].is_stub, o[1].source)):
        day = outing.start_local.date()
        near = [each for other_day in (day - DAY, day, day + DAY) for each in kept[other_day]]
        near = [each for each in near if outings[each].source != outing.source]
        if near and _is_copy(outing, [outings[each] for each in near]):
            found[at] = min(near, key=lambda each: abs(_later_by(outings[at], outings[each])))
        else:
            kept[day].append(at)
    return found


def _is_copy(outing: Outing, better: list[Outing]) -> bool:
    if outing.is_stub:
        return any(abs(_later_by(outing, other)) <= SAME_START for other in better)
    shared = [(other, time) for other in better if (time := _overlap(outing, other)) > timedelta()]
    if outing.is_detected:
        # Its sport and its ends are guesses. Only one that is mostly outside what was recorded is an outing too.
        is_covered = 2 * sum((time for _, time in shared), timedelta()) >= outing.length
        return is_covered or any(_may_be_one_sport(outing, other) for other, _ in shared)
    return any(_is_recorded_twice(outing, other) for other, _ in shared)


def _is_recorded_twice(one: Outing, other: Outing) -> bool:
    is_alike, later_s = _may_be_one_sport(one, other), _later_by(one, other).total_seconds()
    if not is_alike and (one.is_entered or other.is_entered):
        return False
    (own, own_s), (others, other_s) = _stretches(one), _stretches(other)
    shared_s = sum(max(0, min(b + later_s, d) - max(a + later_s, c)) for a, b in own for c, d in others)
    return 2 * shared_s >= (min if is_alike else max)(own_s, other_s)


def _stretches(outing: Outing) -> tuple[list[tuple[float, float]], float]:
    """When it may have been under way, and for how long it was. A commute paused all day hides no other ride."""
    length = outing.length.total_seconds()
    if outing.moving and outing.length > 2 * outing.moving + LONGEST_STOPS:
        moving = outing.moving.total_seconds()
        return [(0, moving), (length - moving, length)], moving
    edges = [0, *(at for pair in outing.breaks for at in pair), length]
    found = list(zip(edges[::2], edges[1::2], strict=True))
    return found, sum(end - start for start, end in found)


def _may_be_one_sport(one: Outing, other: Outing) -> bool:
    return not UNKNOWN_SPORTS.isdisjoint((one.sport.lower(), other.sport.lower())) or family(one.sport) == family(
        other.sport
    )


def _later_by(one: Outing, other: Outing) -> timedelta:
    """Each device's own clock will do where one of them gives no UTC time."""
    if one.started_at and other.started_at:
        return one.started_at - other.started_at
    return one.start_local - other.start_local


def _overlap(one: Outing, other: Outing) -> timedelta:
    start = _later_by(one, other)
    return min(start + one.length, other.length) - max(start, timedelta())
