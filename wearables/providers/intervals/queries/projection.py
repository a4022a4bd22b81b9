"""Fitness and form on days to come, under the plan and under a change to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from wearables.access import Authorised
from wearables.analysis.fitness import CTL_DAYS, Pair
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.providers.intervals.queries import faulty_loads, true_fitness
from wearables.providers.intervals.queries.fitness_model import Model
from wearables.queries import activities, daily, events, roles
from wearables.queries.events import Entry
from wearables.queries.gaps import Provenance
from wearables.queries.series import Daily

MOST_DAYS = 366


@dataclass(frozen=True)
class Course:
    """By day, from today."""

    loads: dict[date, Pair]
    states: dict[date, Pair]


@dataclass(frozen=True)
class Outlook:
    model: Model
    span: Span
    now: Pair
    """From completed load only."""
    sessions: list[Entry]
    """Those still to do."""
    served: Daily
    provenance: Provenance

    def _course(self, loads: dict[date, Pair]) -> Course:
        return Course(loads, self.model.run(self.now, self.span, loads))

    def from_calendar(self) -> Course:
        return self._course(self.model.by_day(entry.event for entry in self.sessions if entry.load))

    def plan(self) -> Course:
        """As every other tool gives it, and worked out from the calendar beyond the reach of that."""
        own = self.from_calendar()
        loads, states = dict(own.loads), dict(own.states)
        for day in list(self.span)[1:]:
            ctl, atl, load = (self.served.number(key, day) for key in ("ctl", "atl", "load"))
            if ctl is None or atl is None:
                states[day] = states[day - DAY].after(loads.get(day, Pair()), self.model.time_constants(day))
            else:
                states[day] = Pair(ctl, atl)
            if load is not None:
                loads[day] = Pair(loads.get(day, Pair()).ctl, load)
        return Course(loads, states)

    def with_loads(self, given: Sequence[float], days: Span) -> Course:
        daily_loads = {day: given[min(index, len(given) - 1)] for index, day in enumerate(days)}
        return self._course(self.from_calendar().loads | {day: Pair(load, load) for day, load in daily_loads.items()})

    def scaled(self, share: float, days: Span) -> Course:
        """The model is linear, so the change can be added to the plan's own values. Races keep their load."""
        workouts = [e.event for e in self.sessions if e.load and e.event.category not in events.RACES]
        change = {day: load * (share - 1) for day, load in self.model.by_day(workouts).items() if day in days}
        plan, effect = self.plan(), self.model.run(Pair(), self.span, change)
        return Course(
            {day: plan.loads.get(day, Pair()) + change.get(day, Pair()) for day in self.span},
            {day: plan.states[day] + effect[day] for day in self.span},
        )

    @property
    def has_stub_today(self) -> bool:
        today = Span(self.span.start, self.span.start)
        return any(each.is_stub for each in activities.recorded_in(self.model.who, today))

    @property
    def plan_goes_on(self) -> bool:
        """A workout follows within a week, so empty days at the end are rest days and not the plan's end."""
        last = max(e.event.start_day for e in self.sessions if e.event.category not in events.RACES)
        later = events.visible_in(self.model.who, self.model.connection, Span(last + DAY, last + 7 * DAY))
        return any(event.category == "WORKOUT" and event.start_day > last for event in later)

    @cached_property
    def as_percent(self) -> bool:
        return true_fitness.as_percent(self.model.who, self.model.connection)


def races_ahead(who: Authorised) -> list[Entry]:
    today = who.athlete.today()
    if not roles.best(who, "calendar"):
        return []
    entries, _ = events.overlapping(who, Span(today + DAY, today + MOST_DAYS * DAY), events.RACES)
    return [entry for entry in entries if entry.event.start_day > today]


def outlook(who: Authorised, end: date) -> Outlook:
    span = Span(who.athlete.today(), end)
    if (connection := roles.fitness_keeper(who.connections)) is None:
        raise UserError(daily.no_source(who, ["ctl"]))
    entries, provenance = events.overlapping(who, span) if roles.best(who, "calendar") else ([], Provenance())
    is_own = roles.is_scored_here(connection)
    served = daily.load_if_any(who, ["ctl", "atl", "load"], Span(span.start, span.start) if is_own else span)
    if is_own:
        provenance.add(served.provenance)
    ctl, atl = served.number("ctl", span.start), served.number("atl", span.start)
    if ctl is None or atl is None:
        reasons = " ".join(provenance.notes) or "Intervals.icu has none before the first activity with a load."
        raise UserError(f"{who.athlete} has no fitness values for today to project from: see get_status. {reasons}")
    sessions = [entry for entry in entries if entry.is_to_do and entry.event.start_day in span]
    provenance.notes += [] if is_own else faulty_loads.notes(who, connection, span, {"form"})
    if lacking := activities.beyond_the_load(who, Span.ending(span.start, int(CTL_DAYS))):
        provenance.notes.append(f"Today's values are {connection.label}'s, and may lack {lacking}.")
    return Outlook(Model(who, connection), span, Pair(ctl, atl), sessions, served, provenance)
