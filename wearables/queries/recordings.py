"""An activity's intervals and streams."""

import math
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from wearables.access import Authorised
from wearables.analysis.streams import Sample
from wearables.models import Activity, Connection
from wearables.providers.errors import BadPayload
from wearables.providers.intervals import details, shapes
from wearables.providers.intervals.normalize.redact import is_coordinate


@dataclass(frozen=True)
class Recording:
    times: list[float]
    streams: dict[str, list[Sample]]
    """By Intervals.icu's names, but with `latlng` as `lat` and `lng`."""
    notes: list[str]


def intervals(connection: Connection, activity: Activity) -> tuple[list[shapes.Interval], list[str]]:
    def read(reply: Any) -> list[shapes.Interval]:
        found = shapes.Intervals.model_validate(reply)
        if found.id not in (None, activity.remote_id):
            raise BadPayload("Intervals.icu answered for another activity.")
        return found.icu_intervals

    return details.stored_or_fetched(
        connection,
        f"intervals {activity.remote_id}",
        version=activity.document.digest,
        request=(f"/activity/{activity.remote_id}/intervals", {}),
        read=read,
        document=activity.document,
    )


def recording(who: Authorised, connection: Connection, activity: Activity) -> Recording:
    # One unknown name would fail the request, so only those that the activity lists are sent.
    types = shapes.Activity.model_validate(activity.document.payload).stream_types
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
        if is_coordinate(stream.type) and "location" not in who.categories:
            continue
        if stream.type == "latlng":
            columns |= {"lat": stream.data or [], "lng": stream.data2 or []}
        else:
            columns[stream.type] = stream.data or []
    timed = sorted((sample[0], index) for index, raw in enumerate(columns.pop("time", [])) if (sample := _sample(raw)))
    streams = {
        name: [_sample(data[index], "heartrate" in name) if index < len(data) else () for _, index in timed]
        for name, data in columns.items()
    }
    return Recording([time for time, _ in timed], {name: s for name, s in streams.items() if any(s)}, notes)


def _sample(raw: Any, zero_is_dropout: bool = False) -> Sample:
    values = raw if isinstance(raw, list) else [raw]
    return tuple(v for v in values if isinstance(v, int | float) and math.isfinite(v) and (v or not zero_is_dropout))
