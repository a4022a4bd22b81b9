from dataclasses import dataclass

from mcpgateway import results
from mcpgateway.parameters import ACTIVITY_ID, ATHLETE, Parameter
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded
from wearables.analysis import streams
from wearables.analysis.sports import cadence_factor
from wearables.analysis.streams import is_coordinate
from wearables.basics.errors import UserError
from wearables.basics.text import clean, quoted
from wearables.models import Activity, Connection
from wearables.providers.activities import Recording
from wearables.queries import activities, gaps, one_activity


def provenance_of(call: Call, connection: Connection, activity: Activity, notes: list[str]) -> gaps.Provenance:
    provenance = one_activity.provenance_of(call.who, connection, activity)
    provenance.notes += notes + activities.withheld_notes([activity], "")
    return provenance


def heading(activity: Activity) -> Result:
    return results.compact(
        {"id": activity.remote_id, "start": activity.start_local[:16], "name": activity.name, "device": activity.device}
    )


@dataclass(frozen=True)
class Column:
    key: str
    factor: float = 1
    precision: int = 0
    is_position: bool = False
    """A position is sampled, where a rate is averaged and has a peak."""


COLUMNS = {
    "watts": Column("watts"),
    "heartrate": Column("heartrate"),
    "velocity_smooth": Column("speed_kmh", 3.6, 1),
    "altitude": Column("altitude_m"),
    "distance": Column("distance_m", is_position=True),
    "temp": Column("temperature_c"),
    "left_right_balance": Column("right_side_pct", 1, 1),
    "hrv": Column("beat_interval_ms"),
    "lat": Column("lat", 1, 5, is_position=True),
    "lng": Column("lng", 1, 5, is_position=True),
}
DEFAULT_STREAMS = ("watts", "heartrate", "cadence", "velocity_smooth")
STREAM_WORDS = {
    "power": "watts",
    "hr": "heartrate",
    "heart_rate": "heartrate",
    "speed": "velocity_smooth",
    "pace": "velocity_smooth",
}


def _column(name: str, sport: str) -> Column:
    if name == "cadence":
        return Column("cadence_steps_per_min", 2) if cadence_factor(sport) == 2 else Column("cadence_rpm")
    return COLUMNS.get(name) or Column(clean(name, 40), 1, 2)


def _columns(call: Call, activity: Activity, recording: Recording) -> tuple[dict[str, Column], list[str]]:
    """The streams to show, and those asked for that the activity lacks."""
    available, left_out = (
        [clean(name, 40) for name in recording.streams],
        " ".join(activities.ignored_notes([activity])),
    )
    if not available and left_out:
        raise UserError(f"No stream is left to show: use get_activity. {left_out}")
    if not available:
        raise UserError("This activity has no recorded streams, as with one entered by hand: use get_activity.")
    spelling = {name.lower(): name for name in available} | STREAM_WORDS | {c.key: name for name, c in COLUMNS.items()}
    asked = [name for name in call["types"] or [] if name.lower() != "time"]
    if any(map(is_coordinate, asked)) and "location" not in call.who.categories:
        raise UserError("Coordinates need the 'location' category: leave them out, or connect again with it allowed.")
    names = [
        spelling.get(name.lower(), name) for each in asked for name in (("lat", "lng") if each == "latlng" else (each,))
    ]
    found = {name: _column(name, activity.sport) for name in names or DEFAULT_STREAMS if name in available}
    if names and not found:
        remedy = f"pass types from {', '.join(available)}. {left_out}".strip()
        raise UserError(f"This activity has no {quoted(names[0])} stream: {remedy}")
    return found, [clean(name, 40) for name in names if name not in available]


@tool(
    "Streams",
    ATHLETE,
    ACTIVITY_ID,
    Parameter("types", "array", "Like watts, heartrate, cadence, altitude, latlng"),
    Parameter("points", "integer", default=200, bounds=(1, 100_000)),
)
def get_activity_streams(call: Call) -> Result:
    """Use for how a workout unfolded over time: means and peaks per time slice, and whole-workout summaries."""
    activity, connection = one_activity.own_with_detail(call.who, call["activity_id"])
    recording = one_activity.recording(call.who, connection, activity)
    columns, lacking = _columns(call, activity, recording)
    head = heading(activity) | _whole(recording, columns, is_timed="time" not in activity.ignored)
    notes = recording.notes + ([f"This activity has no {', '.join(lacking)}."] if lacking else [])
    return _sliced_to_fit(call, head, recording, columns, provenance_of(call, connection, activity, notes))


def _whole(recording: Recording, columns: dict[str, Column], *, is_timed: bool) -> Result:
    times, weights = recording.times, streams.weights(recording.times)
    lengths = {"elapsed_s": rounded(times[-1] - times[0] + weights[-1]), "recorded_s": rounded(sum(weights))}
    available = [clean(name, 40) for name in recording.streams if name not in ("lat", "lng")]
    return {
        "samples": len(times),
        **(lengths if is_timed else {}),
        "summary": {c.key: _summary(c, recording.streams[n], weights) for n, c in columns.items() if not c.is_position},
        "available": available + (["latlng"] if "lat" in recording.streams else []),
    }


def _sliced_to_fit(
    call: Call, head: Result, recording: Recording, columns: dict[str, Column], provenance: gaps.Provenance
) -> Result:
    points, weights = min(call["points"], 2000), streams.weights(recording.times)
    while True:
        width, slices = streams.slices(recording.times, points)
        table = results.table_of([_row(recording, columns, weights, part, width > 1) for part in slices])
        result = results.answer(call.who, head | {"slice_s": width} | table, provenance)
        excess = results.size(result) / (results.MAX_BYTES - results.NOTE_BYTES)
        if excess <= 1 or points == 1:
            break
        points = max(1, int(min(points, len(slices)) / excess * 0.95))
    if len(slices) < len(recording.times):
        cut = f" Only {len(slices)} points fit: ask for fewer types to get more." if points < call["points"] else ""
        results.add_note(result, f"Rows are means over {width} s, and _max the peaks. Pauses have no rows.{cut}")
    return result


def _summary(column: Column, samples: list[streams.Sample], weights: list[float]) -> Result:
    found = streams.summarise(samples, weights)
    assert found is not None
    figures = {"mean": found.mean, "min": found.low, "max": found.high}
    shown = {name: rounded(value * column.factor, column.precision) for name, value in figures.items()}
    return results.compact(shown | {"missing_samples": found.missing or None})


def _row(recording: Recording, columns: dict[str, Column], weights: list[float], part: slice, peaks: bool) -> Result:
    row: Result = {"time_s": rounded(recording.times[part.start])}
    for name, column in columns.items():
        samples = recording.streams[name][part]
        if column.is_position:
            row[column.key] = next((rounded(sample[0], column.precision) for sample in samples if sample), None)
            continue
        found = streams.summarise(samples, weights[part])
        row[column.key] = rounded(found.mean * column.factor, column.precision) if found else None
        if peaks:
            row[f"{column.key}_max"] = rounded(found.high * column.factor, column.precision) if found else None
    return row
