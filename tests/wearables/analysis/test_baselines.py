import random
from datetime import date
from statistics import median

import pytest

from wearables.analysis.baseline import Baselines
from wearables.basics.days import DAY, Span
from wearables.metrics import CATALOGUE


def test_a_days_baseline_does_not_depend_on_which_were_asked_before():
    chance, days = random.Random(1), list(Span(date(2025, 1, 1), date(2025, 12, 31)))
    pulses = {day: chance.randrange(40, 60) for day in days if chance.random() < 0.7 and day.month not in (5, 6, 7)}
    baselines = Baselines(pulses, CATALOGUE["lowest_hr"])

    for day in days + days[::-1] + chance.sample(days, 100):
        window = [bpm for other, bpm in pulses.items() if day - 60 * DAY <= other < day]
        if len(window) < 14:
            assert baselines.before(day) is None
        else:
            centre = median(window)
            spread = max(1.4826 * median(abs(bpm - centre) for bpm in window), 1.5)
            assert baselines.before(day) == pytest.approx((centre, spread, False, len(window)))
