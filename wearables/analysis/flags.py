"""When odd nights are worth attention. One odd signal is context; several, or one that persists, is a flag."""

from collections.abc import Mapping
from dataclasses import dataclass

from wearables.analysis.baseline import USUAL_SDS

# Two signals that barely cross the line are common, since HRV and pulse move together. They need this much in all.
TOGETHER_SDS = 5.5


@dataclass(frozen=True)
class Assessment:
    odd: list[str]
    persistent: list[str]
    """Those also odd on the night before."""
    is_flagged: bool


def assess(night: Mapping[str, float], night_before: Mapping[str, float]) -> Assessment:
    """Each maps a signal to how many standard deviations worse than usual it was."""
    odd = [key for key, sds in night.items() if sds > USUAL_SDS]
    persistent = [key for key in odd if night_before.get(key, 0) > USUAL_SDS]
    together = len(odd) > 1 and sum(night[key] for key in odd) > TOGETHER_SDS
    return Assessment(odd, persistent, together or bool(persistent))
