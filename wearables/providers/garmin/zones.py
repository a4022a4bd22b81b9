"""The five heart-rate zones of the athlete's watch, and the thresholds beside them."""

from dataclasses import replace
from datetime import date

from wearables.access import Authorised
from wearables.analysis import loads, zones
from wearables.basics.days import DAY, Span
from wearables.models import Activity, Connection
from wearables.providers.activities import Dated, DeviceZones
from wearables.providers.garmin import shapes
from wearables.providers.garmin.normalize.activities import is_trimmed
from wearables.recordings import rows

FAMILIES = {"DEFAULT": "", "RUNNING": "run", "CYCLING": "ride", "SWIMMING": "swim"}
METHODS: dict[str | None, zones.Method] = {"HR_MAX": "max", "HR_RESERVE": "reserve", "LACTATE_THRESHOLD": "threshold"}


def _stored(connection: Connection) -> list[shapes.Zones]:
    documents = connection.documents.filter(collection="zones", remote_id__in=FAMILIES)
    return [shapes.Zones.model_validate(each.payload) for each in documents]


def _settings(record: shapes.Zones) -> dict[loads.Setting, float]:
    return loads.plausible(
        {
            "threshold_hr": record.lactate_threshold_heart_rate_used,
            "max_hr": record.max_heart_rate_used,
            "resting_hr": record.resting_heart_rate_used,
        }
    )


def thresholds(who: Authorised, connection: Connection, span: Span) -> list[Dated]:
    """Garmin gives only today's. They hold after the last file that says what the device was set to then."""
    found = [
        Dated(name, FAMILIES[record.id], date.min, value)
        for record in _stored(connection)
        for name, value in _settings(record).items()
    ]
    days = Activity.objects.filter(connection=connection).order_by("-day").values_list("day", flat=True)
    last = {name: days.filter(measured__contains=f'"{name}"').first() for name in {each.setting for each in found}}
    return [each._replace(since=day + DAY) if (day := last[each.setting]) else each for each in found]


def of_record(record: shapes.Zones) -> DeviceZones:
    given = record.zone1_floor, record.zone2_floor, record.zone3_floor, record.zone4_floor, record.zone5_floor
    # The resting heart rate drifts by itself from day to day.
    rests_on = _settings(record)
    rests_on.pop("resting_hr", None)
    return DeviceZones(zones.sound_floors(given), METHODS.get(record.training_method), rests_on=rests_on)


def present(who: Authorised, connection: Connection) -> tuple[dict[str, DeviceZones], date | None]:
    found = {FAMILIES[record.id]: own for record in _stored(connection) if (own := of_record(record)).floors}
    (coverage,) = who.snapshot.coverages(connection, ["zones"])
    return found, coverage.synced_at.astimezone(who.athlete.zone).date() if coverage.synced_at else None


def of_activity(record: shapes.Activity) -> DeviceZones:
    """The bounds are the file's. The times are the row's, as the athlete sees them at Garmin, also after a trim."""
    row, own = record.listed, rows.device_zones(record.recorded) if record.recorded else DeviceZones()
    times = [each or 0 for each in (row.zone1_s, row.zone2_s, row.zone3_s, row.zone4_s, row.zone5_s)]
    whole_file = None if is_trimmed(record) else record.recorded
    if record.parts > 1 or not any(times):
        return own if whole_file else replace(own, seconds=())
    measured_s = (sum(own.seconds) or sum(whole_file.measures.pulses[1:])) if whole_file else 0
    return replace(own, seconds=(max((measured_s or row.duration or 0) - sum(times), 0), *times))
