"""A planned workout in full: its steps with their targets resolved, and all of its description."""

from dataclasses import dataclass
from functools import cached_property

from mcpgateway.registry import Result
from wearables.access import Authorised
from wearables.providers.intervals.queries import setup, workouts
from wearables.providers.intervals.queries.steps import step_text
from wearables.queries.events import Entry


@dataclass
class WorkoutDetails:
    who: Authorised
    notes: list[str]

    @cached_property
    def sports(self) -> setup.Sports:
        return setup.Sports.of(setup.training_source(self.who))

    def of(self, entry: Entry) -> Result:
        planned, event = workouts.planned(entry, self.sports), entry.event
        steps = planned.steps
        if planned.by_indoor_ftp:
            self._note("Indoor workouts go by the indoor FTP.")
        if steps is None:
            self._note(f"The steps of event {event.remote_id} could not be read: see its description.")
        elif steps:
            self._note("Targets rest on the thresholds of the activity that was done, or else on today's.")
        elif entry.event.category == "WORKOUT":
            self._note(f"Event {event.remote_id} has no steps in the calendar.")
        unit = self.sports.paces.for_any(event.sport)
        texts = [step_text(s, unit) + (f" ({self.who.screened(s.text)})" if s.text else "") for s in steps or []]
        return {"description": self.who.screened(planned.description), "steps": texts or None}

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)
