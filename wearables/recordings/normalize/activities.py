"""One file as records: a payload for each sport in it, with its streams and laps."""

import zlib
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import orjson

from wearables.analysis.loads import MOST_BREAKS, Measures
from wearables.analysis.sports import family
from wearables.analysis.zones import Kind
from wearables.providers.records import Payload, Record
from wearables.recordings import shapes
from wearables.recordings.normalize import figures, fit, repairs, tracks
from wearables.recordings.normalize.recorded import Recorded, Session, Totals, Unusable
from wearables.recordings.normalize.track import Track, is_pause
from wearables.recordings.shapes import WORTH_OF_A_LISTING, WORTH_WITHOUT_STREAMS

# GPX has no timer and no laps, and its distance is only that between positions.
WORTH = {"fit": 1.1, "tcx": 1.0, "gpx": 0.6}
WORTH_OF_A_STREAM = {"watts": 0.8, "heartrate": 0.1, "distance": 0.1}
WORTH_IF_FAULTY = 0.8
SHORTEST_BREAK_S = 600
KINDS: dict[Kind, str] = {"power": "watts", "hr": "heartrate"}
MOST_OF_A_LAP = 1e7


def records_in(content: bytes, file_id: str, *, is_damaged: bool = False) -> list[Record] | str:
    """Or why there are none. `is_damaged` is the verdict of the checksum around the file."""
    try:
        recorded = (fit if shapes.is_fit(content) else tracks).read(content)
    except Unusable as reason:
        return str(reason)
    recorded.is_damaged |= is_damaged
    found, left_out = list[Record](), ""
    for session in (part for whole in recorded.sessions for part in repairs.outings(whole)):
        try:
            with np.errstate(all="ignore"):
                record = record_of(recorded, session, shapes.part_id(file_id, len(found)))
            found += [record] if record else []
        except Unusable as reason:
            left_out = str(reason)
    if found and left_out:
        found[0].payload["lacks_a_part"] = True
    return found or left_out or "it holds no activity with a length"


def record_of(recorded: Recorded, session: Session, remote_id: str) -> Record | None:
    """None for what has no length. A source that lists workouts without files describes each as a session."""
    track = Track.of(session.points, recorded.pauses)
    totals = _completed(session.totals, track, recorded)
    if not (totals.start and totals.timer_s):
        return None
    if not repairs.date_is_possible(totals.start):
        raise Unusable("its date cannot be true, as when a device's clock was not set")
    fault = _fault(recorded, session)
    is_run = family(session.sport) == "run"
    speed = totals.distance_m and totals.distance_m / totals.timer_s
    adjusted = speed * hills if speed and is_run and (hills := figures.hilliness(track)) else None
    speeds = figures.histogram(track, "velocity_smooth", 100) if family(session.sport) in ("run", "swim") else []
    output = "velocity_smooth" if is_run else "watts"
    payload: Payload = {
        **{"id": remote_id, "reader": shapes.READER, "file": recorded.kind, "device": recorded.device},
        **{"day": str(shapes.day_of(totals.start, recorded.offset_s)), "start": int(totals.start)},
        **{"offset_s": recorded.offset_s, "is_local_time": recorded.is_local_time or None},
        **{"sport": session.sport, "name": session.name, "is_indoor": session.is_indoor or None},
        **{"rpe": session.rpe, "feel": session.feel, "temperature_c": track.mean("temp")},
        **{key: value for key, value in asdict(totals).items() if key not in ("start", "normalized_watts")},
        **{"grade_adjusted_mps": adjusted, "decoupling_pct": figures.decoupling_pct(track, output)},
        **{"hr_floors": list(session.hr_floors), "hr_method": session.hr_method},
        "hr_zones_s": _zone_times(session, totals),
        "histograms": {"power": [] if track.is_thin("watts") else figures.histogram(track, "watts"), "pace": speeds},
        "measures": asdict(replace(_measures(recorded, session, track, totals, fault), level_mps=adjusted or speed)),
    }
    detail = {"streams": _streams(recorded, track, totals.start), "laps": _laps(session, track, totals.start)}
    details = {f"recording {remote_id}": zlib.compress(orjson.dumps(detail))}
    return Record(remote_id, shapes.day_of(totals.start, recorded.offset_s), _tidied(payload), details=details)


def _zone_times(session: Session, totals: Totals) -> list[float]:
    """None where they are of more than this outing, as when a file was split."""
    is_own = 0 < sum(session.hr_zones_s) <= (totals.elapsed_s or 0) + fit.SLACK_S
    return [round(each) for each in session.hr_zones_s] if is_own else []


def _tidied(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: kept
            for key, item in value.items()
            if (kept := _tidied(item)) not in (None, "", [], {}) and kept is not False
        }
    return round(value, 3) if isinstance(value, float) else value


