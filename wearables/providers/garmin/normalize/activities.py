"""An activity from its row and its file. The row has what the athlete changed afterwards, so it has the last word."""

import io
import math
import zipfile
import zlib
from datetime import UTC

from pydantic import ValidationError

from wearables.analysis.sports import family
from wearables.basics import lazy
from wearables.providers.garmin.shapes import Activity, Listed
from wearables.providers.records import Payload, Record
from wearables.recordings import shapes as recordings
from wearables.recordings.normalize.sports import known_sport, sport_named
from wearables.recordings.shapes import WORTH_OF_A_LISTING, WORTH_WITHOUT_STREAMS

MOST_BYTES = 64 * 2**20
MOST_OFFSET_S = 14 * 3600
# A row and its file differ by rounding. More than this is an edit.
SHARE_ALIKE, SECONDS_ALIKE = 0.02, 60
_TYPES = {
    "Run": ("treadmill_running", "indoor_running", "ultra_run", "obstacle_run"),
    "Ride": ("cyclocross", "track_cycling", "recumbent_cycling", "bmx"),
    "MountainBikeRide": ("downhill_biking", "enduro_mtb"),
    "EBikeRide": ("e_bike_fitness",),
    "EMountainBikeRide": ("e_bike_mountain", "e_enduro_mtb"),
    "Handcycle": ("hand_cycling", "indoor_hand_cycling"),
    "Walk": ("casual_walking", "speed_walking"),
    "Workout": ("indoor_cardio",),
    "StairStepper": ("stair_climbing",),
    "AlpineSki": ("resort_skiing", "resort_skiing_snowboarding"),
    "NordicSki": ("skate_skiing",),
    "BackcountrySki": ("backcountry_skiing",),
    "Other": ("multi_sport", "uncategorized"),
}
SPORTS = {key: sport for sport, keys in _TYPES.items() for key in keys}
INDOORS = ("indoor", "treadmill", "virtual", "lap_swimming")


def id_of(listed: Listed) -> str:
    return f"g{listed.activity_id}"


def payloads(listed: Listed, recorded: list[Payload], unusable: str = "") -> list[Payload]:
    """One for each sport of the file, or else one of the row alone."""
    row = listed.model_dump(mode="json", by_alias=True, exclude_none=True)
    common = {"id": id_of(listed), "day": str(listed.start_time_local.date()), "listed": row}
    found = [common | {"id": each["id"], "recorded": each, "parts": len(recorded)} for each in recorded]
    return found or [common | ({"unusable": unusable} if unusable else {})]


def in_download(content: bytes, remote_id: str) -> list[Record] | str:
    """Or why there are none."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(archive.infolist()[0]) as member:
            data = member.read(MOST_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, IndexError, RuntimeError, ValueError):
        return "its ZIP is damaged"
    if len(data) > MOST_BYTES or (not recordings.is_fit(data) and b"<!ENTITY" in data.replace(b"\0", b"")):
        return "no device writes such a file"
    with lazy.importing:
        from wearables.recordings.normalize.activities import records_in
    found = records_in(data, remote_id)
    try:
        for record in [] if isinstance(found, str) else found:
            recordings.Activity.model_validate(record.payload)
    except ValidationError:
        return "its figures cannot be true"
    return found


def _type_key(listed: Listed) -> str:
    key = listed.activity_type.type_key if listed.activity_type else None
    return (key or "").removesuffix("_v2").removesuffix("_ws")


def _clock(listed: Listed) -> Payload:
    local = int(listed.start_time_local.replace(tzinfo=UTC).timestamp())
    start = int(listed.start.replace(tzinfo=UTC).timestamp()) if listed.start else None
    if start is None or abs(local - start) > MOST_OFFSET_S:
        return {"start": max(local, recordings.EARLIEST), "offset_s": None, "is_local_time": True}
    return {"start": max(start, recordings.EARLIEST), "offset_s": local - start, "is_local_time": False}


def _speed(listed: Listed) -> float | None:
    speed = listed.distance / listed.duration if listed.distance and listed.duration else 0
    return speed if 0.01 < speed < 1000 else None


def _of_row(listed: Listed) -> Payload:
    key, watts = _type_key(listed), listed.norm_power or listed.avg_power
    return {
        **_clock(listed),
        **{"sport": SPORTS.get(key) or sport_named(key), "is_indoor": any(word in key for word in INDOORS)},
        **{"timer_s": listed.duration, "elapsed_s": max(listed.elapsed_duration or 0, listed.duration or 0) or None},
        **{"distance_m": listed.distance, "climb_m": listed.elevation_gain, "kcal": listed.calories},
        **{"avg_hr": listed.avg_hr, "max_hr": listed.max_hr, "avg_watts": listed.avg_power},
        "measures": {
            "worth": min(max((listed.duration or 0) * WORTH_WITHOUT_STREAMS * WORTH_OF_A_LISTING, 0.01), 1e6),
            "normalized_watts": watts if watts and 1 < watts < 10_000 else None,
            "level_mps": _speed(listed),
            "is_entered": bool(listed.manual_activity),
        },
    }


def is_trimmed(activity: Activity) -> bool:
    """Its length was changed at Garmin, so the file's figures are of more or less than the athlete did."""
    own, given = activity.recorded, activity.listed.duration
    if not (own and given) or activity.parts > 1:
        return False
    lengths = filter(None, (own.timer_s, own.elapsed_s))
    return not any(math.isclose(each, given, rel_tol=SHARE_ALIKE, abs_tol=SECONDS_ALIKE) for each in lengths)


