from collections import Counter

from mcpgateway import results, splits
from mcpgateway.parameters import ACTIVITY_ID, ATHLETE, OFFSET, Parameter
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded
from mcpgateway.tools.recordings import heading, provenance_of
from wearables.analysis.pace import clock
from wearables.basics.errors import UserError
from wearables.models import Activity, Connection
from wearables.providers.activities import Interval, named
from wearables.providers.intervals.account import INTERVALS
from wearables.providers.intervals.queries import plans, recordings, workouts
from wearables.providers.intervals.queries.steps import MOST_INTERVALS_PAIRED, step_text
from wearables.providers.registry import provider_of
from wearables.queries import activity_figures, events, one_activity

MOST_TARGETS_NAMED = 5
SPLIT = Parameter("split", default="detected", choices=("detected", "laps", *splits.LENGTHS))


@tool("Intervals", ATHLETE, ACTIVITY_ID, SPLIT, OFFSET)
def get_activity_intervals(call: Call) -> Result:
    """Use for splits, or to see whether repeats hit their targets: detected intervals beside the planned steps."""
    activity, connection = one_activity.own_with_detail(call.who, call["activity_id"])
    split, intervals, notes = _chosen(call, connection, activity)
    head = heading(activity) | {"split": split}
    if split in splits.LENGTHS:
        summary, records, more_notes = splits.described(call.who, connection, activity, split)
    else:
        summary, records, more_notes = _beside_plan(call, connection, activity, intervals)
    provenance = provenance_of(call, connection, activity, notes + more_notes)
    return results.paged_table(call.who, head | summary, records, provenance, call["offset"])


def _chosen(call: Call, connection: Connection, activity: Activity) -> tuple[str, list[Interval], list[str]]:
    """Only Intervals.icu detects intervals. Elsewhere the laps stand in for them, or else the kilometres."""
    split, read_laps = call["split"], provider_of(connection).laps
    if split in splits.LENGTHS:
        return split, [], []
    if split == "detected" and connection.provider == INTERVALS:
        return split, *recordings.intervals(connection, activity)
    if not read_laps:
        raise UserError(f"{connection.label} gives no intervals or laps: pass split as km or mile.")
    laps, notes = read_laps(connection, activity)
    if split == "laps" and not laps:
        raise UserError("This activity has no laps: pass split as km or mile.")
    if split == "laps" or len(laps) > 1 or (laps and not activity.distance_m):
        return "laps", laps, notes
    return "km", [], ["The activity is not divided into laps, so these are its kilometres."]


def _beside_plan(
    call: Call, connection: Connection, activity: Activity, intervals: list[Interval]
) -> tuple[Result, list[Result], list[str]]:
    notes = []
    paces, event = one_activity.pace_units(call.who), events.plan_for(call.who, connection, activity)
    unit, target_unit = paces.of(activity.sport), paces.for_any(activity.sport)
    steps = workouts.steps_done(event, activity) if event else []
    if steps is None:
        notes.append("The plan's steps could not be read: see get_activity.")
    steps = steps or []
    pairs = plans.pair_up(intervals[:MOST_INTERVALS_PAIRED], steps)

    paired = [(steps[step], intervals[index]) for index, step in pairs.items()]
    notes += _verdict_notes(paired, steps)
    is_timed = "time" not in activity.ignored

    records = []
    for index, interval in enumerate(intervals):
        step = steps[pairs[index]] if index in pairs else None
        records.append(
            {
                "n": index + 1,
                "type": interval.kind,
                "label": interval.label,
                "start_s": rounded(interval.start_s),
                "duration": clock(interval.elapsed_s) if interval.elapsed_s and is_timed else None,
                "distance_m": rounded(interval.distance_m),
                "avg_watts": rounded(interval.avg_watts),
                "max_watts": rounded(interval.max_watts),
                "avg_bpm": rounded(interval.avg_hr),
                "max_bpm": rounded(interval.max_hr),
                **activity_figures.cadence(activity.sport, interval.cadence_rpm),
                "pace": unit.of(interval.speed_mps) if unit else None,
                "grade_adjusted_pace": unit.of(interval.grade_adjusted_mps) if unit else None,
                "planned": step_text(step, target_unit) if step else None,
                "result": step.verdict(interval) if step else None,
            }
        )
    head = {}
    if event:
        found = set(pairs.values())
        verdicts = Counter(step.verdict(interval) or "not judged" for step, interval in paired if step.is_work)
        head["plan"] = results.compact(
            {
                "name": event.name,
                "steps": len(steps),
                "work_intervals": dict(verdicts),
                "steps_not_found": [step_text(step, target_unit) for n, step in enumerate(steps) if n not in found],
            }
        )
    else:
        notes.append("No planned workout is shown for this activity.")
    if not intervals:
        notes.append("Intervals.icu detected no intervals.")
    elif call["split"] == "detected" and connection.provider == INTERVALS:
        notes.append("These are Intervals.icu's intervals, which need not be the device's laps.")
    return head, records, notes


def _verdict_notes(paired: list[tuple[plans.PlannedStep, Interval]], steps: list[plans.PlannedStep]) -> list[str]:
    notes = []
    if unknown := list(dict.fromkeys(step.as_written for step in steps if step.kind and step.target is None)):
        notes.append(
            f"Targets such as {', '.join(unknown[:MOST_TARGETS_NAMED])} cannot be judged: "
            "the activity does not carry what they are relative to."
        )
    if lacking := {step.kind for step, interval in paired if step.kind and step.target and not step.achieved(interval)}:
        notes.append(f"Some targets cannot be judged, since their intervals have no usable {named(lacking)}.")
    if any(step.has_cadence for step in steps):
        notes.append("Cadence targets are not judged.")
    if any(step.kind == "pace" and interval.grade_adjusted_mps for step, interval in paired):
        notes.append("Pace targets are judged by gradient-adjusted pace, as the athlete's zones are.")
    if any(not step.is_work for step, _ in paired):
        notes.append("work_intervals leaves out warm-up, recoveries and cool-down, where going easy is no miss.")
    return notes
