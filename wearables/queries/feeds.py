"""One device's days within a connection. Most connections have a single feed, and one with guests has several."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised, guests
from wearables.basics.days import Span
from wearables.metrics import CUSTOM_PREFIX, FITNESS, GUEST_MARK, metric_for
from wearables.models import Connection
from wearables.providers.base import Collection, Provider
from wearables.providers.registry import provider_of
from wearables.queries import gaps, roles, stored
from wearables.queries.screening import Screened, screen
from wearables.queries.series import Days, Row, Series


@dataclass(frozen=True)
class Feed:
    connection: Connection
    guest: str = ""

    @property
    def provider(self) -> Provider:
        return provider_of(self.connection)

    @property
    def device(self) -> str:
        return f"{self.guest} via {self.connection.label}" if self.guest else self.connection.label

    @property
    def is_device(self) -> bool:
        return self.provider.is_device


def ranked(who: Authorised, span: Span) -> list[Feed]:
    """A device's own source comes before its copy among guests, and that before a copy that names no device."""
    own = [Feed(each) for each in dict.fromkeys([*roles.connections(who, "nights"), *who.connections])]
    hosted = [
        Feed(feed.connection, guest)
        for feed in own
        if feed.provider.has_guests
        for guest in _guests(who, feed.connection, span)
    ]
    return sorted(own + hosted, key=lambda feed: not feed.is_device) if hosted else own


def _guests(who: Authorised, connection: Connection, span: Span) -> list[str]:
    keys = set[str]().union(*stored.days(who, connection, span).values())
    names = {key.partition(GUEST_MARK)[2] for key in keys} - {""}
    return sorted(name for name in names if guests.may_read(who, connection, name))


def named(who: Authorised, series: Series) -> Feed:
    return Feed(next(each for each in who.connections if each.source == series.source), series.guest)


def visible_days(who: Authorised, feed: Feed, span: Span, *, for_fitness: bool = True) -> Days:
    """Without `for_fitness`, the caller must not use the fitness values, which are left uncorrected."""
    days, corrections = stored.days(who, feed.connection, span), feed.provider.corrections
    if feed.provider.has_guests:
        days = {day: own for day, row in days.items() if (own := _share_of(feed.guest, row))}
    return corrections.days(who, feed.connection, days, span, for_fitness) if corrections and not feed.guest else days


def _share_of(guest: str, row: Row) -> Row:
    parts = ((stored_key.partition(GUEST_MARK), value) for stored_key, value in row.items())
    return {key: value for (key, _, name), value in parts if name == guest}


def sound_days(who: Authorised, feed: Feed, keys: Sequence[str], span: Span) -> Screened:
    """Only the values of `keys` are fit to use."""
    for_fitness = any(key in FITNESS for key in keys)

    def read(days: Span) -> Days:
        return visible_days(who, feed, days, for_fitness=for_fitness and days == span)

    return screen(who, feed.connection, keys, span, read)


def series_of(who: Authorised, feed: Feed, home: Collection, key: str, read: Screened) -> Series:
    connection = feed.connection
    (coverage,) = who.snapshot.coverages(connection, [home.name])
    values = {day: row[key] for day, row in read.days.items() if key in row}
    holds_text = key.startswith(CUSTOM_PREFIX) and any(isinstance(value, str) for value in values.values())
    metric = metric_for(key, holds_text=holds_text)
    at_edge: frozenset[date] = frozenset()
    if home.utc_days:
        whole = gaps.synced_days(connection, home, coverage)
        partial = {day for day in values if not any(day in span for span in whole)}
        # A sync will bring the rest of a day, but a file has given all that it has. Its days were those of the
        # athlete's zone at the time, hence the padding.
        at_edge = frozenset(day for day in partial if any(day in span.padded(1) for span in coverage.imported))
        values = {day: value for day, value in values.items() if day in at_edge or day not in partial}
    unfinished = at_edge
    if metric.accumulates and (open_day := home.open_day(coverage, who.athlete.zone)):
        unfinished |= {day for day in values if day >= open_day}
    projected: frozenset[date] = frozenset()
    if key in FITNESS:
        today = who.athlete.today()
        projected = frozenset(day for day in values if day > today)
    so_far = frozenset([who.athlete.today()] if key == "load" else [])
    impossible = read.impossible.get(key, {})
    return Series(
        *(metric, connection.source, values, unfinished, projected, at_edge, impossible, so_far),
        device=feed.device,
        guest=feed.guest,
    )
