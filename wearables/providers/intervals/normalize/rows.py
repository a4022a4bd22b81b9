"""Activities and calendar events."""

from dataclasses import replace
from datetime import timedelta

from wearables.analysis import zones
from wearables.basics.text import clean
from wearables.providers.intervals import shapes
from wearables.providers.records import ActivityRow, EventRow, Payload, Record

DESCRIPTION_LIMIT = 300


def zone_times(activity: shapes.Activity) -> dict[str, list[float]]:
    """Seconds per zone, by what was measured. Sweet spot overlaps the power zones, so it is not one of them."""
    by_pace = activity.gap_zone_times if activity.uses_gap else activity.pace_zone_times
    times = {
        "power": [zone.secs or 0 for zone in activity.icu_zone_times if zone.id != "SS"],
        "hr": [seconds or 0 for seconds in activity.icu_hr_zone_times or []],
        "pace": [seconds or 0 for seconds in by_pace or []],
    }
    return {kind: seconds for kind, seconds in times.items() if any(seconds)}


def _intensity_mix(activity: shapes.Activity) -> tuple[str, list[float] | None]:
    """The measure that it rests on, and the seconds spent easy, moderate and hard."""
    times = zone_times(activity)
    order = (activity.tiz_order or "POWER_HR_PACE").lower().split("_")
    basis = next((kind for kind in order if kind in times), "")
    if len(seconds := times.get(basis, [])) < 3:
        return "", None
    return basis, zones.mix(seconds)


def device_of(activity: shapes.Activity) -> str:
    source = (activity.source or "").replace("_", " ").title()
    name = activity.device_name or source
    # Garmin's terms ask that its data is shown with its name.
    needs_maker = activity.source == "GARMIN_CONNECT" and "garmin" not in name.lower()
    return clean(f"Garmin {name}" if needs_maker else name, 60)


def activity(payload: Payload) -> ActivityRow:
    record = shapes.Activity.model_validate(payload)
    start = record.start_date_local
    row = ActivityRow(record.id, start.date(), start.isoformat(timespec="seconds"), device=device_of(record))
    if record.is_stub:
        return replace(row, is_stub=True)
    basis, mix = _intensity_mix(record)
    return replace(
        row,
        started_at=record.start_date,
        sport=clean(record.type or "Other", 60),
        name=clean(record.name or "", 100),
        elapsed_s=record.elapsed_time,
        moving_s=record.moving_time,
        distance_m=record.icu_distance or record.distance or None,
        climb_m=record.total_elevation_gain,
        kcal=record.calories,
        load=record.icu_training_load,
        intensity_pct=record.icu_intensity,
        avg_watts=record.icu_average_watts or None,
        avg_hr=record.average_heartrate or None,
        speed_mps=record.pace or record.average_speed or None,
        intensity_mix_s=mix,
        intensity_basis=basis,
        paired_event_id=record.paired_event_id or "",
        is_kept_copy=record.kept_copy,
        ignored=record.ignored,
        ignored_s=record.ignored_s,
    )


def keep_withheld(stored: dict[str, Payload], fresh: list[Record]) -> list[Record]:
    """An activity that returns as a stub keeps what was stored of it."""
    records = []
    for record in fresh:
        old = stored.get(record.remote_id)
        if old and shapes.Activity.model_validate(record.payload).is_stub and not (row := activity(old)).is_stub:
            record = Record(record.remote_id, row.day, old | {"_withheld": True}, withheld=True)
        records.append(record)
    return records


def event(payload: Payload) -> EventRow:
    record = shapes.Event.model_validate(payload)
    start = record.start_date_local
    # The end is exclusive: a one-day event ends at the next midnight.
    end = max(start, (record.end_date_local or start) - timedelta(seconds=1))
    return EventRow(
        remote_id=record.id,
        category=clean(record.category or "NOTE", 30),
        start_day=start.date(),
        end_day=end.date(),
        sport=clean(record.type or "", 60),
        name=clean(record.name or "", 100),
        description=clean(record.description or "", DESCRIPTION_LIMIT),
        load=record.icu_training_load or record.load_target or None,
        moving_s=record.moving_time or record.time_target or None,
        distance_m=record.distance or record.distance_target or None,
        paired_activity_id=record.paired_activity_id or "",
        hidden=bool(record.hide_from_athlete),
    )
