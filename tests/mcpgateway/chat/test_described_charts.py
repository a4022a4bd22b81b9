"""What a chart's description holds, beside the text of the same result."""

import json

import pytest

from tests.support.mcp import view_of
from wearables.access import sharing

pytestmark = pytest.mark.usefixtures("stored_directly", "direct")


def chart_of(ask, tool="get_metric_chart", **arguments):
    return view_of(ask.result(tool, **arguments))["chart"]


def test_a_withheld_ring_flags_no_night_on_a_chart_of_something_else(ring, training, assistant):
    alex = ring()
    for days_ago in range(3, 24):
        alex.add_night(days_ago, average_hrv=60 + days_ago % 3)
    alex.add_night(2, average_hrv=20)
    alex.add_night(1, average_hrv=20)
    calendar = training(alex.sync())
    calendar.set_wellness(1, weight=70)
    ask = assistant(calendar.sync())

    assert [mark["kind"] for mark in chart_of(ask, metrics="weight_kg")["marks"]] == ["flag"]
    sharing.choose(alex.athlete, {"oura": False}, None)
    assert chart_of(ask, metrics="weight_kg")["marks"] == []


def test_the_band_is_the_texts_usual_range_and_stays_on_a_ratings_scale(training, assistant):
    alex = training()
    for days_ago in range(1, 24):
        alex.set_wellness(days_ago, mood=1 + 3 * (days_ago % 2))
    result = assistant(alex.sync()).result("get_metric_chart", metrics="mood", end_date="yesterday")

    band = view_of(result)["chart"]["panels"][0]["band"]
    told = json.loads(result["content"][0]["text"])["metrics"]["mood"]["usual_range"]
    assert told == [band["low"][-1], band["high"][-1]] == [1, 4]


def test_a_long_range_says_where_flags_begin_and_loses_its_empty_years(training, assistant):
    alex = training()
    alex.add_activity(1)
    alex.set_wellness(1, weight=70)
    ask = assistant(alex.sync())
    assert chart_of(ask, metrics="weight_kg", days_back=500)["notes"] == []
    alex.set_wellness(2, sleepSecs=25_000)
    alex.sync(full=True)

    assert chart_of(ask, metrics="weight_kg", days_back=500)["notes"] == [f"Flags are marked from {alex.day(399)} on."]
    ahead = chart_of(ask, "get_training_load_chart", start_date="-1d", end_date=str(alex.day(-3000)))
    assert ahead["panels"][0]["layers"][0]["values"][-1] is not None
