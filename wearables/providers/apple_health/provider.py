from dataclasses import replace
from datetime import date
from functools import partial

from wearables.analysis.nights import NightRecord
from wearables.basics import lazy
from wearables.basics.days import DAY
from wearables.metrics import FITNESS
from wearables.models import Connection
from wearables.providers.apple_health import shapes
from wearables.providers.apple_health.names import DAYS, EXPORTS, NIGHTS, RESTING_HR, SOURCE, VO2_MAX, WEIGHT, WORKOUTS
from wearables.providers.apple_health.normalize import days, nights, writers
from wearables.providers.apple_health.readers import recognising
from wearables.providers.base import Collection, Files, Provider
from wearables.providers.records import ActivityRow, Facts, Payload, reader
from wearables.queries import own_fitness
from wearables.recordings import rows, stored
from wearables.recordings.shapes import Activity
from wearables.transfer.archive import Member
from wearables.transfer.staging import Intake

GUESSERS = (writers.OURA,)


def _night(connection: Connection, day: date, guest: str) -> NightRecord:
    documents = connection.documents.filter(collection=NIGHTS, day__range=(day - DAY, day + DAY), superseded=False)
    return nights.night_record([each.payload for each in documents], connection.athlete.zone, day, guest)


def _read(members: list[Member], intake: Intake) -> None:
    with lazy.importing:
        from wearables.providers.apple_health.readers import files
    files.read(members, intake)


def _row(payload: Payload) -> ActivityRow:
    """A ring's workout has no load and shows no threshold, as when it comes from the ring's own source."""
    row = rows.activity(payload)
    return replace(row, measured="") if row.device in GUESSERS else row


def _facts(payload: Payload) -> Facts:
    """The ring's values are told by their device, so no field of another source is named."""
    return Facts("", [SOURCE] if shapes.Export.model_validate(payload).holds_oura else [])


_read_day = reader(shapes.UtcDay)
# fmt: off
_COLLECTIONS = (
    Collection(NIGHTS, "night", _read_day, nights.METRICS, nights.daily, role="nights", rank=40,
               is_placed_by_zone=True),
    Collection(DAYS, "daily activity", _read_day, days.METRICS, days.daily, is_placed_by_zone=True),
    Collection(RESTING_HR, "resting heart rate", _read_day, ("resting_hr",), partial(days.latest, "resting_hr"),
               is_placed_by_zone=True),
    *(Collection(name, noun, _read_day, (key,), partial(days.latest, key), is_placed_by_zone=True, occasional=True)
      for name, noun, key in ((WEIGHT, "weight", "weight_kg"), (VO2_MAX, "VO2 max", "vo2_max"))),
    Collection(WORKOUTS, "workout", reader(Activity), FITNESS, row=_row, role="activities", rank=30,
               occasional=True, is_loose=True, is_scored_here=True, detected_by=GUESSERS),
    Collection(EXPORTS, "export", reader(shapes.Export), facts=_facts, dated=False, occasional=True),
)
# fmt: on
APPLE_HEALTH = Provider(
    SOURCE,
    "Apple Health",
    {each.name: each for each in _COLLECTIONS},
    relays="oura",
    has_guests=True,
    files=Files(
        "Apple Health's export",
        recognising.claims,
        _read,
        when_missing="has no data from Apple Health: import its export on their page.",
        claims_first=True,
    ),
    night=_night,
    streams=stored.recording,
    laps=stored.laps,
    particulars=rows.particulars,
    corrections=own_fitness.CORRECTIONS,
)
