"""The rows of WHOOP's export, as they are stored. Our own export can be edited, so they are checked when read."""

from datetime import datetime, timedelta
from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from wearables.providers.records import Day, RemoteId, Shape

LONGEST = timedelta(days=7)


def _in_this_century(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 2100:
        raise ValueError("out of range")
    return moment


Moment = Annotated[AwareDatetime, AfterValidator(_in_this_century)]
Figure = Annotated[float, Field(ge=-1e9, le=1e9)] | None


class Entry(Shape):
    id: RemoteId
    day: Day
    cycle_start: Moment


class Period(Entry):
    start: Moment
    end: Moment

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if not timedelta() <= self.length <= LONGEST:
            raise ValueError("impossible length")
        return self


class Sleep(Period):
    """With the vitals of the cycle that it opens."""

    is_nap: bool = False
    naps_are_listed: bool = False
    """It was in sleeps.csv, the only file that has naps."""
    asleep_min: Figure = None
    in_bed_min: Figure = None
    light_min: Figure = None
    deep_min: Figure = None
    rem_min: Figure = None
    awake_min: Figure = None
    efficiency_pct: Figure = None
    performance_pct: Figure = None
    breaths: Figure = None
    recovery_pct: Figure = None
    resting_hr: Figure = None
    hrv_ms: Figure = None
    skin_temp_c: Figure = None
    spo2_pct: Figure = None


class Cycle(Period):
    """From one night's beginning to the next."""

    strain: Figure = None
    kcal: Figure = None


class Workout(Period):
    name: str = ""
    strain: Figure = None
    kcal: Figure = None
    avg_hr: Figure = None
    max_hr: Figure = None
    distance_m: Figure = None
    climb_m: Figure = None


class Answer(Entry):
    question: str = ""
    is_yes: bool | None = None
    """None for a note that stands alone."""
    notes: str = ""
