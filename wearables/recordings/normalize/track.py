"""A session's points as columns, with the time that each stands for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wearables.analysis import possible, streams
from wearables.recordings.normalize.recorded import Point

Column = NDArray[np.float64]
EARTH_M = 6_371_000
# The range that can be true, and the decimals that are kept.
STREAMS = {
    **{"watts": (0, possible.MOST_WATTS, 0), "heartrate": (25, 250, 0), "cadence": (0, 254, 0)},
    **{"velocity_smooth": (0, 100, 2), "distance": (0, 5e6, 1), "altitude": (-500, 9000, 1), "temp": (-60, 70, 0)},
    **{"lat": (-90, 90, 6), "lng": (-180, 180, 6)},
}
LONGEST_BREAK_S = 48 * 3600
LONGEST_STOP_S = 1800
SPEED_OVER_S, FASTEST_MPS = 5, 50


@dataclass(frozen=True)
class Track:
    times: Column
    """Whole seconds since 1970, rising."""
    seconds: Column
    """For which each point stands. A pause adds none."""
    columns: dict[str, Column]
    """NaN where a point lacks it. A column with nothing but zeros is no sensor, and is left out."""

    @classmethod
    def of(cls, points: list[Point], pauses: list[tuple[float, float]]) -> "Track":
        all_times = np.floor(np.array([point["time"] for point in points], float))
        times = _main_run(np.unique(all_times))
        kept = np.isin(all_times, times)
        places, columns = np.searchsorted(times, all_times[kept]), {}
        given = set().union(*points)
        for name, (low, high, _) in (each for each in STREAMS.items() if each[0] in given):
            values = np.array([point.get(name, np.nan) for point in points], float)[kept]
            is_sound = (values >= low) & (values <= high)
            if values[is_sound].any():
                columns[name] = np.full(len(times), np.nan)
                columns[name][places[is_sound]] = values[is_sound]
        _drop_dead_power(times, columns)
        _complete(times, columns, pauses)
        return cls(times, _seconds(times, pauses), columns)

    def between(self, start: float, end: float) -> "Track":
        part = slice(*np.searchsorted(self.times, [start, end]))
        return Track(self.times[part], self.seconds[part], {name: each[part] for name, each in self.columns.items()})

    def known(self, name: str) -> tuple[Column, Column]:
        """The values of a stream, and their seconds."""
        values = self.columns.get(name, np.full(len(self.times), np.nan))
        is_known = ~np.isnan(values) & (self.seconds > 0)
        return values[is_known], self.seconds[is_known]

    def is_thin(self, name: str) -> bool:
        return name in self.columns and bool(2 * self.known(name)[1].sum() < self.seconds.sum())

    def mean(self, name: str, *, above: float = -np.inf) -> float | None:
        values, seconds = self.known(name)
        counts = values > above
        return float(np.average(values[counts], weights=seconds[counts])) if counts.any() else None

    def highest(self, name: str) -> float | None:
        values, _ = self.known(name)
        return float(values.max()) if len(values) else None

    def each_second(self, name: str) -> Column:
        """Without pauses and dropouts."""
        values, seconds = self.known(name)
        return np.repeat(values, seconds.astype(int))

    def progress(self) -> tuple[Column, Column]:
        """Times, and the metres covered by each."""
        metres = self.columns.get("distance", np.full(len(self.times), np.nan))
        is_known = ~np.isnan(metres)
        return self.times[is_known], np.maximum.accumulate(metres[is_known])

    def as_lists(self, start: float) -> dict[str, list[Any]]:
        lists: dict[str, list[Any]] = {"time": (self.times - min(start, *self.times[:1], np.inf)).astype(int).tolist()}
        for name, values in self.columns.items():
            decimals, is_known = STREAMS[name][2], ~np.isnan(values)
            shown = np.round(np.nan_to_num(values), decimals)
            lists[name] = np.where(is_known, (shown if decimals else shown.astype(int)).astype(object), None).tolist()  # type: ignore[call-overload]
        return lists


def runs_of(times: Column) -> list[Column]:
    return np.split(times, np.flatnonzero(np.diff(times) > LONGEST_BREAK_S) + 1)


def usual_step(times: Column) -> float:
    return float(np.median(np.diff(times))) if len(times) > 2 else 0


def _main_run(times: Column) -> Column:
    """A point's time can jump by decades."""
    run = max(runs_of(times), key=len)
    return run[run <= run[0] + 10 * possible.LONGEST_ACTIVITY_H * 3600] if len(run) else run


