"""A stay in bed as the states that it went through, each with its seconds."""

from collections.abc import Sequence

from wearables.providers.apple_health.normalize.kinds import STATES
from wearables.providers.apple_health.shapes import State

STAGES: tuple[State, ...] = ("light", "rem", "deep")
ASLEEP: tuple[State, ...] = ("asleep", *STAGES)
Course = Sequence[tuple[State, int]]


def seconds_in(course: Course, *states: State) -> int:
    return sum(seconds for state, seconds in course if state in states)


def asleep_between(start: int, course: Course) -> tuple[int, int] | None:
    """From falling asleep to the last waking."""
    places = [at for at, (state, _) in enumerate(course) if state in ASLEEP]
    if not places:
        return None
    return start + seconds_in(course[: places[0]], *STATES), start + seconds_in(course[: places[-1] + 1], *STATES)
