"""Dated series of catalogue metrics, for one authorised athlete."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.days import Span, describe, runs
from wearables.errors import UserError
from wearables.metrics import CATALOGUE, Metric, Value
from wearables.models import Connection
from wearables.providers.base import Collection
from wearables.providers.registry import PROVIDERS, provider_of
from wearables.queries import gaps, sources
from wearables.sync import demand

Days = dict[date, dict[str, Value]]


@dataclass(frozen=True)
class Series:
    metric: Metric
    source: str
    values: dict[date, Value]
    """In date order, with no entry for a missing day."""

    @property
    def numbers(self) -> dict[date, float]:
        return {day: value for day, value in self.values.items() if not isinstance(value, str)}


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
    series = {}
    for connection in who.connections:
        homes = {key: home for key in keys if (home := provider_of(connection).collection_of(key))}
        days = stored_days(connection, span)
        for key, home in homes.items():
            values = {day: row[key] for day, row in days.items() if key in row}
            series[key] = Series(CATALOGUE[key], connection.source, _whole_days(who, connection, home, values))
        provenance.add(gaps.explain(who, connection, span, _presence(homes, series, days)))
        provenance.notes += _night_notes(homes.values(), days)
    today = who.athlete.today()
    if growing := [key for key, each in series.items() if each.metric.accumulates and today in each.values]:
        provenance.notes.append(f"Today is not over, so its {', '.join(growing)} will still change.")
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


def _whole_days(
    who: Authorised, connection: Connection, home: Collection, values: dict[date, Value]
) -> dict[date, Value]:
    if not home.utc_days:
        return values
    whole = gaps.synced_days(connection, home, *who.coverages(connection, [home.name]))
    return {day: value for day, value in values.items() if any(day in span for span in whole)}


def _presence(homes: dict[str, Collection], series: dict[str, Series], days: Days) -> dict[str, set[date] | None]:
    """A day counts as recorded if it has any value that was asked for. A nap alone is not a night."""
    present: dict[str, set[date] | None] = {}
    for home in {home.name: home for home in homes.values()}.values():
        asked = [key for key in homes if homes[key] is home]
        recorded: set[date] = set().union(*(series[key].values for key in asked))
        if home.name == "sleep":
            recorded = {day for day, row in days.items() if "bedtime" in row or "night_status" in row}
        present[home.name] = recorded
    return present


def _night_notes(homes: Iterable[Collection], days: Days) -> list[str]:
    if not any(home.name == "sleep" for home in homes):
        return []
    notes = {
        "in_progress": "A sleep record was still in progress on {}, and is left out until it ends.",
        "split": "Split night on {}: durations are summed, vitals are the longest part's.",
    }
    found = {status: runs(d for d, row in days.items() if row.get("night_status") == status) for status in notes}
    return [notes[status].format(describe(spans, most=3)) for status, spans in found.items() if spans]
