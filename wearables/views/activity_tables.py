"""An activity's figures, zones and laps, laid out for its page. The values are those of `get_activity`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wearables.analysis.pace import PaceUnit, clock
from wearables.basics.figures import Figures, rounded, scaled
from wearables.models import Activity, Event
from wearables.providers.activities import Interval
from wearables.queries.events import Entry

LEADING = {
    "distance_km": ("Distance", "km"),
    "pace": ("Pace", ""),
    "speed_kmh": ("Speed", "km/h"),
    "avg_watts": ("Power", "W"),
    "avg_bpm": ("Heart rate", "bpm"),
    "load": ("Load", ""),
}
FURTHER = {
    "elapsed_min": ("Elapsed", "min"),
    "climb_m": ("Climb", "m"),
    "intensity_pct": ("Intensity", "%"),
    "grade_adjusted_pace": ("Grade-adjusted pace", ""),
    "normalized_watts": ("Normalised power", "W"),
    "ftp_w": ("FTP", "W"),
    "work_kj": ("Work", "kJ"),
    "kcal": ("Energy", "kcal"),
    "max_bpm": ("Highest heart rate", "bpm"),
    "cadence_rpm": ("Cadence", "rpm"),
    "cadence_steps_per_min": ("Cadence", "steps/min"),
    "right_side_pct": ("Right side", "%"),
    "decoupling_pct": ("Decoupling", "%"),
    "efficiency_factor": ("Efficiency factor", ""),
    "temperature_c": ("Temperature", "°C"),
    "rpe_1_to_10": ("Exertion", "of 10"),
    "feel": ("Feel", ""),
    "gear": ("Gear", ""),
    "load_basis": ("Load is from", ""),
}
ZONE_TITLES = {"power": "Power", "hr": "Heart rate", "pace": "Pace"}


class Zone(NamedTuple):
    label: str
    minutes: float
    share_pct: int


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[object]]


def figures(body: Figures, wanted: Mapping[str, tuple[str, str]]) -> list[tuple[str, object, str]]:
    return [(label, body[key], unit) for key, (label, unit) in wanted.items() if key in body]


def zones(body: Figures) -> dict[str, list[Zone]]:
    return {
        ZONE_TITLES[kind]: [Zone(label, minutes, round(100 * minutes / whole)) for label, minutes in times.items()]
        for kind, times in body.get("minutes_in_zones", {}).items()
        if (whole := sum(times.values()))
    }


def against_plan(event: Event, activity: Activity) -> list[tuple[str, object, object]]:
    """What was planned, and what was done."""
    entry = Entry(event)
    planned, done = (
        (seconds and clock(seconds), metres and f"{scaled(metres, 1000)} km", rounded(load))
        for seconds, metres, load in (
            (entry.moving_s, entry.distance_m, entry.load),
            (activity.duration_s, activity.distance_m, activity.load),
        )
    )
    return [row for row in zip(("Time", "Distance", "Load"), planned, done, strict=True) if row[1]]


def laps(found: Sequence[Interval], activity: Activity, unit: PaceUnit | None, steps: Mapping[int, Figures]) -> Table:
    """Without the columns that no lap has."""
    records = [
        {
            "Time": clock(lap.elapsed_s) if lap.elapsed_s and "time" not in activity.ignored else None,
            "km": scaled(lap.distance_m, 1000, 2),
            "Pace": unit.of(lap.speed_mps) if unit else None,
            "km/h": None if unit else scaled(lap.speed_mps, 1 / 3.6),
            "W": rounded(lap.avg_watts),
            "bpm": rounded(lap.avg_hr),
            "Result": steps.get(at, {}).get("result"),
            "Planned": steps.get(at, {}).get("planned"),
            "Name": lap.label or None,
        }
        for at, lap in enumerate(found)
    ]
    columns = [key for key in (records[0] if records else ()) if any(each[key] is not None for each in records)]
    return Table(columns, [[each[key] for key in columns] for each in records])
