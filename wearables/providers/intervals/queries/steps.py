"""Planned steps in words, and beside the intervals that were done."""

from wearables.analysis.pace import PaceUnit, clock
from wearables.basics.figures import Figures
from wearables.models import Activity, Event
from wearables.providers.activities import Interval
from wearables.providers.intervals.queries import plans, workouts
from wearables.providers.intervals.queries.plans import PlannedStep
from wearables.queries.activity_figures import range_text

MOST_INTERVALS_PAIRED = 600


def step_text(step: PlannedStep, unit: PaceUnit) -> str:
    length = f"{step.metres:g} m" if step.metres else clock(step.seconds) if step.seconds else "open"
    target = range_text(step.kind, step.target, unit) if step.kind and step.target else step.as_written
    return f"{length} at {target}" if target else length


def beside(event: Event, activity: Activity, intervals: list[Interval], unit: PaceUnit) -> dict[int, Figures]:
    steps = workouts.steps_done(event, activity) or []
    return {
        at: {"planned": step_text(steps[step], unit), "result": steps[step].verdict(intervals[at])}
        for at, step in plans.pair_up(intervals[:MOST_INTERVALS_PAIRED], steps).items()
    }
