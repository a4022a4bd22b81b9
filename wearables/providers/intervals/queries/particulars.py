from wearables.analysis.loads import plausible
from wearables.basics.text import clean
from wearables.models import Connection
from wearables.providers.activities import Particulars
from wearables.providers.intervals import shapes
from wearables.providers.intervals.normalize.rows import zone_times
from wearables.providers.intervals.queries import recordings, setup
from wearables.providers.intervals.queries.targets import Scale
from wearables.providers.records import Payload


def of(connection: Connection, payloads: list[Payload]) -> list[Particulars]:
    gear = {item.id: clean(item.name or "", 100) for item in setup.stored(connection, "gear", shapes.Gear)}
    return [_of(shapes.Activity.model_validate(payload), gear) for payload in payloads]


def _of(record: shapes.Activity, gear: dict[str, str]) -> Particulars:
    notes = recordings.parts_notes(record, "These figures count them; get_activity_streams does not.")
    if record.uses_gap:
        notes.append("Time in pace zones goes by gradient-adjusted pace, as the athlete has set.")
    # Zero is sent for what was not measured.
    return Particulars(
        elapsed_s=record.elapsed_time,
        is_indoor=bool(record.trainer),
        is_race=bool(record.race),
        grade_adjusted_mps=record.gap,
        normalized_watts=record.icu_weighted_avg_watts or None,
        ftp_w=record.icu_ftp,
        work_j=record.icu_joules or None,
        max_hr=record.max_heartrate or None,
        cadence_rpm=record.average_cadence or None,
        right_side_pct=record.avg_lr_balance or None,
        decoupling_pct=record.decoupling,
        efficiency_factor=record.icu_efficiency_factor,
        temperature_c=record.average_temp,
        feel=record.feel,
        rpe=record.icu_rpe,
        compliance_pct=record.compliance or None,
        gear=gear.get(record.gear.id or "") if record.gear else None,
        description=clean(record.description or "", 1000),
        zone_times_s=zone_times(record),
        zones=Scale.of(record).zones,
        sweet_spot_s=next((zone.secs for zone in record.icu_zone_times if zone.id == "SS"), None),
        notes=notes,
        thresholds=plausible(
            {"ftp": record.icu_ftp, "threshold_hr": record.lthr, "threshold_speed": record.threshold_pace}
        ),
    )
