"""Series with their usual band, ready to draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.analysis.baseline import WINDOW_DAYS, Baseline, Baselines
from wearables.basics.days import DAY, Span
from wearables.metrics import FITNESS, TRAINING
from wearables.queries import any_metric, daily, events, feeds, races, roles
from wearables.queries.series import Daily, Series


@dataclass(frozen=True)
class Panel:
    series: Series
    device: str
    band: dict[date, tuple[float, float]]
    """Each day's usual range, within what the metric can be."""
    sport: str | None = None


@dataclass(frozen=True)
class Fitness:
    loaded: Daily
    eve: Daily
    """The day before the first, whose values are the first morning's."""
    races: dict[date, str]

    def number(self, key: str, day: date) -> float | None:
        return (self.loaded if day in self.loaded.span else self.eve).number(key, day)


def fitness(who: Authorised, span: Span) -> Fitness:
    loaded = daily.load(who, FITNESS, span)
    names = {day: name for day, name in races_in(who, span).items() if day in loaded.series["form"].values}
    return Fitness(loaded, daily.without_notes(who, FITNESS, Span.ending(span.start - DAY, 1)), names)


def races_in(who: Authorised, span: Span) -> dict[date, str]:
    """Their names, in date order."""
    if (known := who.snapshot.worked_out.get(f"races {span}")) is not None:
        return dict(known)
    connection = roles.best(who, "calendar")
    entries = events.entries(who, connection, span) if connection else []
    planned = [each for each in entries if each.event.category in events.RACES]
    found = [entry.event for entry in planned + races.unplanned(who, span, planned)]
    names = {event.start_day: event.name for event in found if event.start_day in span}
    who.snapshot.worked_out[f"races {span}"] = names = dict(sorted(names.items()))
    return names


def metric_panels(
    who: Authorised, keys: Sequence[str], span: Span, sport: str | None = None
) -> tuple[Daily, list[Panel]]:
    """A panel for each metric that has numbers."""
    loaded = any_metric.load(who, keys, span, sport)
    drawable = [series for series in loaded.series.values() if series.numbers or series.projected]
    return loaded, [
        Panel(
            series,
            devices_of(who, series),
            _band(who, series),
            sport if series.metric.key in (*TRAINING, "load") else None,
        )
        for series in drawable
    ]


def devices_of(who: Authorised, series: Series) -> str:
    used = [feeds.named(who, each) for each in series.by_device.values()]
    return ", then ".join(f"{feed.device}, invented" if feed.connection.sandbox else feed.device for feed in used)


def _band(who: Authorised, series: Series) -> dict[date, tuple[float, float]]:
    # A level that training is meant to move, a total and a clock time have no usual range.
    if series.metric.aggregation != "mean" or not series.numbers:
        return {}
    band: dict[date, Baseline] = {}
    for own in (each for each in series.by_device.values() if each.numbers):
        span, key = Span(min(own.numbers), max(own.numbers)), own.metric.key
        lead_in = feeds.sound_days(who, feeds.named(who, own), [key], Span.ending(span.start - DAY, WINDOW_DAYS)).days
        numbers = {day: value for day, row in lead_in.items() if isinstance(value := row.get(key), int | float)}
        baselines = Baselines(numbers | own.numbers, own.metric)
        band |= {day: usual for day in span if series.as_of(day) is own and (usual := baselines.before(day))}
    least, most = series.metric.plausible or (-math.inf, math.inf)
    return {day: (max(usual.low, least), min(usual.high, most)) for day, usual in sorted(band.items())}
