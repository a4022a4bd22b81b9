"""A stored activity as its row, and as the figures that the row has no room for."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

from wearables.analysis.loads import plausible
from wearables.analysis.zones import sound_floors
from wearables.basics import fast_json
from wearables.basics.text import clean
from wearables.models import Connection
from wearables.providers.activities import DeviceZones, Particulars
from wearables.providers.records import ActivityRow, Payload
from wearables.recordings import shapes


def activity(payload: Payload) -> ActivityRow:
    record = shapes.Activity.model_validate(payload)
    start = datetime.fromtimestamp(record.start, UTC)
    local = start + timedelta(seconds=record.offset_s or 0)
    return ActivityRow(
        record.id,
        local.date(),
        f"{local:%Y-%m-%dT%H:%M:%S}" if record.offset_s is not None or record.is_local_time else "",
        started_at=None if record.is_local_time else start,
        sport=clean(record.sport, 60),
        name=clean(record.name, 100),
        elapsed_s=record.elapsed_s,
        moving_s=record.timer_s,
        distance_m=record.distance_m,
        climb_m=record.climb_m,
        kcal=record.kcal,
        avg_watts=record.avg_watts,
        avg_hr=record.avg_hr,
        speed_mps=record.distance_m / record.timer_s if record.distance_m and record.timer_s else None,
        device=clean(record.device, 60),
        known_as=record.strava_id,
        measured=fast_json.canonical(asdict(replace(record.measures, settings=plausible(record.measures.settings)))),
    )


def particulars(connection: Connection, payloads: list[Payload]) -> list[Particulars]:
    return [_particulars(shapes.Activity.model_validate(payload)) for payload in payloads]


def _particulars(record: shapes.Activity) -> Particulars:
    normalized = record.measures.normalized_watts
    return Particulars(
        elapsed_s=record.elapsed_s,
        is_indoor=record.is_indoor or record.sport.startswith("Virtual"),
        grade_adjusted_mps=record.grade_adjusted_mps,
        normalized_watts=normalized,
        work_j=record.avg_watts * record.timer_s if record.avg_watts and record.timer_s else None,
        max_hr=record.max_hr,
        cadence_rpm=record.cadence_rpm,
        decoupling_pct=record.decoupling_pct,
        efficiency_factor=normalized / record.avg_hr if normalized and record.avg_hr else None,
        temperature_c=record.temperature_c,
        feel=record.feel,
        rpe=record.rpe,
        gear=clean(record.gear, 100) or None,
        description=clean(record.description, 1000),
        notes=["GPX has no timer, so its time includes stops."] if record.file == "gpx" else [],
        histograms=record.histograms | {"hr": record.measures.pulses},
        device_zones=device_zones(record),
    )


def device_zones(record: shapes.Activity) -> DeviceZones:
    floors, seconds = sound_floors(record.hr_floors), tuple(record.hr_zones_s)
    return DeviceZones(floors, record.hr_method, seconds if len(seconds) == len(floors) + 1 > 1 else ())
