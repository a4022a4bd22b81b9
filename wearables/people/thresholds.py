"""The thresholds that an athlete or their coach enters, each for all history or from a day on."""

import re
from collections.abc import Mapping
from datetime import date

from django.db import transaction

from wearables.access import sharing
from wearables.analysis.loads import OF_THE_HEART, PLAUSIBLE, Setting
from wearables.analysis.pace import MILE_M, clock
from wearables.basics.errors import UserError
from wearables.basics.text import quoted
from wearables.models import Athlete

LABELS: dict[Setting, str] = {
    **{"ftp": "FTP", "threshold_hr": "Threshold heart rate", "max_hr": "Maximum heart rate"},
    **{"resting_hr": "Resting heart rate", "threshold_speed": "Threshold pace"},
}
EARLIEST = date(1970, 1, 1)
SLOWEST_PACE_S = 1200


def read(setting: Setting, text: str) -> float | None:
    """None, for "none", takes the entry away."""
    text, (low, high) = text.strip().lower(), PLAUSIBLE[setting]
    if text == "none":
        return None
    if setting == "threshold_speed":
        match = re.fullmatch(r"([0-9]{1,2}):([0-5][0-9]) ?(?:(?:min)?/ ?(km|mi|mile))?", text)
        seconds = 60 * int(match[1]) + int(match[2]) if match else 0
        speed = (MILE_M if match and match[3] in ("mi", "mile") else 1000) / (seconds or 1)
        if not 1000 / SLOWEST_PACE_S <= speed <= high:
            raise UserError(f"{quoted(text)} is not a running pace: give it as 4:30 for a kilometre, or as 7:15/mi.")
        return speed
    match = re.fullmatch(r"([0-9]{1,4}(?:[.,][0-9]{1,2})?) ?(?:w|watts|bpm)?", text)
    if not match or not low <= (value := float(match[1].replace(",", "."))) <= high:
        raise UserError(f"{LABELS[setting]} cannot be {quoted(text)}: give a number from {low:g} to {high:g}.")
    return value


def written(setting: Setting, value: float) -> str:
    return (
        f"{clock(1000 / value)}/km"
        if setting == "threshold_speed"
        else f"{value:g} {'W' if setting == 'ftp' else 'bpm'}"
    )


def listed(athlete: Athlete) -> list[tuple[Setting, str, str]]:
    """Each with its first day, which is empty for all history, and in words."""
    found = []
    for setting, label in LABELS.items():
        entries = sorted(athlete.thresholds.get(setting, {}).items())
        for since, value in entries:
            when = f"since {since}" if since else "at first" if len(entries) > 1 else "for all history"
            found.append((setting, since, f"{label}: {written(setting, value)}, {when}"))
    return found


@transaction.atomic
def enter(athlete: Athlete, values: Mapping[Setting, float | None], since: date | None) -> None:
    """Without `since`, a value replaces every earlier entry of its kind."""
    if since and not EARLIEST <= since <= athlete.today():
        raise UserError(f"A threshold cannot hold since {since}: give a day up to today, as 2026-03-31.")
    entered = sharing.lock(athlete).thresholds
    for setting, value in values.items():
        kept = {day: each for day, each in entered.get(setting, {}).items() if since and day != str(since)}
        entered[setting] = kept | ({str(since or ""): value} if value else {})
    _check_order(entered)
    _store(athlete, entered)


@transaction.atomic
def remove(athlete: Athlete, setting: str, since: str) -> None:
    entered = sharing.lock(athlete).thresholds
    entered.get(setting, {}).pop(since, None)
    _store(athlete, entered)


def take(athlete: Athlete, exported: Mapping[Setting, Mapping[str, float]]) -> None:
    """Those of an export, of the kinds that the athlete has no entry for. In its transaction."""
    sound = {
        setting: {
            since: value for since, value in entries.items() if PLAUSIBLE[setting][0] <= value <= PLAUSIBLE[setting][1]
        }
        for setting, entries in exported.items()
    }
    _store(athlete, sound | sharing.lock(athlete).thresholds)


def _store(athlete: Athlete, entered: dict[Setting, dict[str, float]]) -> None:
    athlete.thresholds = {setting: entries for setting, entries in entered.items() if entries}
    athlete.save(update_fields=["thresholds"])


def _check_order(entered: Mapping[Setting, Mapping[str, float]]) -> None:
    for day in {since for setting in OF_THE_HEART for since in entered.get(setting, {})}:
        rising: tuple[Setting, ...] = ("resting_hr", "threshold_hr", "max_hr")
        held = [
            max((each for each in entered.get(setting, {}).items() if each[0] <= day), default=None)
            for setting in rising
        ]
        if (rates := [each[1] for each in held if each]) != sorted(set(rates)):
            when = f", also on {day}" if day else ""
            raise UserError(
                f"Resting, threshold and maximum heart rate must rise in that order{when}, "
                "so nothing changed: give them together."
            )
