from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from wearables.analysis.baseline import Baseline, Baselines
from wearables.analysis.shown import shown
from wearables.analysis.summary import MINUTES_A_DAY, unwrap_clock
from wearables.basics.days import Span
from wearables.metrics import Metric, Value
from wearables.queries.gaps import Provenance

Row = dict[str, Value]
Days = dict[date, Row]


@dataclass(frozen=True)
class Stretch:
    span: Span
    """From its first value to its last."""
    source: str
    device: str
    guest: str = ""


@dataclass(frozen=True)
class Series:
    metric: Metric
    source: str
    values: dict[date, Value]
    """In date order, with no entry for a missing day."""
    unfinished: frozenset[date] = frozenset()
    """Days that were not over when last synced."""
    projected: frozenset[date] = frozenset()
    """Days to come, worked out from the training calendar."""
    at_edge: frozenset[date] = frozenset()
    """Those of `unfinished` on which an imported file starts or breaks off."""
    impossible: dict[date, float] = field(default_factory=dict)
    """Readings that cannot be true of the athlete. They are not among the `values`."""

    so_far: frozenset[date] = frozenset()
    """Today, for a total of training: it counts, and may still grow."""
    device: str = ""
    guest: str = ""
    """With `source`, both are of the device that was chosen first."""
    stretches: tuple[Stretch, ...] = ()
    """In date order, where the values are of more than one device."""

    def within(self, days: Container[date] | Span) -> "Series":
        values = {day: value for day, value in self.values.items() if day in days}
        unfinished, at_edge = self.unfinished.intersection(values), self.at_edge.intersection(values)
        return replace(self, values=values, unfinished=unfinished, at_edge=at_edge)

    @cached_property
    def by_device(self) -> dict[str, "Series"]:
        """What may be compared: each device's values by themselves."""
        if not self.stretches:
            return {self.device: self}
        found = {}
        for device, named in {each.device: each for each in self.stretches}.items():
            own = self.within({day for each in self.stretches if each.device == device for day in each.span})
            found[device] = replace(own, source=named.source, device=device, guest=named.guest, stretches=())
        return found

    def as_of(self, day: date) -> "Series":
        """The values of the device that was in use on `day`."""
        if not self.stretches:
            return self
        begun = [each for each in self.stretches if each.span.start <= day] or self.stretches[:1]
        return self.by_device[begun[-1].device]

    def baseline_before(self, day: date) -> Baseline | None:
        return self.as_of(day)._baselines.before(day)

    @cached_property
    def numbers(self) -> dict[date, float]:
        """What statistics may use."""
        numbers = {day: value for day, value in self.values.items() if not isinstance(value, str)}
        for day in self.unfinished | self.projected:
            numbers.pop(day, None)
        return numbers

    @cached_property
    def _baselines(self) -> Baselines:
        return Baselines(self.numbers, self.metric)

    @property
    def on_a_line(self) -> dict[date, float]:
        """`numbers`, with clock times laid out so that later is always larger."""
        return unwrap_clock(self.numbers) if self.metric.aggregation == "clock" else self.numbers


@dataclass(frozen=True)
class Daily:
    span: Span
    series: dict[str, Series]
    provenance: Provenance

    @property
    def days_with_data(self) -> list[date]:
        return sorted(set().union(*(series.values for series in self.series.values())))

    def among(self, keys: Iterable[str]) -> list[Series]:
        return [self.series[key] for key in keys if key in self.series]

    def shown_on(self, day: date) -> dict[str, Value | None]:
        """The metrics that have a value on `day`, as results give them."""
        return {key: shown(each.metric, each.values[day]) for key, each in self.series.items() if day in each.values}

    def number(self, key: str, day: date) -> float | None:
        value = self.series[key].values.get(day) if key in self.series else None
        return None if isinstance(value, str) else value


def minutes_later(time: float, than: float) -> float:
    """Of two clock times, the short way round."""
    return (time - than + MINUTES_A_DAY / 2) % MINUTES_A_DAY - MINUTES_A_DAY / 2


def joined(first: Series, stretches: list[tuple[Series, Span]]) -> Series:
    """`first`, with each span's values taken from the series beside it."""
    if all(each is first for each, _ in stretches):
        return first
    return replace(
        first,
        values={day: value for each, span in stretches for day, value in each.values.items() if day in span},
        unfinished=frozenset(day for each, span in stretches for day in each.unfinished if day in span),
        at_edge=frozenset(day for each, span in stretches for day in each.at_edge if day in span),
        impossible={day: value for each, _ in stretches for day, value in each.impossible.items()},
        stretches=tuple(Stretch(span, each.source, each.device, each.guest) for each, span in stretches),
    )
