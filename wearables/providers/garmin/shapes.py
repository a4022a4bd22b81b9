"""The fields of Garmin's records that we use. Any of them may be null or missing."""

from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from wearables.providers.records import Day, LocalTime, RemoteId, Shape
from wearables.recordings import shapes as recordings

Measured = Annotated[Annotated[float, Field(le=1e9)] | None, AfterValidator(lambda n: n if n and n > 0 else None)]
"""Zero and negative numbers stand for "not measured"."""
Seconds = Annotated[Annotated[float, Field(le=172_800)] | None, AfterValidator(lambda n: None if n and n < 0 else n)]
Milliseconds = Annotated[int, Field(ge=recordings.EARLIEST * 1000, le=recordings.LATEST * 1000)] | None


class Camel(Shape):
    model_config = ConfigDict(alias_generator=to_camel)


class Figure(Camel):
    value: Measured = None


class Scores(Camel):
    overall: Figure | None = None


class Dated(Camel):
    calendar_date: Day


class Sleep(Dated):
    start: Milliseconds = Field(None, alias="sleepStartTimestampGMT")
    end: Milliseconds = Field(None, alias="sleepEndTimestampGMT")
    local_start: Milliseconds = Field(None, alias="sleepStartTimestampLocal")
    local_end: Milliseconds = Field(None, alias="sleepEndTimestampLocal")
    sleep_time_seconds: Seconds = None
    deep_sleep_seconds: Seconds = None
    light_sleep_seconds: Seconds = None
    rem_sleep_seconds: Seconds = None
    awake_sleep_seconds: Seconds = None
    unmeasurable_sleep_seconds: Seconds = None
    nap_time_seconds: Seconds = None
    device_rem_capable: bool | None = None
    avg_heart_rate: Measured = None
    average_respiration_value: Measured = None
    spo2: Measured = Field(None, alias="averageSpO2Value")
    sleep_scores: Scores | None = None


class Hrv(Dated):
    last_night_avg: Measured = None


class Reading(Camel):
    hrv_value: Measured = None
    at: LocalTime | None = Field(None, alias="readingTimeGMT")


class Count(Camel):
    value: float | None = None


class Movement(Camel):
    steps: Figure | None = None
    floors_ascended: Count | None = None


class Calories(Camel):
    burned_active: float | None = None
    burned_total: Measured = None


class Levels(Camel):
    resting_value: Measured = None
    avg_level: Measured = None
    min_value: Measured = None
    max_value: Measured = None


class Chronology(Camel):
    end_timestamp_local: LocalTime | None = None


class Summary(Dated):
    source: str | None = None
    includes_wellness_data: bool | None = None
    wellness_chronology: Chronology | None = None
    movement: Movement | None = None
    calories: Calories | None = None
    heart_rate: Levels | None = None
    stress: Levels | None = None
    body_battery: Levels | None = None


class Weighing(Camel):
    grams: Measured = Field(None, alias="weight")
    body_fat: Measured = None


class Weight(Dated):
    calendar_date: Day = Field(alias="summaryDate")
    latest_weight: Weighing | None = None


class Zones(Camel):
    id: RemoteId = Field(alias="sport")
    max_heart_rate_used: Measured = None
    resting_heart_rate_used: Measured = None
    lactate_threshold_heart_rate_used: Measured = None
    training_method: str | None = None
    zone1_floor: Measured = None
    zone2_floor: Measured = None
    zone3_floor: Measured = None
    zone4_floor: Measured = None
    zone5_floor: Measured = None


class Profile(Camel):
    id: RemoteId
    time_zone: str | None = None


class Kind(Camel):
    type_key: str | None = None


class Listed(Camel):
    """A row of the activity list. No other field is stored, since rows name their owner and hold coordinates."""

    activity_id: int = Field(gt=0, lt=2**64)
    start_time_local: LocalTime
    start: LocalTime | None = Field(None, alias="startTimeGMT")
    activity_name: str | None = None
    description: str | None = None
    activity_type: Kind | None = None
    event_type: Kind | None = None
    manual_activity: bool | None = None
    duration: Measured = None
    elapsed_duration: Measured = None
    distance: Measured = None
    elevation_gain: Measured = None
    calories: Measured = None
    avg_hr: Measured = Field(None, alias="averageHR")
    max_hr: Measured = Field(None, alias="maxHR")
    avg_power: Measured = None
    norm_power: Measured = None
    zone1_s: Measured = Field(None, alias="hrTimeInZone_1")
    zone2_s: Measured = Field(None, alias="hrTimeInZone_2")
    zone3_s: Measured = Field(None, alias="hrTimeInZone_3")
    zone4_s: Measured = Field(None, alias="hrTimeInZone_4")
    zone5_s: Measured = Field(None, alias="hrTimeInZone_5")


class Activity(Shape):
    """As it is stored: its row, beside what its file gave for one sport."""

    id: RemoteId
    day: Day
    listed: Listed
    recorded: recordings.Activity | None = None
    parts: int = Field(1, ge=1, le=1000)
    unusable: str = ""
    """Why the file that was downloaded gave nothing."""
