from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]


@dataclass
class Account:
    """Change any part freely: each request reads it afresh."""

    id: str
    name: str
    zone: str = "UTC"
    key: str = ""
    coaches: list[str] = field(default_factory=list)
    """The ids of those whose keys also reach this athlete."""
    profile: Record = field(default_factory=dict)
    sport_settings: list[Any] = field(default_factory=list)
    activities: list[Any] = field(default_factory=list)
    stubs: set[str] = field(default_factory=set)
    """Activities that are withheld. Their load still counts towards fitness."""
    events: list[Any] = field(default_factory=list)
    wellness: dict[str, Record] = field(default_factory=dict)
    """By date. Fitness values are worked out from activities and events, unless given here."""
    gear: list[Any] = field(default_factory=list)
    folders: list[Any] = field(default_factory=list)
    intervals: dict[str, list[Record] | None] = field(default_factory=dict)
    streams: dict[str, list[Record] | Callable[[], list[Record]]] = field(default_factory=dict)
    bests: dict[str, dict[str, dict[float, float]]] = field(default_factory=dict)
    """By activity and kind: seconds to watts or bpm, or metres to seconds."""
    canned: dict[str, Any] = field(default_factory=dict)
    """Replies for any other path, such as "/activity/i1/map"."""