def _fault(recorded: Recorded, session: Session) -> Any:
    if recorded.is_damaged:
        return "damaged"
    has_totals = recorded.kind == "fit" and session.totals.timer_s
    return ("partial" if has_totals else "cut") if recorded.is_cut else ""


def _completed(given: Totals, track: Track, recorded: Recorded) -> Totals:
    """The device's own figures come first, since they are what the athlete saw."""
    given = repairs.believable(given, own := _of_track(track), recorded.kind)
    if recorded.kind == "gpx" and len(track.times):
        own.timer_s = float(np.diff(track.times)[~is_pause(track.times, recorded.pauses)].sum())
    if recorded.is_cut and given.timer_s and recorded.kind == "fit":
        # The part that is there would pass for the whole.
        own.climb_m = own.distance_m = None
    if track.is_thin("watts"):
        given = replace(given, avg_watts=None, normalized_watts=None)
    totals = Totals(**{key: getattr(own, key) if value is None else value for key, value in asdict(given).items()})
    totals.elapsed_s = max(totals.elapsed_s or 0, totals.timer_s or 0)
    return totals


def _of_track(track: Track) -> Totals:
    if not len(track.times):
        return Totals()
    _, metres = track.progress()
    is_covered = not track.is_thin("watts")
    return Totals(
        start=float(track.times[0]),
        elapsed_s=float(track.times[-1] - track.times[0]),
        timer_s=float(track.seconds[:-1].sum()),
        # One leg of a triathlon does not count from zero.
        distance_m=float(metres[-1] - metres[0] * (metres[0] > 100)) or None if len(metres) else None,
        climb_m=figures.climb_m(track),
        avg_hr=None if track.is_thin("heartrate") else track.mean("heartrate"),
        max_hr=track.highest("heartrate"),
        avg_watts=track.mean("watts") if is_covered else None,
        max_watts=track.highest("watts"),
        normalized_watts=figures.normalized_watts(track) or None if is_covered else None,
        cadence_rpm=track.mean("cadence", above=0),
    )


def _measures(recorded: Recorded, session: Session, track: Track, totals: Totals, fault: Any) -> Measures:
    timer_s, thin = totals.timer_s or 0, [kind for kind, name in KINDS.items() if track.is_thin(name)]
    pulses = [] if "hr" in thin else figures.histogram(track, "heartrate")
    since, steps = track.times - (totals.start or 0), np.diff(track.times)
    longest = sorted(at for at in np.argsort(-steps)[:MOST_BREAKS] if steps[at] > SHORTEST_BREAK_S and since[at] >= 1)
    seconds = max(min(float(track.seconds.sum()), timer_s), WORTH_WITHOUT_STREAMS * timer_s, 1)
    richness = 1 + sum(
        worth for name, worth in WORTH_OF_A_STREAM.items() if name in track.columns and not track.is_thin(name)
    )
    return Measures(
        worth=seconds * richness * WORTH.get(recorded.kind, WORTH_OF_A_LISTING) * (WORTH_IF_FAULTY if fault else 1),
        normalized_watts=totals.normalized_watts,
        pulses=pulses,
        bests={
            "power": figures.best_means(track, "watts"),
            "hr": figures.best_means(track, "heartrate"),
            "pace": figures.best_times(track, session.sport),
        },
        settings=session.settings,
        fault=fault,
        thin=thin,
        breaks=[(int(since[at]), int(since[at + 1])) for at in longest],
    )


def _streams(recorded: Recorded, track: Track, start: float) -> dict[str, list[Any]]:
    lists = track.as_lists(start)
    beats = [
        (at, intervals)
        for at, intervals in recorded.beats
        if len(track.times) and track.times[0] <= at <= track.times[-1]
    ]
    if beats:
        lists["hrv"] = [[] for _ in track.times]
        for place, (_, intervals) in zip(np.searchsorted(track.times, [at for at, _ in beats]), beats, strict=True):
            lists["hrv"][place] += intervals
    return lists


def _laps(session: Session, track: Track, start: float) -> list[Payload]:
    laps, ends = [], [*(lap.start or np.inf for lap in session.laps[1:]), np.inf]
    for lap, end in zip(session.laps, ends, strict=False):
        part = track.between(lap.start or np.inf, end)
        own = {"avg_hr": part.mean("heartrate"), "max_hr": part.highest("heartrate"), "avg_watts": part.mean("watts")}
        own |= {"max_watts": part.highest("watts"), "cadence_rpm": part.mean("cadence", above=0)}
        given = {key: getattr(lap, key) or own.get(key) for key in (*own, "timer_s", "distance_m")}
        given["start_s"] = lap.start and max(lap.start - start, 0)
        laps.append(_tidied({key: value for key, value in given.items() if abs(value or 0) < MOST_OF_A_LAP}))
    return laps
