from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from mcpgateway import activity_figures as figures
from mcpgateway import activity_rows, activity_totals, results
from mcpgateway.activity_rows import KINDS, Rows
from mcpgateway.parameters import ACTIVITY_ID, ACTIVITY_TYPE, ATHLETE, OFFSET, SORT, WHERE, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from wearables.access import SCREENED, Authorised
from wearables.analysis import filtering
from wearables.analysis.buckets import Bucket
from wearables.analysis.filtering import Term
from wearables.analysis.sports import is_kind_of
from wearables.basics.days import Span
from wearables.basics.text import counted
from wearables.models import Activity
from wearables.queries import activities, derived, impossible, one_activity, scoring
from wearables.queries.gaps import Provenance

MOST_ROWS = 400


@tool(
    "Activities",
    ATHLETE,
    *date_range(30),
    ACTIVITY_TYPE,
    replace(WHERE, description="Like distance_km>20 and name~tempo"),
    SORT,
    Parameter("columns", "array"),
    Parameter("bucket", description="Totals, and means of columns", choices=("week", "month", "year", "weekday")),
    Parameter("limit", "integer", default=50, bounds=(1, 100_000)),
    OFFSET,
)
def list_activities(call: Call) -> Result:
    """Use to find, rank or total completed workouts, newest first. Keys: all of get_activity (decoupling_pct, rpe,
    race, gear), weekday, month. start_date can be ever."""
    found, offset = _matches(call), call["offset"] or 0
    sums = {
        "totals": activity_totals.totals(found.activities, found.rows, found.named, found.withheld_loads),
        "means": activity_totals.means(found.rows, [*found.named, *found.columns]),
    }
    page, matched = _page(found, call["bucket"], slice(offset, offset + min(call["limit"], MOST_ROWS)))
    body = {"period": results.period(call.past_span), **results.compact(sums), **page}
    return results.paged(
        results.answer(call.who, body, found.provenance), "rows", page["rows"], matched=matched, offset=offset
    )


@dataclass(frozen=True)
class Matches:
    activities: list[Activity]
    rows: list[Result]
    named: list[str]
    """The keys that were filtered or sorted by."""
    columns: list[str]
    withheld_loads: dict[date, float]
    provenance: Provenance


def _matches(call: Call) -> Matches:
    who, span, wanted = call.who, call.past_span, call["activity_type"]
    terms, order, columns = activity_rows.read(call["where"], call["sort"], call["columns"] or [])
    named = list(dict.fromkeys([term.key for term in terms] + ([order.key] if order else [])))
    found = activities.in_span(who, span)
    everything, notes = found.newest_first, found.provenance.notes
    of_type = [each for each in everything if activities.is_of(each, wanted)]
    table = activity_rows.rows_for(who, of_type, [*named, *columns], span)
    verdicts = filtering.verdicts(table.comparable, terms, KINDS)
    places = [place for place, verdict in enumerate(verdicts) if verdict]
    if order:
        cells = [row[order.key] for row in table.comparable]
        places = filtering.ordered(places, cells.__getitem__, KINDS[order.key], descending=order.descending)
    rows, chosen = [table.shown[place] for place in places], [of_type[place] for place in places]

    notes += _filter_notes(table, terms, verdicts) if of_type else [_why_none(who, span, everything)]
    consequence = "of unknown type, and not matched" if wanted else "so only the start is known"
    notes += (
        activities.withheld_notes(everything, consequence) + impossible.activity_notes(of_type) + scoring.notes(chosen)
    )
    apart = set(found.detected) if activities.recorders(who) else set()
    notes += activity_totals.notes(chosen, rows, named, [each for each in chosen if each in apart])
    if rows and (blank := [key for key in (*columns, *named) if all(row.get(key) is None for row in rows)]):
        notes.append(f"No matched activity has a value for {', '.join(dict.fromkeys(blank))}.")
    found.provenance.add(table.provenance)
    return Matches(chosen, rows, named, columns, derived.withheld_loads(who, found.recorded, span), found.provenance)


def _page(found: Matches, bucket: Bucket | Literal["weekday"] | None, part: slice) -> tuple[Result, int]:
    """With the number of rows that there are in all."""
    if bucket:
        keys = [*found.named, *found.columns]
        records = activity_totals.by_bucket(found.activities, found.rows, keys, found.withheld_loads, bucket)
        found.provenance.notes.append(
            f"Rows are in the calendar's order. A {bucket} with no match has none, and the range may cut one short."
        )
        return results.table_of(records[part]), len(records)
    keys = found.columns or list(dict.fromkeys([*activity_rows.USUAL, *found.named]))
    cells = [[row.get(key) for key in keys] for row in found.rows[part]]
    return {"columns": keys, "rows": cells} if found.columns else results.table(keys, cells), len(found.rows)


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


@tool("Activity", ATHLETE, ACTIVITY_ID)
def get_activity(call: Call) -> Result:
    """Use for one workout in detail: time in zones, the plan it followed, and the nights before and after."""
    who = call.who
    activity, connection = one_activity.own(who, call["activity_id"])
    provenance = one_activity.provenance_of(who, connection, activity)
    provenance.notes += one_activity.choice_notes(who, call["activity_id"], activity)
    provenance.notes += activities.withheld_notes([activity], "so only the start is known")
    provenance.notes += [note for note in impossible.activity_notes([activity]) if note not in provenance.notes]
    return results.answer(who, figures.in_full(who, activity, connection, provenance), provenance)
