from datetime import date, timedelta

import pytest

from wearables.analysis.baseline import deviations
from wearables.analysis.stretches import Held, filling, share_out
from wearables.basics.days import Span


def day(number):
    return date(2026, 1, 1) + timedelta(days=number)


def held(*runs, is_copy=False):
    return Held({day(number) for first, last in runs for number in range(first, last + 1)}, is_copy)


@pytest.mark.parametrize(
    ("offers", "expected"),
    [
        ([held((0, 56)), held((55, 59))], [(0, 0, 56), (1, 57, 59)]),
        ([held((40, 59)), held((0, 30))], [(1, 0, 30), (0, 40, 59)]),
        ([held((0, 9), (24, 59)), held((0, 59))], [(0, 0, 9), (1, 10, 23), (0, 24, 59)]),
        ([held((0, 9), (23, 56)), held((0, 59))], [(0, 0, 56)]),
        ([held((0, 9), (40, 59)), held((0, 59), is_copy=True)], [(0, 0, 59)]),
        ([held((0, 56)), held((57, 59), is_copy=True)], [(0, 0, 56)]),
        ([held((20, 59)), held((0, 59), is_copy=True)], [(1, 0, 19), (0, 20, 59)]),
        ([held((20, 39)), held((40, 59)), held((0, 19))], [(2, 0, 19), (0, 20, 39), (1, 40, 59)]),
    ],
    ids=["successor", "predecessor", "long break", "short breaks", "copy within", "copy after", "copy before", "three"],
)
def test_another_device_fills_in_only_where_it_took_over(offers, expected):
    found = share_out(Span(day(0), day(59)), offers)

    assert found == [(place, Span(day(first), day(last))) for place, first, last in expected]


def test_days_between_stretches_belong_to_the_earlier():
    parts = filling(Span(day(0), day(30)), [Span(day(2), day(9)), Span(day(15), day(20))])

    assert parts == [Span(day(0), day(14)), Span(day(15), day(30))]


def test_a_deviation_is_from_the_median_of_five_or_more_nights_in_the_60_days_before():
    readings = dict(zip(map(day, range(7)), (34.0, 34.4, 34.2, 38.0, 34.1, 34.7, 34.0), strict=True))

    assert deviations(readings | {day(64): 35.0}) == {day(5): 0.5, day(6): -0.3}
