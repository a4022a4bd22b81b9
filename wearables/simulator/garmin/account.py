from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]


@dataclass
class Account:
    """Change any part freely: each request reads it afresh."""

    guid: str
    key: str
    zone: str = "UTC"
    deleted_keys: set[str] = field(default_factory=set)
    has_watch: bool = True
    sleep: list[Any] = field(default_factory=list)
    hrv: list[Any] = field(default_factory=list)
    curves: dict[str, Callable[[], list[Record]]] = field(default_factory=dict)
    """By date."""
    days: list[Any] = field(default_factory=list)
    weight: list[Any] = field(default_factory=list)
    zones: list[Any] = field(default_factory=list)
    activities: list[Any] = field(default_factory=list)
    files: dict[int, Callable[[], bytes]] = field(default_factory=dict)
    """By activity, before they are zipped."""

    def delete_key(self, new: str = "") -> None:
        self.deleted_keys.add(self.key)
        self.key = new
