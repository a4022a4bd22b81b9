"""What happened to a synthetic athlete, day by day. Both providers' records are made from this."""

import math
import random
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from wearables.days import Span
from wearables.simulator import people
from wearables.simulator.people import Person, Workout

LN_HRV_SD = 0.14
# Real nights wander: this share of the variance is a slow drift, and the rest is one night's noise.
WANDER_SHARE, WANDER_MEMORY = 0.3, 0.93
UNWORN_SHARE = 0.04


@dataclass(frozen=True)
class Night:
    in_bed_at: datetime
    asleep_s: int
    hrv: int
    lowest_hr: int
    breath: float
    temperature: float


@dataclass(frozen=True)
class Day:
    day: date
    night: Night | None
    """The night that ended on this morning, if the ring was worn."""
    planned: Workout | None
    done: Workout | None
    trained_at: datetime
    drank: bool
    cycle_day: int | None

    @property
    def trained_late(self) -> bool:
        return self.done is not None and self.trained_at.hour >= 19


class Wander:
    """A standard normal series that drifts."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._level = chance.gauss()

    def step(self) -> float:
        self._level = WANDER_MEMORY * self._level + math.sqrt(1 - WANDER_MEMORY**2) * self._chance.gauss()
        return math.sqrt(WANDER_SHARE) * self._level + math.sqrt(1 - WANDER_SHARE) * self._chance.gauss()


class Life:
    def __init__(self, person: Person, today: date, days: int) -> None:
        self.person, self.today, self.zone = person, today, ZoneInfo(person.zone)
        # Noise and decisions draw apart, so that the nights' noise is the same whatever today's weekday.
        self._noise, self._choices = self.chance("nights"), self.chance("choices")
        self._recovery, self._pulse = Wander(self._noise), Wander(self._noise)
        self.days: list[Day] = []
        for day in Span.ending(today, days):
            self.days.append(self._live(day, self.days[-1] if self.days else None))

    def chance(self, purpose: object) -> random.Random:
        return random.Random(f"{self.person.name} {purpose}")

    def at(self, day: date, hours: float) -> datetime:
        return datetime.combine(day, time(), self.zone) + timedelta(seconds=round(hours * 3600))

    def plan_for(self, day: date) -> Workout | None:
        workout = self.person.week[day.weekday()]
        is_easy_week = day.isocalendar().week % 4 == 0
        if workout and is_easy_week and not workout.repeats:
            return replace(workout, minutes=round(workout.minutes * 0.7))
        return workout

    def _live(self, day: date, before: Day | None) -> Day:
        person, days_ago = self.person, (self.today - day).days
        skip, stretch, late, drink = (self._choices.random() for _ in range(4))
        planned = self.plan_for(day)
        skipped = skip < 0.1 if days_ago > 7 else person.skips_last_week
        done = None
        if planned and days_ago > 0 and not skipped:
            done = (
                planned if planned.repeats else replace(planned, minutes=round(planned.minutes * (0.7 + 0.6 * stretch)))
            )
        trains_late = person.trains_late and late < 0.3 and done is not None and done.minutes < 120
        cycle_day = (20 - days_ago) % people.CYCLE_DAYS + 1 if person.has_cycle else None
        return Day(
            day,
            self._night(day, days_ago, before, cycle_day),
            planned,
            done,
            trained_at=self.at(day, 19.75 if trains_late else 9.5),
            drank=person.drinks and days_ago > 2 and drink < (0.45 if day.weekday() in (4, 5) else 0.08),
            cycle_day=cycle_day,
        )

    def _night(self, day: date, days_ago: int, before: Day | None, cycle_day: int | None) -> Night | None:
        person, noise = self.person, self._noise
        drank = bool(before and before.drank)
        ill = days_ago < person.ill_nights
        luteal = cycle_day is not None and cycle_day > 15
        weekend = day.weekday() >= 5
        habit = people.HABIT_EXTRA_SLEEP_H * (person.habit_days_ago is not None and days_ago < person.habit_days_ago)
        recovery = self._recovery.step()
        ln_hrv = (
            LN_HRV_SD * recovery
            + people.ALCOHOL_EFFECT * drank
            + people.LATE_WORKOUT_EFFECT * bool(before and before.trained_late)
            + people.LOAD_EFFECT_PER_100 * (before.done.load / 100 if before and before.done else 0)
            + people.ILLNESS_EFFECT * ill
            + person.hrv_rise_in_90_days * max(0, 1 - days_ago / 90)
            - 0.10 * luteal
        )
        pulse = 1.8 * (0.8 * self._pulse.step() - 0.6 * recovery) + 4 * drank + 9 * ill + 3 * luteal
        night = Night(
            in_bed_at=self.at(day, person.bedtime_h - 24 - habit + 0.5 * weekend + noise.gauss(0, 0.35)),
            asleep_s=30 * round(120 * (person.sleep_h + habit + 0.3 * weekend - 0.4 * drank + noise.gauss(0, 0.55))),
            hrv=round(person.hrv * math.exp(ln_hrv)),
            lowest_hr=round(person.lowest_hr + pulse),
            breath=round(8 * (14 + noise.gauss(0, 0.35) + 2.2 * ill)) / 8,
            temperature=round(noise.gauss(0, 0.17) + 0.9 * ill + 0.3 * luteal - 0.14 * person.has_cycle, 2),
        )
        forgot = noise.random() < UNWORN_SHARE and days_ago > 7
        return None if forgot or days_ago < person.unworn_nights else night