def _seconds(times: Column, pauses: list[tuple[float, float]]) -> Column:
    if not len(times):
        return times
    seconds: Column = np.minimum(np.round(streams.weights(times.tolist())), 2 * LONGEST_STOP_S)
    for stop, resume in pauses:
        first, last = np.searchsorted(times, stop, "right"), np.searchsorted(times, resume)
        seconds[first:last] = 0
        if first and last >= first:
            seconds[first - 1] = min(seconds[first - 1], max(1, round(stop - times[first - 1])))
    return seconds


def _drop_dead_power(times: Column, columns: dict[str, Column]) -> None:
    """A meter whose battery has died goes on as zeros, for longer than any descent."""
    if "watts" in columns:
        edges = np.concatenate([[-1], np.flatnonzero(columns["watts"] > 0), [len(times)]])
        seconds = np.concatenate([[0], np.cumsum(np.minimum(np.diff(times, append=times[-1]), streams.PAUSE_S))])
        lengths = seconds[edges[1:]] - seconds[edges[:-1] + 1]
        for place in np.flatnonzero(lengths > max(LONGEST_STOP_S, seconds[-1] / 3)):
            columns["watts"][edges[place] + 1 : edges[place + 1]] = np.nan


def _steps_m(lat: Column, lng: Column, apart: int = 1) -> Column:
    (lat0, lat1), turn = np.radians([lat[:-apart], lat[apart:]]), np.radians(lng[apart:] - lng[:-apart])
    chords = np.sin((lat1 - lat0) / 2) ** 2 + np.cos(lat0) * np.cos(lat1) * np.sin(turn / 2) ** 2
    steps: Column = 2 * EARTH_M * np.arcsin(np.sqrt(np.clip(chords, 0, 1)))
    return steps


def _fixes(times: Column, lat: Column, lng: Column) -> NDArray[np.intp]:
    """The places of the positions, but for any that leaps away and straight back."""
    places = np.flatnonzero(~np.isnan(lat + lng) & ((lat != 0) | (lng != 0)))
    if len(places) < 3:
        return places
    steps, past = _steps_m(lat[places], lng[places]), _steps_m(lat[places], lng[places], 2)
    is_leap = steps > FASTEST_MPS * np.diff(times[places])
    return np.delete(places, np.flatnonzero(is_leap[:-1] & is_leap[1:] & (2 * past < steps[1:])) + 1)


def is_pause(times: Column, pauses: list[tuple[float, float]]) -> NDArray[np.bool_]:
    """For each step between `times`."""
    resumed = np.searchsorted(times, np.floor([resume for _, resume in pauses]))
    # A satellite tracker's ordinary step is that long.
    is_stop = np.diff(times) >= max(LONGEST_STOP_S, 3 * min(usual_step(times), 2 * LONGEST_STOP_S))
    found: NDArray[np.bool_] = np.isin(np.arange(1, len(times)), resumed) | is_stop
    return found


def _complete(times: Column, columns: dict[str, Column], pauses: list[tuple[float, float]]) -> None:
    """Distance from positions, and speed from distance, where the file has neither."""
    if "lat" in columns and "lng" in columns:
        fixes = _fixes(times, columns["lat"], columns["lng"])
        for name in ("lat", "lng"):
            columns[name][np.setdiff1d(np.arange(len(times)), fixes)] = np.nan
        if "distance" not in columns and len(fixes) > 1:
            steps = _steps_m(columns["lat"][fixes], columns["lng"][fixes]) * ~is_pause(times[fixes], pauses)
            columns["distance"] = np.full(len(times), np.nan)
            columns["distance"][fixes] = np.cumsum([0, *steps])
    if "distance" in columns and "velocity_smooth" not in columns:
        at, metres = times[(is_known := ~np.isnan(columns["distance"]))], columns["distance"][is_known]
        earlier, later = np.maximum(times - SPEED_OVER_S, at[0]), np.minimum(times + SPEED_OVER_S, at[-1])
        gained = np.interp(later, at, metres) - np.interp(earlier, at, metres)
        columns["velocity_smooth"] = np.clip(gained / np.maximum(later - earlier, 1), 0, STREAMS["velocity_smooth"][1])
