"""A FIT file as its sessions, whatever order and habits its maker has."""

import math
import statistics
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate, pairwise
from operator import itemgetter

import numpy as np

from wearables.analysis import loads
from wearables.analysis.sports import family
from wearables.analysis.zones import OF_A_DEVICE, Method, sound_floors
from wearables.basics.text import clean
from wearables.recordings.normalize.fit_messages import Message, Messages, messages_in, numbers
from wearables.recordings.normalize.recorded import Point, Recorded, Session, Totals, Unusable
from wearables.recordings.normalize.sports import sport_named

FIT_EPOCH = 631_065_600
SINCE_POWER_ON_BELOW = 0x10000000
MOST_OFFSET_S, OFFSET_STEP_S = 14 * 3600, 900
SLACK_S = 60
INDOORS = {"indoor_cycling", "spin", "treadmill", "indoor_running", "indoor_rowing", "virtual_activity", "lap_swimming"}
METHODS: dict[str, Method] = {"percent_max_hr": "max", "percent_hrr": "reserve", "percent_lthr": "threshold"}


def read(content: bytes) -> Recorded:
    found = messages_in(content)
    if not (found.points or found.by_name["session"]):
        raise Unusable("it breaks off before any activity" if found.is_cut else "it holds no activity")
    found.points.sort(key=itemgetter("time"))
    _add_strap(found)
    sessions = _sessions(found)
    recorded = Recorded("fit", sessions, _device(found.first("file_id")), pauses=_pauses(found), beats=found.beats)
    recorded.is_cut, recorded.is_damaged = found.is_cut, found.is_damaged
    _set_clock(recorded, found.first("activity"))
    return recorded


def _number(message: Message, *names: str) -> float | None:
    """Zero stands for no sensor."""
    values = (message.get(name) for name in names)
    return next((each for each in values if isinstance(each, (int, float)) and 0 < each < math.inf), None)


def _word(message: Message, name: str) -> str:
    return value if isinstance(value := message.get(name), str) else ""


def _totals(message: Message) -> Totals:
    names = "start_time total_elapsed_time total_timer_time total_distance total_ascent total_calories avg_heart_rate "
    names += "max_heart_rate avg_power max_power normalized_power"
    cadence = _number(message, "avg_running_cadence", "avg_cadence")
    return replace(Totals(*(_number(message, name) for name in names.split())), cadence_rpm=cadence)


def _sessions(found: Messages) -> list[Session]:
    times = [point["time"] for point in found.points]
    unique = {_number(each, "start_time"): each for each in found.by_name["session"]}
    sessions, taken = [_session(found, unique[start]) for start in sorted(unique, key=lambda at: at or 0)], 0
    for session, following in zip(sessions, [*sessions[1:], None], strict=False):
        totals = session.totals
        totals.start = totals.start or (times[0] if times else None)
        length = max(totals.elapsed_s or 0, totals.timer_s or 0)
        # Some makers give the timer's time as the elapsed time, so only what lies far beyond is cut off.
        end = (totals.start or 0) + (
            length + SLACK_S if found.is_cut and len(sessions) < len(found.by_name["sport"]) else math.inf
        )
        end = min(end, following.totals.start or end) if following else end
        first = bisect_left(times, (totals.start or 0) - SLACK_S, taken)
        taken = max(first, bisect_left(times, end))
        session.points = found.points[first:taken]
    if (rest := found.points[taken:]) and (not sessions or rest[-1]["time"] - rest[0]["time"] > SLACK_S):
        sports = found.by_name["sport"]
        sessions.append(
            replace(_session(found, sports[-1] if sports else found.first("lap")), totals=Totals(), points=rest)
        )
    for session in sessions:
        session.laps = _laps(found, session, is_alone=len(sessions) == 1)
        _measure_pool(found, session)
    return sessions


def _session(found: Messages, message: Message) -> Session:
    kind, zones = _word(message, "sub_sport"), found.first("zones_target")
    sport = sport_named(_word(message, "sport"), kind)
    # A multisport file has one FTP, for the bike.
    shared_ftp = _number(zones, "functional_threshold_power") if family(sport) == "ride" else None
    profile = found.first("user_profile")
    settings = loads.plausible(
        {
            "ftp": _number(message, "threshold_power") or shared_ftp,
            "threshold_hr": _number(zones, "threshold_heart_rate"),
            "max_hr": _number(zones, "max_heart_rate") or _number(profile, "default_max_heart_rate"),
            "resting_hr": _number(profile, "resting_heart_rate"),
        }
    )
    session = Session(sport, _totals(message), is_indoor=kind in INDOORS, settings=settings)
    for zoned in found.by_name["time_in_zone"]:
        if zoned.get("reference_index", 0) == message.get("message_index", 0):
            _add_zones(session, zoned)
    if (rpe := _number(message, "workout_rpe")) and rpe <= 100:
        session.rpe = rpe / 10
    if message.get("workout_feel") in (0, 25, 50, 75, 100):
        session.feel = 5 - int(message["workout_feel"]) // 25
    return session


