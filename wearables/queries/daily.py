"""Dated series of catalogue metrics for one authorised athlete, each from a single device."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache

from wearables.access import Authorised
from wearables.analysis.choosing import Offer, best_offer
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.metrics import CATALOGUE, CUSTOM_PREFIX, FITNESS, metric_for
from wearables.models import Connection
from wearables.providers.base import Collection
from wearables.providers.registry import provider_of, providers
from wearables.queries import daily_caveats, gaps, remedies, roles, stored
from wearables.queries.screening import Screened, screen
from wearables.queries.series import Daily, Days, Series
from wearables.sync import demand


def load(
    who: Authorised,
    keys: Sequence[str],
    span: Span,
    *,
    with_custom: bool = False,
    name_gaps: bool = True,
    needed_on: date | None = None,
) -> Daily:
    """With `name_gaps` off, the notes still name faults and unsynced days, but not days that are merely empty.

    `needed_on` favours a device that has a value on that day, unless the athlete prefers another.
    """
    keys = with_companions(who, keys)
    needs = needs_of(who.connections, keys)
    if not needs:
        raise UserError(no_source(who, keys))
    provenance = gaps.Provenance(notes=demand.prepare(who, needs, span))
    days = _reader(who, keys, span)
    if with_custom:
        found = {key for connection in dict(needs) for row in days(connection).days.values() for key in row}
        keys = [*keys, *sorted(key for key in found if key.startswith(CUSTOM_PREFIX))]
    for connection in dict(needs):
        who.snapshot.coverages(connection, [collection.name for each, collection in needs if each == connection])

    series, homes = _one_device_each(who, keys, span, days, needed_on)
    for connection, own in homes.items():
        if own:
            provenance.add(daily_caveats.explain(who, connection, span, own, series, days(connection), name_gaps))
    if withheld := [name for name in _able(keys) if who.is_withheld(name)]:
        provenance.notes += [remedies.unshared_note(who, name) for name in withheld]
    elif name_gaps and not with_custom and (unserved := [key for key in keys if key not in series]):
        provenance.notes.append(f"No connected source has {', '.join(unserved)}.")
    return Daily(span, series, provenance)


def load_if_any(who: Authorised, keys: Sequence[str], span: Span, needed_on: date | None = None) -> Daily:
    """For context beside another answer, which should not fail for want of it."""
    if not needs_of(who.connections, keys):
        return Daily(span, {}, gaps.Provenance())
    return load(who, keys, span, name_gaps=False, needed_on=needed_on)


def without_notes(who: Authorised, keys: Sequence[str], span: Span, needed_on: date | None = None) -> Daily:
    """What is stored now, for callers that report each connection's state. Only impossible values are noted."""
    keys = with_companions(who, keys)
    days = _reader(who, keys, span)
    series, homes = _one_device_each(who, keys, span, days, needed_on)
    notes = [
        note
        for connection, own in homes.items()
        if own
        for note in daily_caveats.impossible_values(who, connection, span, set(own), days(connection))
    ]
    return Daily(span, series, gaps.Provenance(notes=notes))


def _reader(who: Authorised, keys: Sequence[str], span: Span) -> Callable[[Connection], Screened]:
    """Reads a connection's days once, and only if they are asked for."""
    return cache(lambda connection: sound_days(who, connection, keys, span))


def sound_days(who: Authorised, connection: Connection, keys: Sequence[str], span: Span) -> Screened:
    """Only the values of `keys` are fit to use."""
    for_fitness = any(key in FITNESS for key in keys)

    def read(days: Span) -> Days:
        return visible_days(who, connection, days, for_fitness=for_fitness and days == span)

    return screen(who, connection, keys, span, read)


def _one_device_each(
    who: Authorised, keys: Sequence[str], span: Span, days: Callable[[Connection], Screened], needed_on: date | None
) -> tuple[dict[str, Series], dict[Connection, dict[str, Collection]]]:
    series: dict[str, Series] = {}
    homes: dict[Connection, dict[str, Collection]] = {connection: {} for connection in who.connections}
    ranked = [(each, provider_of(each)) for each in dict.fromkeys([*roles.connections(who, "nights"), *homes])]
    preferred, keeper = who.athlete.preferred_source, roles.fitness_keeper(list(homes))
    for key in keys:
        found, offers = [], []
        for connection, provider in ranked:
            if (home := provider.collection_of(key)) and (key not in FITNESS or connection == keeper):
                each = _series(who, connection, home, key, days(connection))
                # A glitch must not hand one day's answer to another device.
                has_day = needed_on in each.values or needed_on in each.impossible
                found.append((connection, home, each))
                offers.append(Offer(len(each.values), len(each.impossible), provider.name == preferred, has_day))
                # Nothing that a later source holds could displace this, so that need not be read.
                if (
                    2 * offers[0].days >= span.days
                    and (offers[0].has_needed_day or not needed_on)
                    and (offers[0].is_preferred or not preferred)
                ):
                    break
        if found:
            connection, home, series[key] = found[best_offer(offers)]
            homes[connection][key] = home
    return series, homes


def visible_days(who: Authorised, connection: Connection, span: Span, *, for_fitness: bool = True) -> Days:
    """Without `for_fitness`, the caller must not use the fitness values, which are left uncorrected."""
    days, corrections = stored.days(who, connection, span), provider_of(connection).corrections
    return corrections.days(who, connection, days, span, for_fitness) if corrections else days


def with_companions(who: Authorised, keys: Sequence[str]) -> Sequence[str]:
    for connection in who.connections:
        if corrections := provider_of(connection).corrections:
            keys = corrections.keys(who, connection, keys)
    return keys


def with_measured_pulse(who: Authorised, keys: Sequence[str]) -> list[str]:
    """A resting heart rate is another measure than the lowest, so it stands in under its own name."""
    return ["resting_hr" if key == "lowest_hr" and not has_source(who, [key]) else key for key in keys]


def inventory(who: Authorised) -> dict[str, list[date]]:
    """For each metric that the athlete has, its days."""
    days: dict[str, set[date]] = {}
    for connection in who.connections:
        for day, values in visible_days(who, connection, Span(date(1900, 1, 1), who.athlete.today())).items():
            for key in values:
                days.setdefault(key, set()).add(day)
    return {key: sorted(days[key]) for key in (*CATALOGUE, *sorted(days)) if key in days}


def has_source(who: Authorised, keys: Sequence[str]) -> bool:
    return bool(needs_of(who.connections, keys))


def no_source(who: Authorised, keys: Sequence[str]) -> str:
    return remedies.unavailable(who, *_able(keys))


def _able(keys: Sequence[str]) -> list[str]:
    return [name for name, provider in providers().items() if any(map(provider.collection_of, keys))]


def needs_of(connections: list[Connection], keys: Sequence[str]) -> list[tuple[Connection, Collection]]:
    needs: dict[tuple[int, str], tuple[Connection, Collection]] = {}
    keeper, measured = roles.fitness_keeper(connections), [key for key in keys if key not in FITNESS]
    for connection in connections:
        provider = provider_of(connection)
        homes = [home for key in (keys if connection == keeper else measured) if (home := provider.collection_of(key))]
        if connection == keeper and any(provider.collection_of(key) for key in FITNESS if key in keys):
            homes = provider.in_role("activities") + homes
        needs |= {(connection.pk, home.name): (connection, home) for home in homes}
    return list(needs.values())


def _series(who: Authorised, connection: Connection, home: Collection, key: str, read: Screened) -> Series:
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
    return Series(
        metric, connection.source, values, unfinished, projected, at_edge, read.impossible.get(key, {}), so_far
    )
