"""Critical power or speed, and race times, as a result shows them."""

from collections.abc import Iterable

from mcpgateway import results
from mcpgateway.registry import Result
from mcpgateway.results import rounded
from wearables.access import Authorised
from wearables.analysis import critical
from wearables.analysis.critical import Effort, Model
from wearables.analysis.pace import clock
from wearables.analysis.sports import is_run
from wearables.queries.best_efforts import efforts_of
from wearables.queries.efforts import RUN_DISTANCES, Best, Efforts, best_at

RACES = {metres: label for metres, label in RUN_DISTANCES.items() if metres >= 5000}
STALE_DAYS = 90
REMEDY = "It takes two all-out efforts, of about 3 and of 12 to 20 minutes: record them, or ask for a range with them."


def described(who: Authorised, found: Efforts) -> Result:
    head: Result = {"sport_type": found.sport}
    if found.kind == "pace" and found.sport.endswith("Ride"):
        return head | {"refused": "Speed on a bike depends on wind and slope: pass kind=power for critical power."}
    if found.kind == "hr":
        return head | {"refused": f"This range has no power or pace data for {found.sport}."}
    curve = efforts_of(who, found)
    outcome = critical.fit("pace" if found.kind == "pace" else "power", list(curve))
    if isinstance(outcome, critical.Refusal):
        reason = outcome.reason if curve else f"Too few efforts: this range has no {found.kind} data for {found.sport}."
        tried = {"efforts": _efforts(found, curve, outcome.efforts)} if outcome.efforts else {}
        return head | {"refused": f"{reason} {REMEDY}"} | tried
    model, cautions = outcome.model, outcome.doubts
    used = [model.short, model.long]
    if found.kind == "power":
        head |= {"critical_power_w": rounded(model.critical), "w_prime_kj": rounded(model.reserve / 1000, 1)}
    else:
        head |= {
            "critical_speed_mps": rounded(model.critical, 2),
            "critical_pace": found.pace_unit.of(model.critical),
            "d_prime_m": rounded(model.reserve),
        }
    if found.kind == "pace" and is_run(found.sport):
        head["predictions"], scaled_from = _predictions(found, model, list(curve))
        used += scaled_from
        cautions.append(_race_caution(found))
    days = [day for effort in used if (day := curve[effort].day)]
    if days and (found.span.end - min(days)).days > STALE_DAYS:
        cautions.append(f"An effort dates from {min(days)}, so this may be past form: ask for fewer days to check.")
    return head | results.compact({"efforts": _efforts(found, curve, used), "cautions": cautions})


def _efforts(found: Efforts, curve: dict[Effort, Best], used: Iterable[Effort]) -> Result:
    is_pace = found.kind == "pace"
    return results.table_of(
        [
            {
                "distance_m": rounded(effort.amount) if is_pace else None,
                "time": clock(effort.seconds),
                "pace": found.pace_unit.of(effort.rate) if is_pace else None,
                "watts": None if is_pace else rounded(effort.rate),
                "day": curve[effort].day,
                "activity_id": effort.session,
            }
            for effort in sorted(set(used), key=lambda effort: effort.seconds)
        ]
    )


def _predictions(found: Efforts, model: Model, curve: list[Effort]) -> tuple[Result, list[Effort]]:
    records, sources = [], []
    for metres, label in RACES.items():
        seconds, source = critical.race_time(model, curve, metres)
        best = best_at(found.curve, metres)
        records.append(
            {
                "distance": label,
                "predicted_time": clock(seconds),
                "pace": found.pace_unit.of(metres / seconds),
                "method": f"Riegel, from the {source.amount:.0f} m effort" if source else "critical speed",
                "best_in_period": clock(best.value) if best else None,
            }
        )
        sources.append(source)
    return results.table_of(records), list(filter(None, sources))


def _race_caution(found: Efforts) -> str:
    longest_m = max([*found.curve, *(each.distance_m or 0 for each in found.basis.measured)])
    return (
        "Predictions assume a flat course and training for the distance, and are often too fast for the marathon. "
        f"The longest run in this range is {longest_m / 1000:.1f} km."
    )
