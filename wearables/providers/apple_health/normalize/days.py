"""A day's totals, and the readings of which there is one a day."""

from collections import defaultdict
from datetime import date
from zoneinfo import ZoneInfo

from wearables.metrics import guest_key
from wearables.providers.apple_health import shapes
from wearables.providers.apple_health.normalize import placing
from wearables.providers.records import Payload, Values

METRICS = ("steps", "active_kcal", "total_kcal")


def daily(payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    found: dict[date, Values] = defaultdict(dict)
    largest: dict[tuple[date, str], float] = defaultdict(float)
    # The Watch and the phone count the same steps, so they are never added up.
    for (day, guest, _), totals in _totals(payloads, zone).items():
        both = totals["active_kcal"] and totals["basal_kcal"] and totals["active_kcal"] + totals["basal_kcal"]
        for key, total in (
            ("steps", round(totals["steps"])),
            ("active_kcal", totals["active_kcal"]),
            ("total_kcal", both),
        ):
            if total > largest[day, guest_key(key, guest)]:
                largest[day, guest_key(key, guest)] = found[day][guest_key(key, guest)] = round(total, 2)
    return found


def latest(key: str, payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    found: dict[date, Values] = defaultdict(dict)
    for guest, device in placing.by_guest(payloads, zone).items():
        for reading in sorted(device.readings[key], key=lambda each: each.second):
            found[reading.at.date()][guest_key(key, guest)] = reading.value
    return found


def _totals(payloads: list[Payload], zone: ZoneInfo) -> dict[tuple[date, str, str], dict[str, float]]:
    """By day, guest and counter, and then by kind."""
    found: dict[tuple[date, str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for stored in map(shapes.UtcDay.model_validate, payloads):
        quarters = range(stored.start, stored.start + shapes.DAY_S, shapes.QUARTER_S)
        zones = {series.zone for series in stored.series}
        days = {named: [placing.clock(second, named, zone).date() for second in quarters] for named in zones}
        for series in stored.series:
            for day, amount in zip(days[series.zone], series.quarters, strict=False):
                found[day, series.guest, series.counter][series.kind] += amount
    return found
