"""Workouts in the calendar and the library, with their targets resolved."""

from dataclasses import dataclass
from typing import Any

from wearables.access import Authorised
from wearables.basics.text import clean
from wearables.models import Activity, Event
from wearables.providers.intervals import shapes
from wearables.providers.intervals.queries import setup
from wearables.providers.intervals.queries.plans import PlannedStep, steps_of
from wearables.providers.intervals.queries.targets import Scale
from wearables.queries.events import Entry
from wearables.queries.gaps import Provenance

DESCRIPTION_LIMIT = 2000


@dataclass(frozen=True)
class Planned:
    description: str
    steps: list[PlannedStep] | None
    by_indoor_ftp: bool


def planned(entry: Entry, sports: setup.Sports) -> Planned:
    """By the thresholds of the activity that was done, or else by today's."""
    record, done = shapes.Event.model_validate(entry.event.document.payload), entry.activity
    group, by_indoor_ftp = sports.group(entry.event.sport), False
    if done and not done.is_stub and done.connection_id == entry.event.connection_id:
        scale = _scale_of(done)
    elif group and group.indoor_ftp and (record.indoor or entry.event.sport == "VirtualRide"):
        scale, by_indoor_ftp = Scale.of(group.model_copy(update={"ftp": group.indoor_ftp})), True
    else:
        scale = Scale.of(group)
    description = clean(record.description or "", DESCRIPTION_LIMIT)
    return Planned(description, steps_of(record.workout_doc, scale), by_indoor_ftp)


def steps_done(event: Event, activity: Activity) -> list[PlannedStep] | None:
    return steps_of(event.document.payload.get("workout_doc"), _scale_of(activity), activity.ignored)


def _scale_of(activity: Activity) -> Scale:
    return Scale.of(shapes.Activity.model_validate(activity.document.payload))


@dataclass(frozen=True)
class Saved:
    id: str
    folder: str
    name: str
    sport: str
    moving_s: float | None
    distance_m: float | None
    load: float | None
    description: str
    _plan: Any

    def steps(self, sports: setup.Sports) -> list[PlannedStep] | None:
        return steps_of(self._plan, Scale.of(sports.group(self.sport)))


def library(who: Authorised) -> tuple[list[Saved], Provenance]:
    """By folder and name. Zero is sent for what is not set."""
    workouts, provenance = setup.current(who, "workouts", shapes.Workout)
    return [
        Saved(
            each.id,
            clean(each.folder or "", 60),
            clean(each.name or "", 100),
            clean(each.type or "", 40),
            each.moving_time or None,
            each.distance or None,
            each.icu_training_load or None,
            clean(each.description or "", DESCRIPTION_LIMIT),
            each.workout_doc,
        )
        for each in sorted(workouts, key=lambda each: (each.folder or "", each.name or ""))
        if not each.hide_from_athlete or who.manages
    ], provenance