def _add_zones(session: Session, message: Message) -> None:
    """Five zones have six upper bounds, since the first is that of the time below zone 1."""
    bounds, seconds = (numbers(message.get(name)) for name in ("hr_zone_high_boundary", "time_in_hr_zone"))
    if len(bounds) != OF_A_DEVICE + 1 or not (floors := sound_floors(bounds)):
        return
    session.hr_floors, session.hr_method = floors, METHODS.get(_word(message, "hr_calc_type"))
    if len(seconds) > OF_A_DEVICE:
        # The last is the time above the maximum.
        session.hr_zones_s = (*seconds[:OF_A_DEVICE], sum(seconds[OF_A_DEVICE:]))


def _laps(found: Messages, session: Session, *, is_alone: bool) -> list[Totals]:
    laps, start = list(map(_totals, found.by_name["lap"])), session.totals.start
    start = start or (session.points[0]["time"] if session.points else 0)
    if not is_alone:
        end = start + (session.totals.elapsed_s or math.inf)
        return [lap for lap in laps if start - 1 <= (lap.start or 0) < end - 1]
    starts = [lap.start or 0 for lap in laps]
    # Sigma's laps have wrong starts.
    if laps and (abs(starts[0] - start) > SLACK_S or any(later <= earlier for earlier, later in pairwise(starts))):
        for lap, at in zip(laps, accumulate((lap.elapsed_s or 0 for lap in laps), initial=start), strict=False):
            lap.start = at
    return laps


def _measure_pool(found: Messages, session: Session) -> None:
    """A pool's records gain their distance only at the wall, but its lengths say when each was swum."""
    if family(session.sport) != "swim" or not (session.points and session.totals.distance_m):
        return
    swum = [_totals(each) for each in found.by_name["length"] if each.get("length_type") == "active"]
    ends = [(each.start, each.start + each.timer_s) for each in swum if each.start and each.timer_s]
    if not ends or found.is_cut:
        return
    pool_m = session.totals.distance_m / len(ends)
    at = np.maximum.accumulate([time for pair in ends for time in pair])
    times = np.array([point["time"] for point in session.points])
    walls = [pool_m * ((n + 1) // 2) for n in range(len(at))]
    before, now = np.interp(times - 1, at, walls), np.interp(times, at, walls)
    for point, metres, speed in zip(session.points, now.tolist(), (now - before).tolist(), strict=True):
        point |= {"distance": metres, "velocity_smooth": speed}


def _add_strap(found: Messages) -> None:
    """Its beats fill the points that have no heart rate."""
    found.strap.sort()
    times = [time for time, _ in found.strap]
    lacking: list[Point] = [point for point in found.points if not point.get("heartrate")] if times else []
    for point in lacking:
        near = found.strap[bisect_left(times, point["time"] - 2) : bisect_right(times, point["time"] + 1)]
        if near:
            point["heartrate"] = round(statistics.fmean(bpm for _, bpm in near))


def _pauses(found: Messages) -> list[tuple[float, float]]:
    """Makers stop with different words, and some stop twice."""
    pauses, stopped_at = [], None
    for event in (each for each in found.by_name["event"] if each.get("event") == "timer"):
        at, kind = _number(event, "timestamp"), _word(event, "event_type")
        if at and kind.startswith("stop"):
            stopped_at = stopped_at or at
        elif at and kind == "start" and stopped_at:
            pauses += [(stopped_at, at)] if at > stopped_at else []
            stopped_at = None
    return pauses


def _device(file_id: Message) -> str:
    maker = _word(file_id, "manufacturer").replace("_", " ").title()
    product = _word(file_id, "product_name") or _word(file_id, "garmin_product").replace("_", " ").title()
    return clean(product if maker.lower() in product.lower() else f"{maker} {product}", 60)


def _set_clock(recorded: Recorded, activity: Message) -> None:
    utc, local = _number(activity, "timestamp"), _number(activity, "local_timestamp")
    first = recorded.sessions[0]
    start = first.totals.start or (first.points[len(first.points) // 2]["time"] if first.points else 0)
    shift: float = FIT_EPOCH
    if start < SINCE_POWER_ON_BELOW:
        if not (utc and local and utc < SINCE_POWER_ON_BELOW < local):
            raise Unusable("its times count from when the device was switched on, so it has no date")
        shift, recorded.is_local_time = shift + local - utc, True
    elif utc and local and abs(local - utc) <= MOST_OFFSET_S + SLACK_S:
        ends = (start, start + sum(each.totals.elapsed_s or 0 for each in recorded.sessions))
        # The QZ app writes each in the other's place.
        is_swapped = min(abs(local - at) for at in ends) < SLACK_S < min(abs(utc - at) for at in ends)
        recorded.offset_s = round((utc - local if is_swapped else local - utc) / OFFSET_STEP_S) * OFFSET_STEP_S
    for session in recorded.sessions:
        for point in session.points:
            point["time"] += shift
        for totals in (session.totals, *session.laps):
            totals.start = totals.start and totals.start + shift
    recorded.pauses = [(stop + shift, resume + shift) for stop, resume in recorded.pauses]
    recorded.beats = [(at + shift, intervals) for at, intervals in recorded.beats]
