"""What questions need of Garmin's records beyond their daily values and rows."""

from dataclasses import replace
from datetime import date

from wearables.access import Authorised
from wearables.analysis.nights import NightRecord
from wearables.basics.days import Span
from wearables.models import Activity, Connection
from wearables.providers.activities import Interval, Particulars, Recording
from wearables.providers.garmin import curves, shapes, zones
from wearables.providers.garmin.normalize import activities, daily
from wearables.providers.records import ActivityRow, Payload
from wearables.queries import own_fitness
from wearables.queries.series import Series
from wearables.recordings import rows, stored

NO_TIMELINE = "Garmin's API gives each stage's total, and no timeline of stages or of the pulse."
NEARLY_WHOLE_DAY_H = 23


def night(connection: Connection, day: date, guest: str) -> NightRecord:
    document = connection.documents.filter(collection="sleep", day=day).first()
    record = shapes.Sleep.model_validate(document.payload) if document else None
    main = daily.stay(record, connection.athlete.zone) if record else None
    if not (record and main):
        return NightRecord([], None, [])
    readings, notes = curves.stored_or_fetched(connection, day)
    main = replace(main, hrv_ms={at: ms for at, ms in daily.curve(readings).items() if main.start <= at <= main.end})
    if minutes := round((record.unmeasurable_sleep_seconds or 0) / 60):
        notes.append(f"Garmin could not measure {minutes} min of this night.")
    return NightRecord([main], main, [], notes=(NO_TIMELINE, *notes))


def row(payload: Payload) -> ActivityRow:
    return rows.activity(activities.as_recording(shapes.Activity.model_validate(payload)))


def particulars(connection: Connection, payloads: list[Payload]) -> list[Particulars]:
    records = list(map(shapes.Activity.model_validate, payloads))
    shared = rows.particulars(connection, list(map(activities.as_recording, records)))
    return [
        replace(
            more,
            notes=more.notes + activities.notes(each),
            is_race=_is_race(each.listed),
            device_zones=zones.of_activity(each),
        )
        for each, more in zip(records, shared, strict=True)
    ]


def _is_race(listed: shapes.Listed) -> bool:
    return bool(listed.event_type and listed.event_type.type_key == "race")


def _notes_on(activity: Activity) -> list[str]:
    return activities.notes(shapes.Activity.model_validate(activity.document.payload))


def streams(connection: Connection, activity: Activity) -> Recording:
    return replace(stored.recording(connection, activity), notes=_notes_on(activity))


def laps(connection: Connection, activity: Activity) -> tuple[list[Interval], list[str]]:
    found, notes = stored.laps(connection, activity)
    return found, notes + _notes_on(activity)


def _unfinished_day(who: Authorised, connection: Connection, span: Span, own: list[Series]) -> list[str]:
    """The last day that the watch uploaded, if that is over and it uploaded only a part."""
    if not any(each.metric.accumulates for each in own):
        return []
    latest = connection.documents.filter(collection="days").order_by("-day").first()
    if latest is None or latest.day not in span or latest.day >= who.athlete.today():
        return []
    chronology = shapes.Summary.model_validate(latest.payload).wellness_chronology
    until = chronology.end_timestamp_local if chronology else None
    if until and until.date() == latest.day and until.hour < NEARLY_WHOLE_DAY_H:
        return [f"Garmin has {latest.day} only until {until:%H:%M}, so that day's totals are short."]
    return []


def _notes(who: Authorised, connection: Connection, span: Span, own: list[Series]) -> list[str]:
    return own_fitness.CORRECTIONS.notes(who, connection, span, own) + _unfinished_day(who, connection, span, own)


CORRECTIONS = replace(own_fitness.CORRECTIONS, notes=_notes)
