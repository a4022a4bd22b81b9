from mcpgateway import results
from mcpgateway.parameters import ATHLETE, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded
from wearables.analysis.pace import clock
from wearables.queries.efforts import Best, Efforts, best_at, best_efforts

PARAMETERS = (
    ATHLETE,
    Parameter("kind", choices=("power", "hr", "pace")),
    Parameter("sport_type", description="Like Ride, Run, Swim"),
    *date_range(365),
)


def load(call: Call) -> Efforts:
    return best_efforts(call.who, call["kind"], call["sport_type"], call.past_span)


def figures(call: Call, efforts: Efforts) -> Result:
    pairs = {
        (length, label): (best_at(efforts.curve, length), best_at(efforts.earlier_curve, length))
        for length, label in efforts.marks.items()
    }
    records = [_record(efforts, *mark, *pair) for mark, pair in pairs.items() if any(pair)]
    body = {
        "kind": efforts.kind,
        "sport_type": efforts.sport,
        "period": results.period(efforts.span) | {"activities": efforts.counts[0]},
        "previous_period": results.period(efforts.earlier_span) | {"activities": efforts.counts[1]},
        **results.table_of(records),
    }
    result = results.answer(call.who, body, efforts.provenance)
    for curve, name in ((efforts.curve, "period"), (efforts.earlier_curve, "previous period")):
        if not curve:
            results.add_note(result, f"No {efforts.kind} data for {efforts.sport} in the {name}.")
    if efforts.kind == "pace" and records:
        results.add_note(result, "Times are elapsed, stops included. A positive change is faster.")
    return result


def _record(efforts: Efforts, length: float, label: str, now: Best | None, before: Best | None) -> Result:
    if efforts.kind == "pace":
        values: Result = {
            "distance": label,
            "time": clock(now.value) if now else None,
            "pace": efforts.pace_unit.of(length / now.value) if now else None,
            "previous_time": clock(before.value) if before else None,
        }
        ratio = before.value / now.value if now and before else None
    else:
        unit = "watts" if efforts.kind == "power" else "bpm"
        values = {
            "duration": label,
            unit: rounded(now.value) if now else None,
            "watts_per_kg": rounded(now.per_kg or None, 2) if now else None,
            f"previous_{unit}": rounded(before.value) if before else None,
        }
        ratio = now.value / before.value if now and before else None
    return values | {
        "change_pct": rounded(100 * (ratio - 1), 1) if ratio else None,
        "day": now.day if now else None,
        "activity_id": now.activity_id if now else None,
    }


@tool("Best efforts", *PARAMETERS)
def get_best_efforts(call: Call) -> Result:
    """Use to see whether someone got stronger or faster: bests in the range, beside the equal range before it."""
    return figures(call, load(call))
