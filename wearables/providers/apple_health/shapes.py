"""What is stored of an export. It holds instants alone, so it is the same whatever the athlete's zone."""

from datetime import UTC, datetime, time
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from wearables.basics.text import clean
from wearables.basics.zones import zone_names
from wearables.providers.records import Day, RemoteId, Shape

DAY_S, QUARTER_S = 86_400, 900
LONGEST_STAY_S = 3 * DAY_S
State = Literal["none", "in_bed", "asleep", "light", "rem", "deep", "awake"]


def _known_zone(name: str) -> str:
    return name if name and name in zone_names() else ""


Guest = Annotated[str, AfterValidator(lambda name: clean(name, 60))]
Zone = Annotated[str, AfterValidator(_known_zone)]
Seconds = Annotated[int, Field(ge=0, le=LONGEST_STAY_S)]
Figure = Annotated[float, Field(ge=0, le=1e9)]


class Series(Shape):
    kind: str
    guest: Guest = ""
    zone: Zone = ""
    counter: str = ""
    """Of totals: tells the devices and apps that counted apart, without naming them."""
    readings: list[tuple[Seconds, Figure]] = []
    """Each with its seconds into the UTC day."""
    quarters: list[Figure] = Field([], max_length=DAY_S // QUARTER_S)
    """A total for each quarter of an hour of the UTC day, since every zone's midnight falls between two."""


class Pulse(Shape):
    count: int = Field(ge=1, le=10**9)
    mean: Figure
    lowest: Figure
    curve: list[tuple[Seconds, Figure]]
    """By the minutes into the stay."""


class Stay(Shape):
    """In bed, by one device or app."""

    guest: Guest = ""
    zone: Zone = ""
    waking_zone: Zone = ""
    start: int = Field(ge=0, le=7_258_118_400)
    course: list[tuple[State, Seconds]] = Field(min_length=1, max_length=10_000)
    pulse: Pulse | None = None


class UtcDay(Shape):
    id: RemoteId
    day: Day
    series: list[Series] = []
    stays: list[Stay] = []
    """Those that began on it."""

    @property
    def start(self) -> int:
        return int(datetime.combine(self.day, time(), UTC).timestamp())


class Export(Shape):
    id: RemoteId
    made_at: int
    holds_oura: bool = False
