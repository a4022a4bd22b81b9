"""Says why days are missing: not recorded, not synced yet, or not permitted."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import pairwise

from django.db.models import Min

from wearables.access import Authorised
from wearables.basics.advice import RESTART, unless_desktop
from wearables.basics.days import DAY, Span, describe, intersect, merge, runs, subtract
from wearables.models import Connection, Coverage, Task
from wearables.providers.base import Collection
from wearables.providers.registry import provider_of
from wearables.queries import remedies, roles
from wearables.sync.demand import Needs, prepare
from wearables.sync.unreadable import days_by_caveat

# Between two imports of loose files. Over a longer gap, files are more likely missing.
LONGEST_REST_DAYS = 28


@dataclass
class Provenance:
    """Where an answer came from, how old it is, and what it lacks."""

    sources: list[str] = field(default_factory=list)
    synced_at: datetime | None = None
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Provenance") -> None:
        self.sources = list(dict.fromkeys(self.sources + other.sources))
        self.synced_at = min(filter(None, (self.synced_at, other.synced_at)), default=None)
        self.notes = list(dict.fromkeys(self.notes + other.notes))


def synced_days(connection: Connection, collection: Collection, coverage: Coverage) -> list[Span]:
    """The athlete's days that have been fetched whole, with those before the provider existed."""
    known = coverage.known
    if collection.is_loose:
        known += [Span(a.end, b.start) for a, b in pairwise(known) if (b.start - a.end).days <= LONGEST_REST_DAYS]
    fetched = merge([Span(date(1900, 1, 1), provider_of(connection).history_start - DAY), *known])
    if not collection.utc_days:
        return fetched
    # A local day at the edge of a fetched run lacks some hours. Recent fetches run ahead, so their end is whole.
    open_end = fetched[-1] if coverage.synced_at or coverage.imported else None
    return merge(Span(span.start + DAY, span.end - DAY * (span is not open_end)) for span in fetched)


def explain(who: Authorised, connection: Connection, span: Span, present: Mapping[str, set[date] | None]) -> Provenance:
    """`present` has the days with data for each collection used, or None where an empty day is ordinary."""
    provider, coverages = provider_of(connection), who.snapshot.coverages(connection, present)
    synced_at = min((c.synced_at for c in coverages if c.synced_at), default=None)
    # Collections that lack the same days for the same reason share one sentence.
    nouns: dict[str, list[str]] = defaultdict(list)
    for coverage in coverages:
        collection = provider.collections[coverage.collection]
        for template in _reasons(who, connection, collection, coverage, span, present[collection.name]):
            nouns[template].append(collection.noun)
    if connection.state != Connection.State.CONNECTED:
        # A file of nights can be all that there is of what another collection holds too, such as temperature.
        for nights in (each for each in provider.in_role("nights") if each.name not in present):
            for name in (name for name in present if set(provider.collections[name].metrics) & set(nights.metrics)):
                lacking = subtract([span], runs(present[name] or ()))
                for template in _caveats(who.snapshot.coverages(connection, [nights.name])[0], lacking):
                    nouns[template].append(nights.noun)
    notes = [template.replace("{}", " or ".join(what), 1) for template, what in nouns.items()]
    return Provenance([connection.source], synced_at, remedies.state_notes(who, connection, synced_at) + notes)


def _caveats(coverage: Coverage, spans: list[Span]) -> list[str]:
    return [
        f"Imported {{}} data for {describe(within)}: {caveat}."
        for caveat, days in days_by_caveat(coverage).items()
        if caveat and (within := intersect(spans, days))
    ]


def _reasons(
    who: Authorised,
    connection: Connection,
    collection: Collection,
    coverage: Coverage,
    span: Span,
    present: set[date] | None,
) -> list[str]:
    today = who.athlete.today()
    missing = subtract([Span(span.start, min(span.end, today))], runs(present or ()))
    synced = synced_days(connection, collection, coverage)
    unsynced = subtract(missing, synced)
    if collection.is_loose and unsynced:
        # Beside another source of training, files only add what it lacks.
        others = [(each, home) for each, home in roles.playing(who, "activities") if not home.is_detected]
        unsynced = subtract(unsynced, synced_days_of(who, others))
    reasons = []
    if coverage.fault and (unsynced or coverage.fault_in_recent):
        reasons.append(f"No new {{}} data. {coverage.fault}")
    lacking = "Not in the imported files" if connection.state == Connection.State.IMPORTED else "Not synced yet"
    if coverage.synced_at is None and (not collection.dated or span.start > today) and not collection.is_loose:
        reasons.append(f"{lacking}, so no {{}} data.")
    elif unsynced and not coverage.permission_missing:
        reasons.append(f"{lacking}, so no {{}} data for {describe(unsynced)}.")
    if collection.follows_zone and who.athlete.tasks.filter(kind=Task.Kind.REGROUP).exclude(state=Task.State.DONE):
        reasons.append(
            "The time zone has changed, and days of {} still follow the former one: ask again in a minute, "
            f"and if this stays, {unless_desktop('have the operator run rebuild', RESTART)}."
        )
    reasons += _caveats(coverage, [span])
    unreadable = intersect([span], days_by_caveat(coverage).get("", []))
    if unreadable:
        reasons.append(
            f"Unreadable {{}} records were skipped, so figures may be short or out of date on {describe(unreadable)}."
        )
    if coverage.recheck_at:
        reasons.append(f"{connection.label} stopped listing some {{}} records; they count until it confirms that.")
    if present is None:
        return reasons
    if collection.occasional:
        return reasons if present or unsynced else [*reasons, "No {} recorded in this range."]

    # Where a cell could not be read, nobody knows whether anything was recorded.
    doubtful = [each for spans in days_by_caveat(coverage).values() for each in spans]
    missing = subtract(missing, unsynced + doubtful)
    if missing and missing[0].start == span.start and missing[0].days > 7:
        first = connection.documents.filter(collection=collection.name).aggregate(day=Min("day"))["day"]
        # The first run of synced days reaches back to before the provider existed.
        if first is None and today in synced[0]:
            return [*reasons, "No {} has ever been recorded."]
        if first and first > missing[0].end and first in synced[0]:
            reasons.append(f"No {{}} recorded before {first}.")
            missing = missing[1:]
    last_synced = coverage.synced_on(who.athlete.zone) or today
    awaited = [] if connection.state == Connection.State.IMPORTED else intersect(missing, [Span(last_synced, today)])
    if settled := subtract(missing, awaited):
        reasons.append(f"No {{}} recorded on {describe(settled)}.")
    if awaited:
        reasons.append(f"No {{}} yet for {describe(awaited)}: it arrives after the device syncs with its app.")
    return reasons


def explain_all(who: Authorised, needs: Needs, span: Span) -> Provenance:
    """Brings these collections up to date, and says where records may be missing. An empty day is ordinary."""
    provenance = Provenance(notes=prepare(who, needs, span))
    for connection in dict(needs):
        provenance.add(explain(who, connection, span, {each.name: None for of, each in needs if of == connection}))
    return provenance


def synced_days_of(who: Authorised, needs: Needs) -> list[Span]:
    """The days that any of these collections accounts for."""
    return merge(
        span for each, home in needs for span in synced_days(each, home, *who.snapshot.coverages(each, [home.name]))
    )
