"""Oura's files do not say whose they are, but two people do not share bedtimes, scores or steps for weeks."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from wearables.providers.oura.shapes import Sleep
from wearables.providers.records import Payload

FEWEST_DAYS = 14

Dated = Iterable[tuple[date, Payload]]


@dataclass(frozen=True)
class Trait:
    days: str
    values: str
    of: Callable[[Payload], float | None]
    tolerance: float = 0


# By collection, the most telling first.
TRAITS = {
    "sleep": Trait("nights", "bedtimes", lambda night: Sleep.model_validate(night).bedtime_start.timestamp(), 120),
    "daily_activity": Trait("days", "step counts", lambda day: day.get("steps"), 50),
    "daily_readiness": Trait("days", "readiness scores", lambda day: day.get("score")),
    "daily_sleep": Trait("days", "sleep scores", lambda day: day.get("score")),
}


@dataclass
class Likeness:
    trait: Trait
    compared: int = 0
    agreeing: int = 0

    def compare(self, one: Dated, other: Dated) -> None:
        ours, theirs = self._by_day(one), self._by_day(other)
        for day in ours.keys() & theirs.keys():
            self.compared += 1
            self.agreeing += any(abs(a - b) <= self.trait.tolerance for a in ours[day] for b in theirs[day])

    def _by_day(self, records: Dated) -> dict[date, list[float]]:
        values = defaultdict(list)
        for day, payload in records:
            if isinstance(value := self.trait.of(payload), int | float):
                values[day].append(value)
        return values

    @property
    def is_telling(self) -> bool:
        return self.compared >= FEWEST_DAYS

    @property
    def is_someone_else(self) -> bool:
        return self.is_telling and self.agreeing * 4 < self.compared

    @property
    def differing(self) -> str:
        return f"{self.compared - self.agreeing} of {self.compared} {self.trait.days}"