def has_another_distance(activity: Activity) -> bool:
    own, given = activity.recorded, activity.listed.distance
    return bool(
        own and given and activity.parts == 1 and not math.isclose(own.distance_m or 0, given, rel_tol=SHARE_ALIKE)
    )


def _amended(activity: Activity, own: Payload) -> Payload:
    listed, key = activity.listed, _type_key(activity.listed)
    named = SPORTS.get(key) or known_sport(key)
    sport = named if named and named != "Other" else own["sport"]
    amended = own | _clock(listed) | {"sport": sport, "climb_m": listed.elevation_gain or own["climb_m"]}
    if family(sport) != family(own["sport"]) or has_another_distance(activity):
        # The recorded speeds are of another sport, or of a treadmill that was calibrated afterwards.
        bests = {kind: each for kind, each in own["measures"]["bests"].items() if kind != "pace"}
        amended |= {"distance_m": listed.distance or own["distance_m"], "grade_adjusted_mps": None}
        amended["histograms"] = own["histograms"] | {"pace": []}
        amended["measures"] = own["measures"] | {"bests": bests, "level_mps": _speed(listed)}
    return amended


def as_recording(activity: Activity) -> Payload:
    """In the form that every source of recordings shares."""
    listed, own = activity.listed, activity.recorded.model_dump() if activity.recorded else None
    if own is None:
        figures = _of_row(listed)
    elif is_trimmed(activity):
        figures = _of_row(listed) | {"device": own["device"], "rpe": own["rpe"], "feel": own["feel"]}
    elif activity.parts == 1:
        figures = _amended(activity, own)
    else:
        figures = own if own["is_local_time"] or not listed.start else own | {"offset_s": _clock(listed)["offset_s"]}
    words = {"name": listed.activity_name or "", "description": listed.description or ""}
    return figures | words | {"id": activity.id, "day": activity.day}


def notes(activity: Activity) -> list[str]:
    if activity.listed.manual_activity and not activity.recorded:
        return ["It was entered by hand at Garmin, so it has no streams or laps."]
    if not activity.recorded:
        why = f"could not be read ({activity.unusable})" if activity.unusable else "could not be downloaded so far"
        return [f"Its file {why}, so it has only Garmin's totals: no streams, laps or best efforts."]
    if is_trimmed(activity):
        return [
            "Garmin has another length than its file, as after a trim. Totals are Garmin's; streams are the file's."
        ]
    if has_another_distance(activity):
        return [
            "Garmin has another distance than its file, as after an edit. Totals are Garmin's; streams are the file's."
        ]
    return []
