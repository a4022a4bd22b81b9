from datetime import UTC, datetime, timedelta

import pytest

from wearables.analysis.choosing import Offer, Outing, best_offer, copies


def offers(*days, preferred=None, needed=()):
    return [Offer(count, 0, place == preferred, place in needed) for place, count in enumerate(days)]


@pytest.mark.parametrize(
    ("given", "place"),
    [
        (offers(2, 14, 0), 1),
        (offers(7, 14, 14), 0),
        (offers(6, 6, 14), 2),
        (offers(0, 0, 0), 0),
        (offers(14, 1, 14, preferred=1), 1),
        (offers(14, 3, needed=[1]), 1),
        (offers(14, 0, preferred=1, needed=[0]), 0),
        ([Offer(6, 1, False, False), Offer(14, 0, False, False)], 0),
    ],
)
def test_whose_series_answers(given, place):
    assert best_offer(given) == place


def outing(source, sport, start_min, minutes, **marks):
    start = datetime.fromisoformat("2026-03-01T23:00") + timedelta(minutes=start_min)
    return Outing((source, 0), sport, start, None, timedelta(minutes=minutes), **marks)


@pytest.mark.parametrize(
    ("outings", "kept"),
    [
        ([outing(1, "VirtualRide", 1, 58), outing(0, "Ride", 0, 60)], {1}),
        ([outing(0, "Workout", 0, 60), outing(1, "WeightTraining", 2, 55)], {0}),
        ([outing(0, "Run", 0, 30), outing(0, "Run", 0, 30)], {0, 1}),
        ([outing(0, "Run", 0, 30), outing(1, "Run", 29, 30)], {0, 1}),
        ([outing(0, "Hike", 0, 240), outing(1, "Swim", 100, 20)], {0, 1}),
        ([outing(0, "walking", -60, 240, is_detected=True), outing(1, "Run", 0, 30)], {0, 1}),
        ([outing(0, "Ride", 0, 180), outing(1, "walking", 70, 20, is_detected=True)], {0}),
        ([outing(0, "Run", 0, 30), outing(1, "running", 25, 60, is_detected=True)], {0}),
        ([outing(0, "Ride", 0, 40), outing(0, "Run", 45, 40), outing(1, "other", 0, 100, is_detected=True)], {0, 1}),
        ([outing(0, "Run", 0, 30), outing(1, "other", 20, 40, is_detected=True)], {0}),
        ([outing(0, "", 0, 60, is_stub=True), outing(1, "Run", 2, 30)], {1}),
        ([outing(0, "", 0, 60, is_stub=True), outing(1, "Run", 40, 30)], {0, 1}),
        ([outing(0, "", 0, 60, is_stub=True), outing(1, "cycling", 55, 90, is_detected=True)], {0}),
    ],
)
def test_which_outings_count(outings, kept):
    assert set(range(len(outings))) - set(copies(outings)) == kept


def test_clocks_in_two_zones_meet_in_utc():
    moment, hour = datetime(2026, 3, 1, 9, tzinfo=UTC), timedelta(hours=1)
    by_two_clocks = [
        Outing((place, 0), "Run", moment.replace(hour=at, tzinfo=None), moment, hour)
        for place, at in enumerate((9, 17))
    ]

    assert copies(by_two_clocks) == {1: 0}
