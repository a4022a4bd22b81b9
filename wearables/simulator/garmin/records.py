"""Builders for Garmin's records in their reported shapes. Keyword arguments replace any field."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from wearables.simulator.garmin.account import Record

PROFILE = 100_200_300
NO_NIGHT: Record = {
    **dict.fromkeys(("id", "userProfilePK", "calendarDate", "sleepTimeSeconds", "napTimeSeconds")),
    **dict.fromkeys(("sleepStartTimestampGMT", "sleepEndTimestampGMT", "deepSleepSeconds", "remSleepSeconds")),
    **{"deviceRemCapable": True, "retro": False},
}


def _stamps(name: str, moment: datetime) -> Record:
    instant, shifted = moment.timestamp(), moment.replace(tzinfo=UTC).timestamp()
    return {f"{name}TimestampGMT": round(instant * 1000), f"{name}TimestampLocal": round(shifted * 1000)}


def _text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S}.0"


def sleep(day: date, start: datetime, asleep_s: int, *, awake_s: int = 2400, **fields: Any) -> Record:
    deep, rem = asleep_s // 150 * 30, asleep_s // 135 * 30
    end = (start.astimezone(UTC) + timedelta(seconds=asleep_s + awake_s)).astimezone(start.tzinfo)
    return {
        **{"id": round(start.timestamp() * 1000), "userProfilePK": PROFILE, "calendarDate": str(day)},
        **_stamps("sleepStart", start),
        **_stamps("sleepEnd", end),
        **{"sleepTimeSeconds": asleep_s, "napTimeSeconds": 0, "unmeasurableSleepSeconds": 0},
        **{"deepSleepSeconds": deep, "remSleepSeconds": rem, "lightSleepSeconds": asleep_s - deep - rem},
        **{"awakeSleepSeconds": awake_s, "deviceRemCapable": True},
        "sleepWindowConfirmationType": "enhanced_confirmed_final",
        **{"avgHeartRate": 55.0, "averageRespirationValue": 14.0, "averageSpO2Value": 96.0},
        "sleepScores": {"overall": {"value": 80, "qualifierKey": "GOOD"}, "stress": {"qualifierKey": "FAIR"}},
    } | fields


def hrv(day: date, average: int | None, **fields: Any) -> Record:
    return {"calendarDate": str(day), "lastNightAvg": average, "baseline": None, "status": "NONE"} | fields


def readings(start: datetime, values: list[int]) -> list[Record]:
    moments = [start.astimezone(UTC) + timedelta(minutes=5 * place) for place in range(len(values))]
    return [
        {"hrvValue": value, "readingTimeGMT": _text(at), "readingTimeLocal": _text(at.astimezone(start.tzinfo))}
        for at, value in zip(moments, values, strict=True)
    ]


def summary(day: date, steps: int, resting_hr: int, *, hours: int = 24, **fields: Any) -> Record:
    until = datetime.fromisoformat(str(day)) + timedelta(hours=hours)
    return {
        **{"userProfilePk": PROFILE, "calendarDate": str(day), "source": "GARMIN", "includesWellnessData": True},
        "wellnessChronology": {"endTimestampLocal": _text(until)},
        "movement": {"steps": {"value": steps, "goal": 8000}, "pushes": {}},
        "calories": {"burnedActive": steps // 20, "burnedTotal": 1900 + steps // 20},
        "heartRate": {"restingValue": resting_hr},
        "stress": {"avgLevel": 28, "maxLevel": 90},
        "bodyBattery": {"minValue": 24, "maxValue": 85},
    } | fields


def placeholder(day: date) -> Record:
    """A day without the watch."""
    groups: Record = {name: {} for name in ("wellnessChronology", "movement", "heartRate", "stress", "bodyBattery")}
    return summary(day, 0, 0, includesWellnessData=False, **groups)


def weight(day: date, kg: float) -> Record:
    entry = {"calendarDate": str(day), "weight": round(kg * 1000, 1), "bodyFat": None, "sourceType": "MANUAL"}
    return {"summaryDate": str(day), "latestWeight": entry, "allWeightMetrics": [entry]}


def zones(threshold_hr: float, max_hr: float, sport: str = "DEFAULT") -> Record:
    return {
        **{"sport": sport, "trainingMethod": "HR_MAX", "restingHeartRateUsed": 50},
        **{"lactateThresholdHeartRateUsed": threshold_hr, "maxHeartRateUsed": max_hr},
        **{f"zone{zone}Floor": round(max_hr * (4 + zone) / 10) for zone in range(1, 6)},
    }


def activity(activity_id: int, start: datetime, type_key: str, seconds: float, **fields: Any) -> Record:
    return {
        **{"activityId": activity_id, "activityName": None, "activityType": {"typeKey": type_key}},
        "startTimeLocal": f"{start:%Y-%m-%d %H:%M:%S}",
        "startTimeGMT": f"{start.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        **{"duration": float(seconds), "elapsedDuration": float(seconds), "manualActivity": False},
        **{"ownerId": PROFILE, "ownerFullName": "Synthetic Owner", "startLatitude": 12.3456, "startLongitude": 65.4321},
        "ownerProfileImageUrlSmall": "https://pictures.invalid/owner.png",
    } | fields
