"""What is fetched from Intervals.icu. Wellness follows what its fitness values are worked out from."""

from dataclasses import replace
from datetime import date, timedelta

from wearables.providers.base import Collection, Provider
from wearables.providers.intervals import client, quota, shapes
from wearables.providers.intervals.normalize import profile, rows, wellness
from wearables.providers.records import Shape, reader


def _whole(name: str, noun: str, shape: type[Shape]) -> Collection:
    return Collection(name, noun, reader(shape), dated=False, every=timedelta(days=1), occasional=True)


def _dated(name: str, noun: str, shape: type[Shape], day_field: str) -> Collection:
    return Collection(name, noun, reader(shape, day_field), window_days=366, empty_window_days=1830, occasional=True)


# fmt: off
_COLLECTIONS = (
    replace(_whole("profile", "profile", shapes.Profile), facts=profile.facts),
    _whole("sport_settings", "sport settings", shapes.SportSettings),
    replace(_dated("activities", "activity", shapes.Activity, "start_date_local"),
            row=rows.activity, keep_withheld=rows.keep_withheld, affects="wellness"),
    # An injury entered months ago may be shortened today, and races are entered far ahead.
    replace(_dated("events", "calendar", shapes.Event, "start_date_local"),
            row=rows.event, affects="wellness", recent_days=120, ahead_days=1096),
    replace(_dated("wellness", "wellness", shapes.Wellness, "id"),
            metrics=wellness.METRICS, has_custom_metrics=True, daily=wellness.daily,
            keep_withheld=wellness.keep_withheld, ahead_days=180, occasional=False),
    _whole("gear", "gear", shapes.Gear),
    _whole("workouts", "workout library", shapes.Workout),
)
# fmt: on

INTERVALS = Provider(
    collections={collection.name: collection for collection in _COLLECTIONS},
    history_start=date(1990, 1, 1),
    fetch=client.fetch,
    least_interval=quota.least_interval,
)
