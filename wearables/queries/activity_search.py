"""Finding activities by type, filter and order. `list_activities` and the athlete's page share it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from wearables.access import SCREENED, Authorised
from wearables.analysis import filtering
from wearables.analysis.filtering import Order, Term
from wearables.analysis.sports import is_kind_of
from wearables.basics.days import Span
from wearables.basics.figures import Figures
from wearables.basics.text import counted
from wearables.models import Activity
from wearables.queries import activities, activity_rows, impossible, scoring
from wearables.queries.activities import Activities
from wearables.queries.activity_rows import KINDS, Rows
from wearables.queries.gaps import Provenance


@dataclass(frozen=True)
class Matches:
    activities: list[Activity]
    read_rows: Callable[[], list[Figures]]
    named: list[str]
    """The keys that were filtered or sorted by."""
    columns: list[str]
    apart: list[Activity]
    """Those that a device only guessed at, and that totals of training do not count."""
    among: Activities

    @cached_property
    def rows(self) -> list[Figures]:
        """Read late, since a page without a filter shows ten of a year's."""
        return self.read_rows()

    @property
    def provenance(self) -> Provenance:
        return self.among.provenance


def matching(
    who: Authorised, span: Span, wanted: str | None, terms: list[Term], order: Order | None, columns: Sequence[str] = ()
) -> Matches:
    """`wanted` is a sport, with its kinds. The rest is as `activity_rows.read` gives it."""
    named = list(dict.fromkeys([term.key for term in terms] + ([order.key] if order else [])))
    found = activities.in_span(who, span)
    everything, notes = found.newest_first, found.provenance.notes
    of_type = [each for each in everything if activities.is_of(each, wanted)]
    table = cache(partial(activity_rows.rows_for, who, of_type, [*named, *columns], span))
    places = list(range(len(of_type)))
    if terms:
        verdicts = filtering.verdicts(table().comparable, terms, KINDS)
        places = [place for place in places if verdicts[place]]
        notes += _filter_notes(table(), terms, verdicts) if of_type else []
    if order:
        cells = [row[order.key] for row in table().comparable]
        places = filtering.ordered(places, cells.__getitem__, KINDS[order.key], descending=order.descending)
    chosen = [of_type[place] for place in places]

    def rows() -> list[Figures]:
        return [table().shown[place] for place in places]

    notes += [] if of_type else [_why_none(who, span, everything)]
    consequence = "of unknown type, and not matched" if wanted else "so only the start is known"
    notes += (
        activities.withheld_notes(everything, consequence) + impossible.activity_notes(of_type) + scoring.notes(chosen)
    )
    if chosen and (blank := [key for key in (*columns, *named) if all(row.get(key) is None for row in rows())]):
        notes.append(f"No matched activity has a value for {', '.join(dict.fromkeys(blank))}.")
    if named or columns:
        found.provenance.add(table().provenance)
    detected = set(found.detected) if activities.is_recorded(who) else set()
    return Matches(chosen, rows, named, list(columns), [each for each in chosen if each in detected], found)


def _why_none(who: Authorised, span: Span, of_any_type: list[Activity]) -> str:
    if not of_any_type:
        return activities.none_in(who, span)
    types = ", ".join(sorted({each.sport for each in of_any_type} - {""}))
    return f"The types in this range are {types}." if types else "No activity in this range has a known type."


def _filter_notes(table: Rows, terms: list[Term], verdicts: list[bool | None]) -> list[str]:
    notes = []
    if not any(verdicts):
        why = filtering.why_none(table.comparable, terms, KINDS)
        notes.append(f"No match among {counted(len(verdicts), 'activity', 'activities')}. {why}")
    if unknown := [row for row, verdict in zip(table.comparable, verdicts, strict=True) if verdict is None]:
        keys = " or ".join(dict.fromkeys(t.key for t in terms if any(row[t.key] is None for row in unknown)))
        notes.append(f"{counted(len(unknown), 'activity has', 'activities have')} no {keys}, and cannot match.")
        if any(SCREENED in row.values() for row in table.shown):
            notes.append("Text about the menstrual cycle cannot be searched without the 'cycle' category.")
    for term in (term for term in terms if term.key == "type" and term.operator != "~"):
        exact = {value.lower() for value in term.values}
        others = {row["type"] for row in table.comparable if row["type"] and row["type"].lower() not in exact}
        if kin := sorted(other for other in others if any(is_kind_of(other, each) for each in exact)):
            notes.append(f"{term} takes {', '.join(kin)} for another type: activity_type covers a sport's kinds.")
    if any(term.key == "race" for term in terms):
        notes.append("race is the athlete's mark on an activity. The calendar's races are in get_events.")
    return notes
