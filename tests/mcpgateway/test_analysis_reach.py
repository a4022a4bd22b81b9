"""Two periods, steps, conditions and training, on one athlete whose every effect is planted here."""

import random
from statistics import mean

import pytest

from tests.support.mcp import notes

pytestmark = pytest.mark.usefixtures("direct", "a_wednesday")

DAYS, STEP_DAYS_AGO, STEP_H = 200, 35, 0.8


def only(answer):
    (result,) = answer["results"]
    return result


def test_periods_steps_conditions_and_training(ring, training, assistant, subtests):
    chance, alex = random.Random(7), ring("alex")
    runner = training(alex)
    hours, km = {}, {}
    for ago in range(DAYS):
        hours[ago] = round(7 + STEP_H * (ago < STEP_DAYS_AGO) + chance.gauss(0, 0.5), 1)
        if ago and chance.random() > 0.2:
            km[ago] = round((14 - ago / 20) * chance.uniform(0.8, 1.2) * (0.5 if hours[ago] < 6.65 else 1), 1)
            runner.add_activity(ago, "Run", distance=1000 * km[ago], icu_distance=1000 * km[ago])
    for ago in range(DAYS):
        hrv = chance.randint(57, 63) * (0.8 if km.get(ago + 1, 0) > 10 else 1)
        alex.add_night(ago, hours=hours[ago], average_hrv=round(hrv))
    runner.sync()
    ask = assistant(alex.sync())

    def day(ago):
        return str(alex.day(ago))

    for tool in ("analyze_trend", "compare_periods"):
        with subtests.test(f"{tool} dates a step"):
            found = ask.call(tool)["results"][0]
            low, high = found["change_date_interval"]
            assert (found["verdict"], found["shape"]) == ("increase", "step")
            assert low <= day(STEP_DAYS_AGO) <= high
            assert day(STEP_DAYS_AGO + 7) <= found["change_date"] <= day(STEP_DAYS_AGO - 7)
            assert found["estimate"] == pytest.approx(STEP_H, abs=0.25)
            assert f"A step around {found['change_date']}" in found["sentence"]

    with subtests.test("no date where nothing changed"):
        found = only(ask.call("compare_periods", metrics=["total_h"], end_date=day(40)))
        assert (found["verdict"], found["change_date"], found["estimate"]) == ("cannot_tell", None, None)

    with subtests.test("periods apart, of unequal length, in either order"):
        old, new = (day(190), day(120)), (day(29), day(0))
        names = ("first_start", "first_end", "second_start", "second_end")
        found, back = (
            only(ask.call("compare_periods", metrics=["total_h"], **dict(zip(names, dates, strict=True))))
            for dates in (old + new, new + old)
        )
        expected = {"first": mean(hours[n] for n in range(120, 191)), "second": mean(hours[n] for n in range(30))}
        assert found["means"] == pytest.approx(expected, abs=0.011)
        assert (found["verdict"], back["verdict"], back["estimate"]) == ("increase", "decrease", -found["estimate"])

    with subtests.test("periods that cannot be compared"):
        periods = {"first_start": day(60), "first_end": day(20), "second_start": day(25)}
        assert f"overlap on {day(25)} to {day(20)}" in ask.error("compare_periods", **periods)
        assert "different questions" in ask.error("compare_periods", change_date=day(9), **periods)
        assert "second_start is missing" in ask.error("compare_periods", first_start=day(60))

    with subtests.test("running volume, by the week"):
        found = only(ask.call("analyze_trend", metrics=["distance_km"], sport_type="Run", days_back=DAYS))
        low, high = found["per_week"]["interval"]
        # From 4 to 14 km, on four days in five, some of them halved.
        assert (found["verdict"], found["unit"]) == ("increase", "km a day")
        assert low < 10 * 7 * 0.8 < high
        assert "km a week higher" in found["sentence"]

    with subtests.test("the day after a short night has its date"):
        short = {"cause": "total_h<6.65", "metrics": ["distance_km"]}
        answer, late = ask.call("analyze_effect", lags=0, **short), ask.call("analyze_effect", lags=1, **short)
        assert answer["days_with_cause"] == sum(hours[ago] < 6.65 for ago in range(180))
        assert only(answer)["verdict"] == "decrease"
        assert only(answer)["sentence"].startswith("On days after a night with total_h<6.65, distance_km was")
        assert ask.call("analyze_effect", **short) == answer
        assert only(late)["sentence"].startswith("On the second day after a night")
        assert "lags=0" in notes(late)

    with subtests.test("the night after a long run has the next date"):
        long = {"cause": "distance_km>10", "metrics": ["avg_hrv", "distance_km"]}
        answer, before = ask.call("analyze_effect", **long), ask.call("analyze_effect", lags=0, **long)
        assert (only(answer)["verdict"], only(answer)["estimate"]) == ("decrease", pytest.approx(-20, abs=2))
        assert "distance_km is not tested" in notes(answer)
        assert only(before)["sentence"].startswith("On the night before a day with distance_km>10")

    with subtests.test("conditions that fit nothing, or cannot be read"):
        assert "it runs from 0 to" in notes(ask.call("analyze_effect", cause="distance_km>500"))
        assert "write terms such as" in ask.error("analyze_effect", cause="load>>1")
