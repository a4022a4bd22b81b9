"""Inclusive runs of calendar days."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

DAY = timedelta(days=1)
PLAIN_TIME = r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)"


@dataclass(frozen=True, order=True)
class Span:
    start: date
    end: date

    @classmethod
    def ending(cls, end: date, days: int) -> "Span":
        return cls(end - (days - 1) * DAY, end)

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    def __iter__(self) -> Iterator[date]:
        return map(date.fromordinal, range(self.start.toordinal(), self.end.toordinal() + 1))

    def __contains__(self, day: date) -> bool:
        return self.start <= day <= self.end

    def __str__(self) -> str:
        return str(self.start) if self.start == self.end else f"{self.start} to {self.end}"

    def padded(self, days: int) -> "Span":
        return Span(self.start - days * DAY, self.end + days * DAY)

    def last(self, days: int) -> "Span":
        return Span.ending(self.end, min(days, self.days))


def merge(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(span for span in spans if span.days > 0):
        if merged and (span.start - merged[-1].end).days <= 1:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def runs(days: Iterable[date]) -> list[Span]:
    ordered = sorted(set(days))
    breaks = [index for index, (day, following) in enumerate(pairwise(ordered), 1) if following - day != DAY]
    return [Span(ordered[first], ordered[end - 1]) for first, end in pairwise([0, *breaks, len(ordered)]) if ordered]


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    remaining = []
    holes = merge(holes)
    for span in merge(spans):
        start = span.start
        for hole in holes:
            if hole.end >= start and hole.start <= span.end:
                remaining.append(Span(start, hole.start - DAY))
                start = hole.end + DAY
        remaining.append(Span(start, span.end))
    return [span for span in remaining if span.days > 0]


def intersect(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    spans = list(spans)
    return subtract(spans, subtract(spans, others))


def describe(spans: list[Span], most: int = 4) -> str:
    """The latest few runs, with a count of the rest."""
    text = ", ".join(map(str, spans[-most:]))
    earlier = sum(span.days for span in spans[:-most])
    return f"{text} and {earlier} earlier day{'s' if earlier > 1 else ''}" if earlier else text
