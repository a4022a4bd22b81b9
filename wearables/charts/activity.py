"""One activity: its streams along the elapsed time, with its laps."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wearables.analysis import streams
from wearables.analysis.pace import PaceUnit, clock
from wearables.analysis.sports import cadence_factor
from wearables.basics.figures import rounded
from wearables.charts import scales
from wearables.charts.description import Chart, Colour, Layer, Mark
from wearables.providers.activities import Interval, Recording

MOST_POINTS, MOST_LAPS_MARKED = 500, 60
WIDTHS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
# A stop would otherwise stretch the scale of pace without end.
SLOWEST_SHARE_OF_MEAN = 0.4
SPEED, PACE = "velocity_smooth", "Pace"


class Shown(NamedTuple):
    title: str
    unit: str
    colour: Colour
    value: Callable[[float], float | None] = round


def activity_chart(
    recording: Recording, sport: str, pace: PaceUnit | None, laps: Sequence[Interval], lap_name: str = "Lap"
) -> Chart | None:
    """None without any stream to draw."""
    if len(times := recording.times) < 2:
        return None
    weights, length = streams.weights(times), max(times) - times[0]
    # A step finer than the samples would draw gaps between them.
    least = max(length / MOST_POINTS, sorted(weights)[int(0.95 * len(weights))])
    width = next((each for each in WIDTHS_S if each >= least), math.ceil(least))
    seconds, places = range(0, int(length) + 1, width), [int((time - times[0]) // width) for time in times]
    panels = []
    for name, shown in _streams(sport, pace, streams.summarise(recording.streams.get(SPEED, []), weights)).items():
        if samples := recording.streams.get(name):
            means = streams.means(samples, weights, places, len(seconds))
            values = [None if mean is None else shown.value(mean) for mean in means]
            layer: Layer = {"kind": "line", "label": shown.title, "colour": shown.colour, "values": values}
            is_pace = shown.title == PACE
            panels.append(
                scales.panel(
                    *(shown.title, shown.unit, [layer]),
                    written_as="duration" if is_pace else "number",
                    lower_is_higher=is_pace,
                )
            )
    if not panels:
        return None
    return {
        "title": "the activity",
        "axis": scales.time_axis("Elapsed time", list(map(clock, seconds)), seconds),
        "panels": panels,
        "marks": _laps(laps, lap_name, width, len(seconds)),
        "notes": [f"Each point is the mean of {width} s."] if width > 1 else [],
    }


def _streams(sport: str, pace: PaceUnit | None, speeds: streams.Summary | None) -> dict[str, Shown]:
    steps, slowest = cadence_factor(sport), max(speeds.mean * SLOWEST_SHARE_OF_MEAN, 0) if speeds else 0
    speed = Shown("Speed", "km/h", "blue", lambda mps: rounded(3.6 * mps, 1))
    if pace:
        speed = Shown(PACE, pace.suffix, "blue", lambda mps: round(pace.metres / mps) if mps > slowest else None)
    return {
        "watts": Shown("Power", "W", "purple"),
        SPEED: speed,
        "heartrate": Shown("Heart rate", "bpm", "orange"),
        "cadence": Shown("Cadence", "steps/min" if steps == 2 else "rpm", "green", lambda rpm: round(steps * rpm)),
        "altitude": Shown("Altitude", "m", "grey"),
    }


def _laps(laps: Sequence[Interval], name: str, width: float, count: int) -> list[Mark]:
    starts = [(number, int(lap.start_s // width)) for number, lap in enumerate(laps, 1) if lap.start_s is not None]
    starts = [(number, at) for number, at in starts if 0 <= at < count]
    if not 1 < len(starts) <= MOST_LAPS_MARKED:
        return []
    ends = [at - 1 for _, at in starts[1:]] + [count - 1]
    return [
        {"kind": "lap", "at": at, "until": max(at, end), "label": f"{name} {number}"}
        for (number, at), end in zip(starts, ends, strict=True)
    ]
