"""What a synthetic athlete would note by hand."""

from collections.abc import Iterator
from datetime import date

from wearables.simulator.life import Life

LONG_SESSION_MIN = 100


def entries(life: Life) -> Iterator[tuple[date, str, str]]:
    """Each day, tag and comment. Alcohol has an effect to find, and a massage has none of its own."""
    for day in life.days:
        if day.drank:
            yield day.day, "alcohol", "Synthetic: two glasses of wine"
        if day.done and day.done.minutes >= LONG_SESSION_MIN:
            yield day.day, "massage", f"Synthetic: after the {day.done.name.lower()}"
