"""Dated series of catalogue metrics, for one authorised athlete."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from wearables.access import Authorised
from wearables.days import Span, describe, runs
from wearables.errors import UserError
from wearables.metrics import CATALOGUE, Metric, Value
from wearables.models import Connection
from wearables.providers.base import Collection
from wearables.providers.registry import PROVIDERS, provider_of
from wearables.queries import gaps, sources
from wearables.sync import demand

MOST_BLANK_NOTES = 2

Days = dict[date, dict[str, Value]]


@dataclass(frozen=True)
class Series:
    metric: Metric
    source: str
    values: dict[date, Value]
    """In date order, with no entry for a missing day."""

    unfinished: frozenset[date] = frozenset()
    """Days that were not over when last synced."""

    @cached_property
    def settled(self) -> dict[date, Value]:
        return {day: value for day, value in self.values.items() if day not in self.unfinished}

    @cached_property
    def numbers(self) -> dict[date, float]:
        """What statistics may use."""
        return {day: value for day, value in self.settled.items() if not isinstance(value, str)}


@dataclass(frozen=True)
class Daily:
    span: Span
    series: dict[str, Series]
    provenance: gaps.Provenance

    @property
    def days_with_data(self) -> list[date]:
        return sorted(set().union(*(series.values for series in self.series.values())))


def load(who: Authorised, keys: Sequence[str], span: Span) -> Daily:
    needs = _needs(who.connections, keys)
    if not needs:
        raise UserError(_no_source(who, keys))
    provenance = gaps.Provenance(notes=demand.prepare(who, needs, span))
    series: dict[str, Series] = {}
    for connection in who.connections:
        homes = {key: home for key in keys if (home := provider_of(connection).collection_of(key))}
        days = stored_days(connection, span)
        who.coverages(connection, {home.name for home in homes.values()})
        own = [_series(who, connection, home, key, days) for key, home in homes.items()]
        series |= {each.metric.key: each for each in own}
        present = _presence(homes, series, days)
        provenance.add(gaps.explain(who, connection, span, present))
        provenance.notes += _night_notes(homes.values(), days) + _blank_notes(homes, own, present, days)
    if unfinished := [each for each in series.values() if each.unfinished]:
        when = describe(runs(day for each in unfinished for day in each.unfinished))
        what = ", ".join(each.metric.key for each in unfinished)
        provenance.notes.append(f"{when} was not over at the last sync, so stats and means leave out its {what}.")
    return Daily(span, series, provenance)


def stored_days(connection: Connection, span: Span) -> Days:
    rows = connection.days.filter(day__range=(span.start, span.end)).order_by("day")
    return dict(rows.values_list("day", "values"))


def inventory(who: Authorised) -> dict[str, list[date]]:
    """For each metric that the athlete has, its days."""
    days: dict[str, set[date]] = {}
    for connection in who.connections:
        for day, values in stored_days(connection, Span(date.min, who.athlete.today())).items():
            for key in values:
                days.setdefault(key, set()).add(day)
    return {key: sorted(days[key]) for key in CATALOGUE if key in days}


def _needs(connections: list[Connection], keys: Sequence[str]) -> list[tuple[Connection, Collection]]:
    homes = {
        (connection.pk, home.name): (connection, home)
        for connection in connections
        for key in keys
        if (home := provider_of(connection).collection_of(key))
    }
    return list(homes.values())


def _no_source(who: Authorised, keys: Sequence[str]) -> str:
    able = [name for name, provider in PROVIDERS.items() if any(map(provider.collection_of, keys))]
    return " ".join(sources.unavailable(who, name) for name in able)


def _series(who: Authorised, connection: Connection, home: Collection, key: str, days: Days) -> Series:
    (coverage,) = who.coverages(connection, [home.name])
    values = {day: row[key] for day, row in days.items() if key in row}
    if home.utc_days:
        whole = gaps.synced_days(connection, home, coverage)
        values = {day: value for day, value in values.items() if any(day in span for span in whole)}
    unfinished: frozenset[date] = frozenset()
    if CATALOGUE[key].accumulates and coverage.synced_at:
        open_day = (coverage.synced_at.astimezone(who.athlete.zone) - timedelta(hours=home.day_turns_at_h)).date()
        unfinished = frozenset(day for day in values if day >= open_day)
    return Series(CATALOGUE[key], connection.source, values, unfinished)


def _presence(homes: dict[str, Collection], series: dict[str, Series], days: Days) -> dict[str, set[date] | None]:
    """The days on which each collection has a usable record. A nap alone is not a night."""
    used = {home.name: home for home in homes.values()}
    present: dict[str, set[date] | None] = {}
    for name, home in used.items():
        asked = [key for key in homes if homes[key] is home]
        if name == "sleep":
            present[name] = {day for day, row in days.items() if "bedtime" in row or "night_status" in row}
        elif "sleep" in used and set(asked) <= set(used["sleep"].metrics):
            present[name] = None
        else:
            present[name] = set().union(*(series[key].values for key in asked))
    return present


def _blank_notes(
    homes: dict[str, Collection], own: list[Series], present: dict[str, set[date] | None], days: Days
) -> list[str]:
    """Names values that a recorded day lacks."""
    keys = defaultdict(list)
    for each in own:
        key = each.metric.key
        recorded = present[homes[key].name]
        recorded = present.get("sleep") if recorded is None else recorded
        blank = {day for day in recorded or () if days[day].get("night_status") != "in_progress"} - set(each.values)
        if blank and each.values and key != "night_status":
            keys[tuple(runs(blank))].append(key)
    if len(keys) > MOST_BLANK_NOTES:
        return [f"Some days lack {', '.join(key for group in keys.values() for key in group)}: see n in stats."]
    return [f"No {', '.join(group)} on {describe(list(spans), most=2)}." for spans, group in keys.items()]


def _night_notes(homes: Iterable[Collection], days: Days) -> list[str]:
    if not any(home.name == "sleep" for home in homes):
        return []
    notes = {
        "in_progress": "A sleep record was still in progress on {}, and is left out until it ends.",
        "split": "Split night on {}: durations are summed, vitals are the longest part's.",
    }
    found = {status: runs(d for d, row in days.items() if row.get("night_status") == status) for status in notes}
    return [notes[status].format(describe(spans, most=3)) for status, spans in found.items() if spans]
