from collections.abc import Iterator

from mcpgateway import critical, results
from mcpgateway.parameters import ATHLETE, SPORT_TYPE, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded
from wearables.analysis.pace import clock
from wearables.basics.errors import UserError
from wearables.basics.text import counted
from wearables.queries import best_efforts
from wearables.queries.efforts import FEWEST, MOST_UNEVEN, Basis, Best, Efforts, balanced, best_at

PARAMETERS = (
    ATHLETE,
    Parameter("kind", choices=("power", "hr", "pace")),
    SPORT_TYPE,
    *date_range(365),
)
MODEL = Parameter("model", "boolean", "Add critical power and W', or critical speed and race predictions")
NOUNS = {"power": "power", "hr": "heart rate", "pace": "pace"}
MOST_OTHER_MODELS = 3


def load(call: Call) -> Efforts:
    return best_efforts.load(call.who, call["kind"], call["sport_type"], call.past_span)


def figures(call: Call, efforts: Efforts) -> Result:
    pairs = {
        (length, label): (best_at(efforts.curve, length), best_at(efforts.earlier_curve, length))
        for length, label in efforts.marks.items()
    }
    records = [_record(efforts, *mark, *pair) for mark, pair in pairs.items() if any(pair)]
    body = {
        "kind": efforts.kind,
        "sport_type": efforts.sport,
        "period": results.period(efforts.span) | _counts(efforts.basis),
        "previous_period": results.period(efforts.earlier_span) | _counts(efforts.earlier_basis),
        **results.table_of(records),
    }
    return results.answer(call.who, body, efforts.provenance, _notes(call, efforts, records))


def _counts(basis: Basis) -> Result:
    return {"activities": basis.activities, "with_data": len(basis.measured)}


def _notes(call: Call, efforts: Efforts, records: list[Result]) -> Iterator[str]:
    noun = NOUNS[efforts.kind]
    for curve, basis, name in (
        (efforts.curve, efforts.basis, "period"),
        (efforts.earlier_curve, efforts.earlier_basis, "previous period"),
    ):
        if not curve:
            held = counted(basis.activities, "such activity", "such activities") if basis.activities else "none"
            yield f"No {efforts.kind} data for {efforts.sport} in the {name}, which has {held} on record."
    if efforts.curve and not records:
        yield f"No effort is as long as {next(iter(efforts.marks.values()))}."
    if efforts.curve and efforts.earlier_curve and not efforts.is_comparable:
        now, before = len(efforts.basis.measured), len(efforts.earlier_basis.measured)
        yield (
            f"No change is given, and the previous bests show neither gain nor loss: the period has "
            f"{counted(now, 'activity', 'activities')} with {noun} and the previous period {before}. A comparison "
            f"needs {FEWEST} in each, and neither with over {MOST_UNEVEN} times the other's. Try another range."
        )
    elif efforts.curve and efforts.earlier_curve:
        if any(row["day"] and row["previous_day"] and row["change_pct"] is None for row in records):
            yield "No change is given for a length that one period reached far more often than the other."
        if efforts.kind == "hr":
            yield "A higher heart rate shows a harder effort, not more fitness."
        else:
            yield "Bests show what was done: a period without all-out efforts understates what was possible."
    if efforts.kind == "pace" and records:
        yield "Times are elapsed, stops included. A positive change is faster."
    if efforts.other_sports and not call["sport_type"]:
        yield f"These bests are for {efforts.sport}. For {' or '.join(efforts.other_sports)}, pass sport_type."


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
    counts = efforts.basis.reaching(length, now is not None), efforts.earlier_basis.reaching(length, before is not None)
    is_fair = efforts.is_comparable and balanced(*counts)
    return values | {
        "change_pct": rounded(100 * (ratio - 1), 1) if ratio and is_fair else None,
        "day": now.day if now else None,
        "activity_id": now.activity_id if now else None,
        "previous_day": before.day if before else None,
        "activities_this_long": counts[0] if now else None,
        "previous_this_long": counts[1] if before else None,
    }


@tool("Best efforts", *PARAMETERS, MODEL)
def get_best_efforts(call: Call) -> Result:
    """Use to see whether someone got stronger or faster: bests in the range, beside the equal range before it."""
    if call["model"] and call["kind"] == "hr":
        raise UserError("There is no model of heart rate: pass kind as power or pace, or leave it out.")
    efforts = load(call)
    result = figures(call, efforts)
    if not call["model"]:
        return result
    models: Result = {"model": critical.described(call.who, efforts)}
    if not (call["kind"] or call["sport_type"]):
        others = efforts.other_sports[:MOST_OTHER_MODELS]
        models["other_models"] = [_other_model(call, sport, result) for sport in others]
    return {"athlete": result["athlete"]} | results.compact(models) | result


def _other_model(call: Call, sport: str, result: Result) -> Result:
    efforts = best_efforts.load(call.who, None, sport, call.past_span)
    for note in efforts.provenance.notes:
        if note not in result.get("notes", []):
            results.add_note(result, note)
    return critical.described(call.who, efforts)
