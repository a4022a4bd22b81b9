"""Mends a session whose points contradict it: several outings in one, or a lap that cannot be true."""

import time
from dataclasses import replace

import numpy as np

from wearables.recordings import shapes
from wearables.recordings.normalize.recorded import Session, Totals
from wearables.recordings.normalize.track import LONGEST_BREAK_S, runs_of

FUTURE_S = 86_400
# With less, it is a stray reading of the clock.
FEWEST_POINTS, SHORTEST_S = 5, 60
MOST_KCAL_AN_HOUR = 2500
LEAST_OF_THE_POINTS_TIME = 0.1


def date_is_possible(moment: float) -> bool:
    return shapes.EARLIEST + 10 * 366 * 86_400 < moment < time.time() + FUTURE_S


def outings(session: Session) -> list[Session]:
    """The totals of one that is split are those of none of its parts."""
    runs = runs_of(np.unique([point["time"] for point in session.points]))
    spans = [(run[0], run[-1]) for run in runs if len(run) >= FEWEST_POINTS and run[-1] - run[0] >= SHORTEST_S]
    if len(spans := [span for span in spans if date_is_possible(span[0])]) < 2:
        return [session]
    return [
        replace(
            session,
            totals=Totals(),
            points=[point for point in session.points if first <= point["time"] <= last],
            laps=[lap for lap in session.laps if lap.start and first - SHORTEST_S <= lap.start <= last],
        )
        for first, last in spans
    ]


def believable(given: Totals, of_points: Totals, kind: str) -> Totals:
    if kind == "tcx" and given.start and of_points.start and date_is_possible(of_points.start):
        given = replace(given, start=None) if abs(given.start - of_points.start) > LONGEST_BREAK_S else given
    if kind == "tcx" and (given.timer_s or 0) < LEAST_OF_THE_POINTS_TIME * (of_points.timer_s or 0):
        given = replace(given, timer_s=None)
    hours = (given.timer_s or of_points.timer_s or 0) / 3600
    return replace(given, kcal=None) if (given.kcal or 0) > MOST_KCAL_AN_HOUR * (1 + hours) else given
