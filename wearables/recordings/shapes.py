"""An activity from a file, as it is stored. An export can be edited, so it is checked whenever it is read."""

from datetime import UTC, date, datetime, timedelta
from typing import Annotated

from pydantic import Field

from wearables.analysis.loads import Histogram, Measures
from wearables.analysis.zones import Kind, Method
from wearables.providers.records import Day, RemoteId, Shape

# Raise this when a file comes to give another record: importing it again then reads it again.
READER = 2
# From 1980 to 2200.
EARLIEST, LATEST = 315_532_800, 7_258_118_400
# Shares of a full recording's `worth`, by which one of an outing's copies is chosen.
WORTH_OF_A_LISTING, WORTH_WITHOUT_STREAMS = 0.9, 0.3
Figure = Annotated[float, Field(ge=-1e9, le=1e9)] | None


class Lap(Shape):
    start_s: Figure = None
    timer_s: Figure = None
    distance_m: Figure = None
    avg_watts: Figure = None
    max_watts: Figure = None
    avg_hr: Figure = None
    max_hr: Figure = None
    cadence_rpm: Figure = None


class Activity(Shape):
    id: RemoteId
    day: Day
    start: int = Field(ge=EARLIEST, le=LATEST)
    """Seconds since 1970."""
    offset_s: int | None = Field(None, ge=-86_399, le=86_399)
    is_local_time: bool = False
    file: str = ""
    sport: str
    name: str = ""
    description: str = ""
    gear: str = ""
    device: str = ""
    strava_id: str = Field("", pattern=r"^[0-9]{0,20}$")
    is_indoor: bool = False
    elapsed_s: Figure = None
    timer_s: Figure = None
    distance_m: Figure = None
    climb_m: Figure = None
    kcal: Figure = None
    avg_hr: Figure = None
    max_hr: Figure = None
    avg_watts: Figure = None
    cadence_rpm: Figure = None
    temperature_c: Figure = None
    grade_adjusted_mps: Figure = None
    decoupling_pct: Figure = None
    rpe: Figure = None
    feel: int | None = None
    hr_floors: list[int] = []
    """Of the heart-rate zones that the device was set to."""
    hr_zones_s: list[Annotated[float, Field(ge=0, le=1e9)]] = []
    hr_method: Method | None = None
    histograms: dict[Kind, Histogram] = {}
    measures: Measures = Measures()


def day_of(start: float, offset_s: int | None) -> date:
    """Under which a record is filed. Without an offset, its row follows the athlete's zone."""
    return (datetime.fromtimestamp(start, UTC) + timedelta(seconds=offset_s or 0)).date()


def part_id(file_id: str, place: int) -> str:
    """Of one of a file's sports."""
    return f"{file_id}-{place + 1}" if place else file_id


def is_fit(content: bytes) -> bool:
    return content[8:12] == b".FIT"
