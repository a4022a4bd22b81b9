from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

Record = dict[str, Any]


@dataclass
class Account:
    id: str
    zone: str = "UTC"
    records: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    """By collection. Change them freely: each request reads them afresh."""
    heartrate_on: Callable[[date], list[Record]] | None = None
    """Samples of one UTC day, made when asked for, beside any in `records`."""
    withheld_scopes: set[str] = field(default_factory=set)
    """What the member unticks at consent."""
    declines: bool = False
    membership_lapsed: bool = False
