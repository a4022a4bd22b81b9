"""WHOOP's activities: training, and the rest, such as a sauna, as sessions."""

import re
import unicodedata
from datetime import timedelta

from wearables.basics import lazy
from wearables.basics.text import clean, name_key
from wearables.providers.records import Payload, TagRow
from wearables.providers.whoop.normalize.journal import is_about_cycle
from wearables.providers.whoop.shapes import Workout
from wearables.recordings.normalize import sports
from wearables.recordings.normalize.recorded import Recorded, Session, Totals

# WHOOP adds activities every year, so these are words and not whole names.
_NOT_TRAINING = re.compile(
    r"\b(sauna|steam|bath|shower|plunge|hot tub|cryo\w*|\w*therapy|massage|compression|acupuncture|cupping|"
    r"chiropract\w*|foam roll\w*|stretching|meditation|breath\w*|nidra|relaxation|nap|rest|(?<!active )recovery|"
    r"red light|tanning|gaming|watching|coaching|commuting|driving|cooking|cleaning|parenting|\w+wearing|"
    r"nursing|feeding|pumping|cuddling|playing with|public speaking|(stage|musical) performance|dj|"
    r"(high stress|yard) work|manual labor|operations|sexual)\b"
)
_SPORTS = {
    **dict.fromkeys(("activity", "other", ""), "Other"),
    **dict.fromkeys(("weightlifting", "powerlifting", "strength trainer", "bodybuilding"), "WeightTraining"),
    **dict.fromkeys(("spin", "spinning", "assault bike"), "Ride"),
    **dict.fromkeys(("stroller jogging", "sprint training", "treadmill"), "Run"),
    **dict.fromkeys(("dog walking", "stroller walking"), "Walk"),
    **dict.fromkeys(("hiking/rucking", "rucking"), "Hike"),
    **{"hot yoga": "Yoga", "stairmaster": "StairStepper", "skiing": "AlpineSki", "functional fitness": "Workout"},
    **{"paddleboarding": "StandUpPaddling", "sailing": "Sail", "wheelchair pushing": "Wheelchair"},
}
_INDOORS = ("spin", "spinning", "assault bike", "treadmill")


def is_training(name: str) -> bool:
    return not _NOT_TRAINING.search(name_key(name))


def activity(payload: Payload) -> Payload:
    """As a recording's record, so that its load is worked out like theirs."""
    workout = Workout.model_validate(payload)
    key, seconds = name_key(workout.name), max(workout.length.total_seconds(), 1)
    # Without a signal or a pulse, WHOOP writes zeros.
    given = {name: getattr(workout, name) for name in ("distance_m", "climb_m", "kcal", "avg_hr", "max_hr")}
    figures = {name: value for name, value in given.items() if value and value >= 1}
    session = Session(
        _SPORTS.get(key) or sports.sport_named(unicodedata.normalize("NFC", workout.name)),
        Totals(workout.start.timestamp(), seconds, seconds, **figures),
        name=workout.name,
        is_indoor=key in _INDOORS,
    )
    offset_s = round((workout.start.utcoffset() or timedelta()).total_seconds())
    with lazy.importing:
        from wearables.recordings.normalize.activities import record_of
    record = record_of(Recorded("whoop", device="WHOOP", offset_s=offset_s), session, workout.id)
    assert record is not None
    if workout.max_hr and 1 <= workout.max_hr < 1000:
        record.payload["measures"]["peak_hr"] = workout.max_hr
    return record.payload


def session(payload: Payload) -> TagRow:
    record = Workout.model_validate(payload)
    start, end = (moment.isoformat(timespec="minutes") for moment in (record.start, record.end))
    name = clean(record.name.lower(), 100)
    return TagRow("session", name, "", record.day, record.day, start, end, about_cycle=is_about_cycle(name))
