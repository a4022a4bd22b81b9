"""What a device records of a session. Summary, bests, intervals and streams all follow from its segments."""

import bisect
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from random import Random

from wearables.simulator.intervals import records
from wearables.simulator.intervals.account import Record
from wearables.simulator.intervals.sessions import EASY, REPEAT_S, Segments, speed
from wearables.simulator.people import Workout

PAUSE_S, HILL_S = 240, 1200
HIGHEST_STEADY_PULSE = 174
CURVE_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 180, 300, 600, 720, 1200, 1800, 3600, 7200)
CURVE_METRES = {
    "Run": (400, 800, 1000, 1609.34, 3000, 5000, 10_000, 21_097.5),
    "Swim": (50, 100, 200, 400, 800, 1500),
}


def _pulse(share: float) -> int:
    return min(HIGHEST_STEADY_PULSE, round(records.LTHR * (0.45 + 0.55 * share)))


def _zone_times(values: list[tuple[int, float]], bounds: list[int]) -> list[int]:
    times = [0] * len(bounds)
    for seconds, value in values:
        times[min(bisect.bisect_left(bounds, value), len(bounds) - 1)] += seconds
    return times


def summary(workout: Workout, segments: Segments) -> Record:
    sport, seconds = workout.sport, workout.minutes * 60
    mean_share = sum(length * share for length, share in segments) / seconds
    pulses: list[tuple[int, float]] = [(length, _pulse(share)) for length, share in segments]
    fields: Record = {
        "icu_intensity": 100 * workout.intensity,
        "average_heartrate": round(sum(length * pulse for length, pulse in pulses) / seconds),
        "max_heartrate": max(pulse for _, pulse in pulses) + 5,
        "icu_hr_zone_times": _zone_times(pulses, records.HR_ZONES),
        "icu_lap_count": len(segments) if sport == "Run" else 1,
        "stream_types": ["time", "heartrate"],
    }
    if sport != "WeightTraining":
        metres = round(sum(length * speed(sport, share) for length, share in segments), 2)
        cadence = {"Run": 84.0, "Swim": 28.0}.get(sport, 88.0)
        fields |= {"distance": metres, "average_speed": metres / seconds, "average_cadence": cadence}
        fields["stream_types"] += ["velocity_smooth", "cadence", "distance", "altitude", "latlng"]
    if sport == "Ride":
        times = _zone_times([(length, 100 * share) for length, share in segments], records.POWER_ZONES)
        weighted_watts = round(records.FTP * workout.intensity)
        fields |= {
            "icu_average_watts": round(records.FTP * mean_share),
            "icu_weighted_avg_watts": weighted_watts,
            "icu_efficiency_factor": weighted_watts / fields["average_heartrate"],
            "icu_zone_times": [
                *({"id": f"Z{n}", "secs": s} for n, s in enumerate(times, 1)),
                {"id": "SS", "secs": REPEAT_S * bool(workout.repeats)},
            ],
            "stream_types": [*fields["stream_types"], "watts"],
        }
    return fields


def climb(seconds: int, hill_m: float) -> float:
    """The road goes down a hill and up it again, over and over."""
    hills, rest = divmod(seconds, HILL_S)
    return round(hill_m * (hills + max(0, 2 * rest / HILL_S - 1)), 1)


def _window_sums(parts: list[tuple[float, float]], width: float) -> list[float]:
    """Of (length, rate) parts, for each window that begins or ends where a part does: the extremes are among them."""
    edges = [0.0, *accumulate(length for length, _ in parts)]
    starts = {start for edge in edges for start in (edge, edge - width) if 0 <= start <= edges[-1] - width + 0.01}
    return [
        sum(
            rate * max(0, min(edge + length, start + width) - max(edge, start))
            for edge, (length, rate) in zip(edges, parts, strict=False)
        )
        for start in starts
    ]


@lru_cache(1024)
def bests(sport: str, segments: Segments) -> dict[str, dict[float, float]]:
    def highest_means(parts: list[tuple[float, float]]) -> dict[float, float]:
        return {s: round(max(sums) / s) for s in CURVE_SECONDS if (sums := _window_sums(parts, s))}

    found = {"hr": highest_means([(seconds, _pulse(share)) for seconds, share in segments])}
    if sport == "Ride":
        found["power"] = highest_means([(seconds, records.FTP * share) for seconds, share in segments])
    elif sport in CURVE_METRES:
        paces = [(seconds * speed(sport, share), 1 / speed(sport, share)) for seconds, share in segments]
        found["pace"] = {m: round(min(sums)) for m in CURVE_METRES[sport] if (sums := _window_sums(paces, m))}
    return found


def intervals(sport: str, segments: Segments) -> list[Record]:
    found, start, half = [], 0, sum(seconds for seconds, _ in segments) // 2
    for seconds, share in segments:
        found.append(
            {
                # A run's come from the watch's laps, and those are all typed as work.
                "type": "WORK" if share > EASY or sport == "Run" else "RECOVERY",
                "start_index": start,
                "end_index": start + seconds,
                "start_time": start + PAUSE_S * (start > half),
                "elapsed_time": seconds,
                "distance": speed(sport, share) * seconds,
                "average_speed": speed(sport, share),
                "average_watts": round(records.FTP * share) if sport == "Ride" else None,
                "average_heartrate": _pulse(share),
            }
        )
        start += seconds
    return found


def streams(
    seed: str, sport: str, segments: Segments, types: list[str], hill_m: float, drift_pct: float
) -> list[Record]:
    chance = Random(seed)
    shares = [share for seconds, share in segments for _ in range(seconds)]
    steps, half = range(len(shares)), len(shares) // 2
    speeds = [speed(sport, share) for share in shares]
    drift = drift_pct / (200 - drift_pct)
    pulses = [
        round(_pulse(share) * (1 + (drift if n > half else -drift)) + chance.uniform(-4, 4))
        for n, share in enumerate(shares)
    ]
    data: dict[str, list[object]] = {
        "time": [n + PAUSE_S * (n > half) for n in steps],
        "heartrate": [0 if 300 <= n < 330 else pulse for n, pulse in enumerate(pulses)],
        "watts": [max(0, round(records.FTP * share + chance.gauss(0, 18))) for share in shares],
        "velocity_smooth": [round(each, 2) for each in speeds],
        "cadence": [84 + chance.randrange(-3, 4) for _ in steps],
        "distance": [round(metres, 1) for metres in accumulate(speeds[:-1], initial=0.0)],
        "altitude": [round(100 + hill_m * abs(2 * (n % HILL_S) / HILL_S - 1), 1) for n in steps],
        "latlng": [place if n > 5 else None for n, place in enumerate(_loop(speeds, chance))],
    }
    return records.streams(**{name: data[name] for name in types})


def _loop(speeds: list[float], chance: Random) -> Iterator[tuple[float, float]]:
    """A winding round in the middle of the Atlantic, a place for each second."""
    lat, lng, whole, covered, phase = 10.0, -30.0, sum(speeds) or 1, 0.0, chance.uniform(0, math.tau)
    for metres in speeds:
        yield round(lat, 6), round(lng, 6)
        covered += metres
        turn = math.tau * covered / whole
        heading = turn + phase + 0.7 * math.sin(2 * turn + phase) + 0.8 * math.sin(7 * turn) + 0.5 * math.sin(17 * turn)
        lat += metres * math.cos(heading) / 111_195
        lng += metres * math.sin(heading) / 109_506
