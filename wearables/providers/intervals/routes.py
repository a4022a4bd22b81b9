"""The GET paths that `intervals_get_raw` may reach. A request is rebuilt from this table, never passed on."""

import re
from dataclasses import dataclass

_DATES = "oldest newest"
_CURVES = "curves type newest"


@dataclass(frozen=True)
class Route:
    template: str
    parameters: str = ""
    needs_category: str = ""

    def match(self, path: str) -> dict[str, str] | None:
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[A-Za-z0-9_-]{1,60})", self.template)
        found = re.fullmatch(pattern + r"(?:\.json)?", path)
        return found.groupdict() if found else None


def _athlete(tail: str, parameters: str = "") -> Route:
    return Route(f"/athlete/{{athlete}}{tail}", parameters)


def _activity(tail: str, parameters: str = "", needs_category: str = "") -> Route:
    return Route(f"/activity/{{activity}}{tail}", parameters, needs_category)


ROUTES = (
    _athlete("/activities", f"{_DATES} limit"),
    _athlete("/activities/search", "q limit"),
    _athlete("/activities/interval-search", "minSecs maxSecs minIntensity maxIntensity type minReps maxReps limit"),
    _athlete("/wellness", _DATES),
    _athlete("/wellness/{date}"),
    _athlete("/events", f"{_DATES} category limit resolve"),
    _athlete("/events/{id}"),
    _athlete("/fitness-model-events"),
    _athlete("/sport-settings"),
    _athlete("/sport-settings/{id}"),
    _athlete("/gear"),
    _athlete("/workouts"),
    _athlete("/workouts/{id}"),
    _athlete("/connections"),
    _athlete("/activity-tags"),
    _athlete("/mmp-model", "type"),
    _athlete("/power-curves", _CURVES),
    _athlete("/hr-curves", _CURVES),
    _athlete("/pace-curves", f"{_CURVES} gap"),
    _athlete("/power-hr-curve", "start end type"),
    _athlete("/activity-power-curves", f"{_DATES} secs type"),
    _athlete("/activity-hr-curves", f"{_DATES} secs type"),
    _athlete("/activity-pace-curves", f"{_DATES} distances type gap"),
    _activity("", "intervals"),
    _activity("/intervals"),
    _activity("/interval-stats", "start_index end_index"),
    _activity("/best-efforts", "stream duration distance count minValue"),
    _activity("/power-curve"),
    _activity("/hr-curve"),
    _activity("/pace-curve", "gap"),
    _activity("/power-histogram", "bucketSize"),
    _activity("/hr-histogram", "bucketSize"),
    _activity("/pace-histogram"),
    _activity("/gap-histogram"),
    _activity("/power-vs-hr"),
    _activity("/time-at-hr"),
    _activity("/weather-summary", needs_category="location"),
    _activity("/segments", needs_category="location"),
)
