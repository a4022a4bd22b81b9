from dataclasses import replace
from datetime import date
from typing import Literal

from mcpgateway import activity_totals, results
from mcpgateway.parameters import ACTIVITY_ID, ACTIVITY_TYPE, ATHLETE, OFFSET, SORT, WHERE, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from wearables.analysis.buckets import Bucket
from wearables.queries import activities, activity_rows, activity_search, derived, impossible, one_activity
from wearables.queries import activity_figures as figures
from wearables.queries.activity_search import Matches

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
    withheld = derived.withheld_loads(call.who, found.among.recorded, call.past_span)
    sums = {
        "totals": activity_totals.totals(found.activities, found.rows, found.named, withheld),
        "means": activity_totals.means(found.rows, [*found.named, *found.columns]),
    }
    page, matched = _page(found, withheld, call["bucket"], slice(offset, offset + min(call["limit"], MOST_ROWS)))
    body = {"period": results.period(call.past_span), **results.compact(sums), **page}
    return results.paged(
        results.answer(call.who, body, found.provenance), "rows", page["rows"], matched=matched, offset=offset
    )


def _matches(call: Call) -> Matches:
    terms, order, columns = activity_rows.read(call["where"], call["sort"], call["columns"] or [])
    found = activity_search.matching(call.who, call.past_span, call["activity_type"], terms, order, columns)
    found.provenance.notes += activity_totals.notes(found.activities, found.rows, found.named, found.apart)
    return found


def _page(
    found: Matches, withheld: dict[date, float], bucket: Bucket | Literal["weekday"] | None, part: slice
) -> tuple[Result, int]:
    """With the number of rows that there are in all."""
    if bucket:
        keys = [*found.named, *found.columns]
        records = activity_totals.by_bucket(found.activities, found.rows, keys, withheld, bucket)
        found.provenance.notes.append(
            f"Rows are in the calendar's order. A {bucket} with no match has none, and the range may cut one short."
        )
        return results.table_of(records[part]), len(records)
    keys = found.columns or list(dict.fromkeys([*activity_rows.USUAL, *found.named]))
    cells = [[row.get(key) for key in keys] for row in found.rows[part]]
    return {"columns": keys, "rows": cells} if found.columns else results.table(keys, cells), len(found.rows)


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
