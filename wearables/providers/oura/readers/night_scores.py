"""A file of nights also holds each night's scores, which stand in where the daily files are not given."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wearables.analysis.nights import SHORTEST_NIGHT_S
from wearables.providers.oura.normalize.night import IGNORED_TYPES
from wearables.providers.records import Payload

_KEPT = ("score", "contributors", "temperature_deviation", "temperature_trend_deviation")


@dataclass
class NightScores:
    _longest: dict[str, tuple[tuple[bool, float], dict[str, Payload]]] = field(default_factory=dict)

    def see(self, night: Payload) -> None:
        is_long, asleep_s = night.get("type") == "long_sleep", night.get("total_sleep_duration") or 0
        if night.get("type") in IGNORED_TYPES or not (is_long or asleep_s >= SHORTEST_NIGHT_S):
            return
        if night["day"] not in self._longest or (is_long, asleep_s) > self._longest[night["day"]][0]:
            scores = {"daily_sleep": _scores(night), "daily_readiness": _scores(night.get("readiness"))}
            self._longest[night["day"]] = (is_long, asleep_s), scores

    def records(self, collection: str) -> Iterator[Payload]:
        for day, (_, scores) in self._longest.items():
            if "score" in scores[collection]:
                yield {"id": f"day-{day}", "day": day, **scores[collection]}


def _scores(record: object) -> Payload:
    return {name: record[name] for name in _KEPT if record.get(name) is not None} if isinstance(record, dict) else {}
