"""The fitness model with one athlete's own time constants and weights by sport."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from wearables.access import Authorised
from wearables.analysis.fitness import ATL_DAYS, CTL_DAYS, FATIGUE_ONLY_SPORTS, Pair
from wearables.basics.days import Span
from wearables.models import Connection, Event
from wearables.providers.intervals import shapes
from wearables.providers.intervals.queries import setup
from wearables.queries import stored


@dataclass(frozen=True)
class Model:
    who: Authorised
    connection: Connection

    @cached_property
    def _factors(self) -> dict[str | None, shapes.TypeSetting]:
        return {each.type: each for each in setup.profile_of(self.who, self.connection).icu_type_settings}

    @cached_property
    def _changes(self) -> list[tuple[date, Pair]]:
        """The latest first."""
        changes = []
        for change in reversed(stored.model_changes(self.who, self.connection)):
            day, event = change.start_day, shapes.Event.model_validate(change.document.payload)
            changes.append((day, Pair(max(event.ctl_days or CTL_DAYS, 1), max(event.atl_days or ATL_DAYS, 1))))
        return changes

    def time_constants(self, day: date) -> Pair:
        return next((days for start, days in self._changes if start <= day), Pair(CTL_DAYS, ATL_DAYS))

    def weighted(self, sport: str, load: float) -> Pair:
        own = self._factors.get(sport, shapes.TypeSetting())
        to_fitness = float(sport not in FATIGUE_ONLY_SPORTS) if own.ctlFactor is None else own.ctlFactor
        return Pair(to_fitness, 1 if own.atlFactor is None else own.atlFactor) * load

    def by_day(self, sessions: Iterable[Event]) -> dict[date, Pair]:
        loads: dict[date, Pair] = defaultdict(Pair)
        for event in sessions:
            loads[event.start_day] += self.weighted(event.sport, event.load or 0)
        return dict(loads)

    def run(self, start: Pair, span: Span, loads: Mapping[date, Pair]) -> dict[date, Pair]:
        """`start` is the first day's state so far, to which that day's load is added."""
        state = start + Pair().after(loads.get(span.start, Pair()), self.time_constants(span.start))
        states = {span.start: state}
        for day in list(span)[1:]:
            states[day] = state = state.after(loads.get(day, Pair()), self.time_constants(day))
        return states
