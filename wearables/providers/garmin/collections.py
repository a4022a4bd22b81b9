"""What is fetched from Garmin, in the order of a first sync. A window is a day short of the most that Garmin allows,
since the recent days reach into tomorrow."""

from dataclasses import replace
from datetime import timedelta

from wearables.metrics import FITNESS
from wearables.providers.base import Collection
from wearables.providers.garmin import queries, shapes
from wearables.providers.garmin.normalize import daily
from wearables.providers.garmin.normalize.replies import by_day
from wearables.providers.records import Shape, reader


def _whole(name: str, noun: str, shape: type[Shape]) -> Collection:
    return Collection(name, noun, reader(shape), dated=False, every=timedelta(days=1), occasional=True)


# fmt: off
_COLLECTIONS = (
    replace(_whole("profile", "profile", shapes.Profile), facts=daily.facts),
    Collection("sleep", "night",
               by_day("sleep", shapes.Sleep, lambda night: night.sleep_time_seconds or night.nap_time_seconds),
               daily.NIGHT, daily.each_day(shapes.Sleep, daily.night),
               role="nights", rank=20, window_days=30, empty_window_days=30),
    # A year is documented, but some accounts get 500 for much over 60 days.
    Collection("days", "daily summary", by_day("days", shapes.Summary, daily.is_from_a_watch),
               daily.DAY, daily.each_day(shapes.Summary, daily.day), window_days=59, empty_window_days=59),
    Collection("hrv", "overnight HRV", by_day("hrv", shapes.Hrv, lambda night: night.last_night_avg),
               ("avg_hrv",), daily.each_day(shapes.Hrv, daily.hrv), window_days=365, empty_window_days=365),
    Collection("weight", "weight", by_day("weight", shapes.Weight, lambda day: day.latest_weight),
               daily.WEIGHT, daily.each_day(shapes.Weight, daily.weight),
               occasional=True, window_days=365, empty_window_days=365),
    _whole("zones", "heart-rate zones", shapes.Zones),
    Collection("activities", "activity", reader(shapes.Activity), FITNESS, row=queries.row,
               role="activities", rank=15, is_scored_here=True, occasional=True, window_days=366,
               race_mark=r'"eventType": ?\{"typeKey": ?"race"'),
)
# fmt: on

COLLECTIONS = {each.name: each for each in _COLLECTIONS}
