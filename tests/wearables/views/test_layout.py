"""What pages work out for themselves."""

import random
import statistics
from datetime import date, timedelta

import pytest

from wearables.analysis.baseline import Baselines
from wearables.basics.days import Span
from wearables.charts.route import outline
from wearables.metrics import CATALOGUE
from wearables.providers.activities import Recording
from wearables.queries.gaps import Provenance
from wearables.queries.series import Daily, Series
from wearables.views.night_figures import NightFigures
from wearables.views.wording import for_people

DAY = date(2026, 3, 31)


def route(*fixes):
    times, lats, lngs = zip(*fixes, strict=True)
    streams = {name: [() if v is None else (v,) for v in each] for name, each in (("lat", lats), ("lng", lngs))}
    return outline(Recording(list(times), streams, [], []))


def test_a_route_crosses_the_date_line_the_short_way_with_north_up():
    assert route((0, -0.005, 179.99), (9, -0.005, -179.99), (18, 0.005, -179.99)).path == "M12 212L412 212L412 12"


def test_a_route_breaks_where_it_moved_unrecorded_but_not_at_a_stop():
    stop, lost, zeros = (600, 0, 1.001), (601, None, None), (602, 0, 0)
    found = route((0, 0, 1), (9, 0, 1.001), stop, lost, zeros, (609, 0, 1.002), (999, 0, 1.009), (1009, 0, 1.01))

    assert (found.path, found.across_km) == ("M12 12L52 12L92 12M372 12L412 12", 1.1)


@pytest.mark.parametrize("second", [(1, None, None), (1, 50.00001, 8)])
def test_standing_still_is_no_route(second):
    assert route((0, 50, 8), second) is None


def stages(**hours):
    series = {key: Series(CATALOGUE[key], "", {DAY: value}, device=device) for key, (value, device) in hours.items()}
    return [tuple(each) for each in NightFigures(DAY, Daily(Span(DAY, DAY), series, Provenance())).stages]


def test_the_bar_of_stages_shows_unstaged_sleep_and_keeps_to_one_device():
    assert stages(total_h=(8, "a"), deep_h=(2, "a"), awake_h=(2, "a"), rem_h=(1, "b")) == [
        ("Deep", "2h 00m", 0, 20),
        ("Awake", "2h 00m", 20, 20),
        ("Unstaged", "6h 00m", 40, 60),
    ]
    assert stages(total_h=(8, "a"), awake_h=(1, "a")) == []


def test_notes_lose_their_advice_on_tools_and_keep_their_facts():
    notes = ["Only 1.5 h was stored: use get_activity. Wait.", "2 are not counted. See list_activities.", "ctl is low."]

    assert for_people([*notes, "No weight_kg."]) == [
        *("Only 1.5 h was stored. Wait.", "2 are not counted.", "Fitness is low.", "No “Weight”."),
    ]


def test_the_usual_range_rests_on_the_median_and_its_absolute_deviation():
    chance = random.Random(1)
    for count in [*range(14, 61)] * 10:
        values = [round(chance.lognormvariate(4, 1), chance.choice((-1, 0, 3))) for _ in range(count)]
        series = {DAY - timedelta(ago): value for ago, value in enumerate(values, 1)}
        centre = statistics.median(values)
        spread = 1.4826 * statistics.median(abs(value - centre) for value in values)

        found = Baselines(series, CATALOGUE["steps"]).before(DAY)

        assert (found.centre, found.spread) == (centre, max(spread, 1))
