"""Training totals over a run of days."""

from dataclasses import dataclass

from wearables.analysis import fitness
from wearables.days import Span
from wearables.models import Activity
from wearables.queries.events import Entry


@dataclass(frozen=True)
class Totals:
    span: Span
    recorded: list[Activity]
    ring_only: list[Activity]
    sessions_planned: list[Entry]

    def within(self, span: Span) -> "Totals":
        return Totals(
            span,
            [activity for activity in self.recorded if activity.day in span],
            [activity for activity in self.ring_only if activity.day in span],
            [entry for entry in self.sessions_planned if entry.event.start_day in span],
        )

    @property
    def readable(self) -> list[Activity]:
        return [activity for activity in self.recorded if not activity.is_stub]

    @property
    def withheld(self) -> int:
        return len(self.recorded) - len(self.readable)

    def outcomes(self, outcome: str) -> int:
        return sum(entry.outcome == outcome for entry in self.sessions_planned)

    @property
    def due(self) -> list[Entry]:
        """The planned sessions whose outcome is known."""
        return [entry for entry in self.sessions_planned if entry.outcome in ("done", "missed")]

    @property
    def monotony(self) -> float | None:
        """Only for a whole week in which no load is unknown."""
        if self.span.days != 7 or any(activity.load is None for activity in self.recorded):
            return None
        return fitness.monotony([sum(a.load or 0 for a in self.readable if a.day == day) for day in self.span])


def seconds(activities: list[Activity]) -> float:
    return sum(activity.moving_s or activity.elapsed_s or 0 for activity in activities)


def total(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def intensity_shares(activities: list[Activity]) -> list[float] | None:
    """Of the time that has zones: easy, moderate and hard."""
    parts = [sum(part) for part in zip(*(a.intensity_mix_s for a in activities if a.intensity_mix_s), strict=True)]
    return [part / sum(parts) for part in parts] if any(parts) else None
