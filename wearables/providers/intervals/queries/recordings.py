"""An activity's intervals, laps and streams."""

import math
from typing import Any

from pydantic import TypeAdapter

from wearables.analysis.streams import Sample
from wearables.basics.errors import UserError
from wearables.basics.text import clean, counted
from wearables.models import Activity, Connection
from wearables.providers.activities import Interval, Recording, named
from wearables.providers.errors import BadPayload
from wearables.providers.intervals import details, shapes
from wearables.providers.intervals.normalize import ignored
from wearables.providers.records import Shape

_NUMBER = (int, float)


def intervals(connection: Connection, activity: Activity) -> tuple[list[Interval], list[str]]:
    def read(reply: Any) -> list[Interval]:
        found = shapes.Intervals.model_validate(reply)
        if found.id not in (None, activity.remote_id):
            raise BadPayload("Intervals.icu answered for another activity.")
        return [_sound(interval, record) for interval in found.icu_intervals]

    record = shapes.Activity.model_validate(activity.document.payload)
    found, notes = details.stored_or_fetched(
        connection,
        f"intervals {activity.remote_id}",
        version=activity.document.digest,
        request=(f"/activity/{activity.remote_id}/intervals", {}),
        read=read,
        document=activity.document,
    )
    return found, notes + parts_notes(record, "Intervals that overlap them are without those figures.")


def _ignored_between(record: shapes.Activity, start: float, end: float) -> set[str]:
    """What is marked as bad somewhere from sample `start` to just before `end`."""
    return {
        measure
        for part in record.ignore_parts
        if (part.start_index or 0) < end and start < (math.inf if part.end_index is None else part.end_index)
        for measure in part.measures
    }


def parts_notes(record: shapes.Activity, consequence: str) -> list[str]:
    measures = _ignored_between(record, 0, math.inf) - set(record.ignored)
    return [f"The athlete marked parts of the {named(measures)} as bad. {consequence}"] if measures else []


def _sound(interval: shapes.Interval, record: shapes.Activity) -> Interval:
    """Its length stays even where time is marked as bad, because it is paired with the plan by that."""
    in_parts = _ignored_between(record, interval.start_index or 0, interval.end_index or math.inf)
    sound = shapes.Interval.model_validate(ignored.without(vars(interval), {*record.ignored, *in_parts} - {"time"}))
    return Interval(
        kind=clean(sound.type or "", 20),
        label=clean(sound.label or "", 60),
        start_s=sound.start_time,
        elapsed_s=sound.elapsed_time,
        distance_m=sound.distance or None,
        avg_watts=sound.average_watts,
        max_watts=sound.max_watts,
        avg_hr=sound.average_heartrate or None,
        max_hr=sound.max_heartrate or None,
        cadence_rpm=sound.average_cadence,
        speed_mps=sound.average_speed,
        grade_adjusted_mps=sound.gap if record.use_gap_zone_times else None,
    )


class LapFacts(Shape):
    icu_lap_count: int | None = None
    icu_intervals_edited: bool | None = None


def laps(connection: Connection, activity: Activity) -> tuple[list[Interval], list[str]]:
    """Intervals.icu gives only the number of a device's laps, but often takes its intervals from them."""
    facts = LapFacts.model_validate(activity.document.payload)
    if not facts.icu_lap_count:
        raise _no_laps("it reports none for this activity")
    recorded = f"the device recorded {counted(facts.icu_lap_count, 'lap')}"
    if facts.icu_intervals_edited:
        raise _no_laps(f"{recorded}, but this activity's intervals were edited")
    found, notes = intervals(connection, activity)
    # Laps arrive typed as work, where detection puts a recovery between any two efforts.
    if len(found) != facts.icu_lap_count or (len(found) > 1 and any(i.kind != "WORK" for i in found)):
        raise _no_laps(f"{recorded}, which this activity's {counted(len(found), 'interval')} cannot be shown to match")
    inferred = (
        f"Intervals.icu does not give laps as such. These are its intervals, which very probably are the laps: "
        f"{recorded}, and they are as many, unedited, and typed as laps are."
    )
    return found, [inferred, *notes]


def _no_laps(reason: str) -> UserError:
    return UserError(
        f"Intervals.icu does not give a device's laps, and {reason}. "
        "Pass split as km or mile, or as detected for its own intervals, which are not laps."
    )


def recording(connection: Connection, activity: Activity) -> Recording:
    # One unknown name would fail the request, so only those that the activity lists are sent.
    record = shapes.Activity.model_validate(activity.document.payload)
    types = record.stream_types
    query = {"types": ",".join(dict.fromkeys(["time", *types]))} if types else {}
    found, notes = details.stored_or_fetched(
        connection,
        f"streams {activity.remote_id}",
        version=activity.document.digest,
        request=(f"/activity/{activity.remote_id}/streams.json", query),
        read=lambda reply: TypeAdapter(list[shapes.Stream]).validate_python(reply or []),
        document=activity.document,
    )
    columns: dict[str, list[Any]] = {}
    for stream in found:
        if ignored.rests_on(stream.type, record.ignored):
            continue
        if stream.type == "latlng":
            columns |= {"lat": stream.data or [], "lng": stream.data2 or []}
        else:
            columns[stream.type] = _without_ignored_parts(stream, record)
    notes += parts_notes(record, "Those samples are left out.")
    timed = sorted((sample[0], index) for index, raw in enumerate(columns.pop("time", [])) if (sample := _sample(raw)))
    streams = {
        name: [_sample(data[index], "heartrate" in name) if index < len(data) else () for _, index in timed]
        for name, data in columns.items()
    }
    has_parts = bool(record.ignore_parts)
    bad_pace = [has_parts and "pace" in _ignored_between(record, index, index + 1) for _, index in timed]
    return Recording([time for time, _ in timed], {name: s for name, s in streams.items() if any(s)}, notes, bad_pace)


def _without_ignored_parts(stream: shapes.Stream, record: shapes.Activity) -> list[Any]:
    data = list(stream.data or [])
    for part in record.ignore_parts:
        if ignored.rests_on(stream.type, part.measures):
            span = slice(part.start_index, part.end_index)
            data[span] = [None] * len(data[span])
    return data


def _sample(raw: Any, zero_is_dropout: bool = False) -> Sample:
    if isinstance(raw, _NUMBER):
        return (raw,) if math.isfinite(raw) and (raw or not zero_is_dropout) else ()
    several = (each for each in raw if isinstance(each, _NUMBER)) if isinstance(raw, list) else ()
    return tuple(value for each in several for value in _sample(each, zero_is_dropout))
