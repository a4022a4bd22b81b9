"""Which device answers for which days, where an athlete has changed from one to another."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby, pairwise

from wearables.basics.days import DAY, Span, runs, subtract

# A shorter break is a device left on its charger, and filling it from another would make false swings.
SHORTEST_CHANGE_DAYS = 14


@dataclass(frozen=True)
class Held:
    days: Collection[date]
    is_copy: bool = False
    """It may be the same device's values, so it only adds to either end."""


def share_out(span: Span, offers: Sequence[Held]) -> list[tuple[int, Span]]:
    """The first offer keeps all its days, and the others fill in, in their order.

    Each stretch has its offer's place, and runs from its first value to its last.
    """
    owners = dict.fromkeys(offers[0].days, 0)
    for place, offer in enumerate(offers[1:], 1):
        # One that was worn all along beside the first is no successor.
        follows = not offer.is_copy and 2 * len(owners.keys() & offer.days) < len(owners)
        for hole in subtract([span], runs(owners)):
            is_at_an_end = hole.start == span.start or hole.end == span.end
            is_long = hole.days >= SHORTEST_CHANGE_DAYS
            if (is_long or follows) if is_at_an_end else (is_long and not offer.is_copy):
                owners |= {day: place for day in offer.days if day in hole}
    grouped = ((place, list(days)) for place, days in groupby(sorted(owners), owners.__getitem__))
    return [(place, Span(days[0], days[-1])) for place, days in grouped]


def filling(span: Span, stretches: Sequence[Span]) -> list[Span]:
    """Each stretch up to the start of the next, so that every day of `span` belongs to one."""
    starts = [span.start, *(each.start for each in stretches[1:]), span.end + DAY]
    return [Span(start, following - DAY) for start, following in pairwise(starts)]
