"""Dated series of catalogue metrics for one authorised athlete. Each day's value is of a device that is named."""

from collections.abc import Sequence
from datetime import date

from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.metrics import CATALOGUE, CUSTOM_PREFIX, FITNESS
from wearables.models import Connection
from wearables.providers.base import Collection
from wearables.providers.registry import provider_of, providers
from wearables.queries import daily_caveats, feeds, gaps, remedies, roles, stand_ins
from wearables.queries.devices import Reading
from wearables.queries.series import Daily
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
    reading = Reading(who, keys, span, needed_on)
    if with_custom:
        found = {key for each in dict(needs) for row in reading.days(feeds.Feed(each)).days.values() for key in row}
        keys = [*keys, *sorted(key for key in found if key.startswith(CUSTOM_PREFIX))]
    for connection in dict(needs):
        who.snapshot.coverages(connection, [collection.name for each, collection in needs if each == connection])

    series = reading.series(keys)
    provenance.add(daily_caveats.explain(reading, name_gaps))
    if withheld := [name for name in _able(keys) if who.is_withheld(name)]:
        provenance.notes += [remedies.unshared_note(who, name) for name in withheld]
    elif name_gaps and not with_custom and (unserved := [key for key in keys if key not in series]):
        provenance.notes.append(f"No connected source has {', '.join(unserved)}.{stand_ins.hint(who, unserved, keys)}")
    return Daily(span, series, provenance)


def load_if_any(who: Authorised, keys: Sequence[str], span: Span, needed_on: date | None = None) -> Daily:
    """For context beside another answer, which should not fail for want of it."""
    if not needs_of(who.connections, keys):
        return Daily(span, {}, gaps.Provenance())
    return load(who, keys, span, name_gaps=False, needed_on=needed_on)


def without_notes(who: Authorised, keys: Sequence[str], span: Span, needed_on: date | None = None) -> Daily:
    """What is stored now, for callers that report each connection's state. Only impossible values are noted."""
    keys = with_companions(who, keys)
    reading = Reading(who, keys, span, needed_on)
    series = reading.series(keys)
    notes = [
        note
        for feed, shares in reading.shares.items()
        for note in daily_caveats.impossible_values(who, feed.connection, span, set(shares), reading.days(feed))
    ]
    return Daily(span, series, gaps.Provenance(notes=notes))


def with_companions(who: Authorised, keys: Sequence[str]) -> Sequence[str]:
    for connection in who.connections:
        if corrections := provider_of(connection).corrections:
            keys = corrections.keys(who, connection, keys)
    return keys


def inventory(who: Authorised) -> dict[str, list[date]]:
    """For each metric that the athlete has, its days."""
    days: dict[str, set[date]] = {}
    ever = Span(date(1900, 1, 1), who.athlete.today())
    for feed in feeds.ranked(who, ever):
        for day, values in feeds.visible_days(who, feed, ever).items():
            for key in values:
                days.setdefault(key, set()).add(day)
    return {key: sorted(days[key]) for key in (*CATALOGUE, *sorted(days)) if key in days}


def last_days(who: Authorised, span: Span) -> dict[str, date]:
    """For each metric that the athlete has in `span`, its last day there."""
    found: dict[str, date] = {}
    for feed in feeds.ranked(who, span):
        own: dict[str, date] = {}
        for day, values in sorted(feeds.visible_days(who, feed, span).items(), reverse=True):
            if not own.keys() >= values.keys():
                own = dict.fromkeys(values, day) | own
        found |= {key: max(day, found.get(key, day)) for key, day in own.items()}
    return found


def has_source(who: Authorised, keys: Sequence[str]) -> bool:
    return bool(needs_of(who.connections, keys))


def no_source(who: Authorised, keys: Sequence[str]) -> str:
    able, worn = _able(keys), roles.devices(who)
    if not worn or set(keys) & set(FITNESS):
        return remedies.unavailable(who, *able)
    names = ", ".join(providers()[name].label for name in able)
    lacking = f"{' and '.join(each.label for each in worn)} cannot give {', '.join(keys)} (from {names} only)."
    withheld = [remedies.unshared_note(who, name) for name in able if who.is_withheld(name)]
    hint = stand_ins.hint(who, keys, keys) or f" get_metrics without metrics lists what {who.athlete} has."
    return " ".join([lacking + hint, *withheld])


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
