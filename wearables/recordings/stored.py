"""An activity's streams and laps, of which the stored copy is the only one."""

from typing import Annotated

from pydantic import Field, ValidationError

from wearables.analysis.streams import Sample
from wearables.basics.errors import UserError
from wearables.models import Activity, Connection
from wearables.providers.activities import Interval, Recording
from wearables.providers.records import Shape
from wearables.recordings import shapes

Reading = Annotated[float, Field(ge=-1e9, le=1e9)]


class _Stored(Shape):
    streams: dict[str, list[Reading | list[Reading] | None]] = {}
    laps: list[shapes.Lap] = []


def _stored(connection: Connection, activity: Activity) -> _Stored:
    detail = connection.details.filter(key=f"recording {activity.remote_id}").first()
    try:
        return _Stored.model_validate(detail.content if detail else {})
    except ValidationError:
        raise UserError("That activity's streams came from a damaged export: import its file again.") from None


def recording(connection: Connection, activity: Activity) -> Recording:
    columns = dict(_stored(connection, activity).streams)
    times = sorted(time for time in columns.pop("time", []) if isinstance(time, float))
    streams = {name: list(map(_sample, values)) for name, values in columns.items() if len(values) == len(times)}
    return Recording(times, {name: each for name, each in streams.items() if any(each)}, [], [False] * len(times))


def _sample(value: float | list[float] | None) -> Sample:
    return () if value is None else tuple(value) if isinstance(value, list) else (value,)


def laps(connection: Connection, activity: Activity) -> tuple[list[Interval], list[str]]:
    found = [
        Interval(
            *("", "", lap.start_s, lap.timer_s, lap.distance_m, lap.avg_watts, lap.max_watts, lap.avg_hr, lap.max_hr),
            cadence_rpm=lap.cadence_rpm,
            speed_mps=lap.distance_m / lap.timer_s if lap.distance_m and lap.timer_s else None,
            grade_adjusted_mps=None,
        )
        for lap in _stored(connection, activity).laps
        if lap.timer_s
    ]
    return found, ["These are the device's laps, by its timer."] if found else []
