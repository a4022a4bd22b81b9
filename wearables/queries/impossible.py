"""Names what cannot be true of the athlete. `wearables.analysis.possible` has the rules."""

from collections.abc import Iterable, Mapping
from datetime import date

from wearables.models import Activity

MOST_NAMED = 4
FAULTS = {
    "cut": "is cut short, so its figures are of the part that is there",
    "partial": "is cut short: its totals are the device's, but its streams may end early",
    "damaged": "has a wrong checksum, so any of its figures may be wrong",
    "edited": "has another distance than Strava's, as after cropping there. The file's figures count, but not as bests",
}


def activity_notes(activities: Iterable[Activity]) -> list[str]:
    activities = list(activities)
    named = [
        f"{key} {_plain(value)} of the {each.sport or 'activity'} on {each.day} ({each.remote_id})"
        for each in sorted((each for each in activities if each.impossible), key=lambda each: each.start_local)
        for key, value in (each.impossible or {}).items()
    ]
    return _note(named) + file_notes(activities)


def file_notes(activities: list[Activity]) -> list[str]:
    found = []
    for fault, consequence in FAULTS.items():
        if named := [f"{a.remote_id} ({a.day})" for a in activities if a.measured and a.measures.fault == fault]:
            more = f" and {len(named) - MOST_NAMED} more" if len(named) > MOST_NAMED else ""
            found.append(f"The file of {', '.join(named[:MOST_NAMED])}{more} {consequence}.")
    return found


def daily_notes(by_key: Mapping[str, Mapping[date, float]]) -> list[str]:
    found = sorted((day, key, value) for key, values in by_key.items() for day, value in values.items())
    return _note([f"{key} {_plain(value)} on {day}" for day, key, value in found])


def _plain(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _note(named: list[str]) -> list[str]:
    if not named:
        return []
    earlier = f" and {len(named) - MOST_NAMED} earlier" if len(named) > MOST_NAMED else ""
    return [
        "Cannot be true of this athlete, so left out, with all that rests on it: "
        f"{', '.join(named[-MOST_NAMED:])}{earlier}."
    ]
