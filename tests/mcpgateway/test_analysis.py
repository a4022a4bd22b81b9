import math
import random
import statistics

import pytest

from tests.support.mcp import notes, rows
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("direct", "a_wednesday")


def verdict(answer):
    (result,) = answer["results"]
    return result


@pytest.mark.parametrize(
    ("nights", "expected", "words"),
    [(0, "not_enough_data", "there are 0"), (1, "not_enough_data", "24 values"), (60, "cannot_tell", "fixed value")],
)
def test_gaps_one_night_and_a_constant_get_a_plain_answer(ring, assistant, nights, expected, words):
    alex = ring("alex")
    for days_ago in range(nights):
        alex.add_night(days_ago, average_hrv=50)
    ask = assistant(alex.sync())

    result = verdict(ask.call("analyze_trend", metrics=["avg_hrv"]))

    assert (result["verdict"], result["estimate"]) == (expected, None)
    assert words in result["sentence"]
    assert verdict(ask.call("compare_periods", metrics=["avg_hrv"], change_date="-20d"))["verdict"] == expected
    for tool in ("get_training_readiness", "explain_day", "get_roster"):
        assert "NaN" not in ask.text(tool)


def test_a_change_of_device_is_not_a_trend(ring, training, assistant):
    chance, alex = random.Random(1), ring("alex")
    watch = training(alex)
    for days_ago in range(45):
        alex.add_night(days_ago, average_hrv=chance.randint(65, 75))
        watch.set_wellness(days_ago + 45, hrv=chance.randint(35, 45))
    watch.sync()

    answer = assistant(alex.sync()).call("analyze_trend", metrics=["avg_hrv"])

    assert (verdict(answer)["verdict"], verdict(answer)["n"]) == ("cannot_tell", 45)
    assert "change of device" in notes(answer)


def test_a_tag_is_matched_with_its_night_however_it_is_spelt_or_timed(ring, assistant):
    chance, alex, after_drinks = random.Random(2), ring("alex"), range(3, 60, 5)
    for days_ago in range(60):
        alex.add_night(days_ago, average_hrv=chance.randint(57, 63) // (2 if days_ago in after_drinks else 1))
    for days_ago in after_drinks:
        moment = alex.at(days_ago, 0, 30) if days_ago % 2 else alex.at(days_ago + 1, 21)
        alex.add("enhanced_tag", records.enhanced_tag(moment, "tag_generic_alcohol"))
    ask = assistant(alex.sync())

    for spelling in ("alcohol", " Alcohol", "tag_generic_alcohol"):
        result = verdict(ask.call("analyze_effect", cause=spelling, metrics=["avg_hrv"]))
        assert (result["verdict"], result["estimate"]) == ("decrease", pytest.approx(-50, abs=3))
    assert "alcohol (12)" in ask.error("analyze_effect", cause="sauna")


def test_a_day_with_a_withheld_activity_is_not_rest(training, assistant):
    chance, alex = random.Random(3), training("alex")
    for days_ago in range(80):
        load, is_withheld = chance.randint(20, 120), days_ago in (10, 20, 30)
        alex.add_activity(days_ago, load=load, stub=is_withheld)
        alex.set_wellness(days_ago, hrv=chance.randint(50, 70), ctlLoad=load * (not is_withheld), ctl=50, atl=50)

    answer = assistant(alex.sync()).call("analyze_effect", cause="load", metrics=["avg_hrv"], days_back=70)

    assert verdict(answer)["n"] == 70 - 3
    assert "not counted as rest" in notes(answer)


def test_derived_metrics_follow_their_definitions(ring, training, assistant):
    hrv, loads = [40, 50, 60, 70, 45, 55, 65], [0, 50, 100, 30, 80, 120, 40]
    alex = ring("alex")
    rider = training(alex)
    for days_ago in range(1, 8):
        alex.add_night(days_ago, hours=7, average_hrv=hrv[days_ago - 1])
        rider.set_wellness(days_ago, ctlLoad=loads[days_ago - 1], atlLoad=loads[days_ago - 1], ctl=50, atl=50)
    rider.sync()
    logs, monotony = [math.log(each) for each in hrv], 60 / statistics.stdev(loads)
    expected = {
        "sleep_debt_h": 7,
        "sleep_regularity": 100,
        "hrv_7d": math.exp(sum(logs) / 7),
        "hrv_cv_pct": 100 * statistics.stdev(logs) / statistics.mean(logs),
        "monotony": monotony,
        "strain": 420 * monotony,
    }
    day = str(alex.day(1))

    (row,) = rows(assistant(alex.sync()).call("get_metrics", metrics=list(expected), start_date=day, end_date=day))

    assert {key: row[key] for key in expected} == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(("odd_nights", "is_flagged"), [((0,), False), ((0, 1), True)])
def test_one_glitch_is_context_and_two_nights_are_a_flag(ring, assistant, odd_nights, is_flagged):
    alex = ring("alex")
    for days_ago in range(40):
        hrv = 8 if days_ago in odd_nights else 55 + days_ago % 7
        alex.add_night(days_ago, average_hrv=hrv, lowest_heart_rate=48 + (days_ago + 1) % 3)
    ask = assistant(alex.sync())

    answer = ask.call("get_training_readiness")

    assert (answer["flag"], rows(ask.call("get_roster"))[0]["flag"]) == (is_flagged, is_flagged)
    assert "HRV low" in answer["summary"]
    assert "pulse" in answer["stayed_normal"]


def test_emoji_tags_stay_apart_and_days_before_any_tagging_are_no_control(ring, assistant):
    chance, alex = random.Random(4), ring("alex")
    for days_ago in range(100):
        alex.add_night(days_ago, average_hrv=chance.randint(50, 70))
    for days_ago in range(1, 41, 3):
        name = "🍺" if days_ago % 2 else "☕" if days_ago > 10 else "mood"
        alex.add("enhanced_tag", records.enhanced_tag(alex.at(days_ago, 20), "custom", custom_name=name))
    ask = assistant(alex.sync())

    answer = ask.call("analyze_effect", cause="🍺", metrics=["avg_hrv"])

    assert (answer["cause"], answer["days_with_cause"], verdict(answer)["n"]) == ("🍺", 7, 41)
    assert ask.call("analyze_effect", cause="mood")["days_with_cause"] == 2
    assert "Unknown cause" in ask.error("analyze_effect", cause="?")


def test_bedtime_is_set_against_its_own_night(ring, assistant):
    chance, alex = random.Random(5), ring("alex")
    for days_ago in range(70):
        late_min = chance.randint(0, 170)
        asleep_s = 60 * (540 - late_min + chance.randint(-5, 5))
        alex.add(
            "sleep",
            records.sleep(alex.day(days_ago), alex.at(days_ago + 1, 21 + late_min // 60, late_min % 60), asleep_s),
        )

    result = verdict(assistant(alex.sync()).call("analyze_effect", cause="bedtime", metrics=["total_h"]))

    assert "50 min later" in result["sentence"]
    assert result["estimate"] == pytest.approx(-50 / 60, abs=0.03)


def test_a_trend_in_ms_is_the_rise_that_was_planted(ring, assistant):
    chance, alex = random.Random(6), ring("alex")
    for days_ago in range(90):
        alex.add_night(days_ago, average_hrv=round(100 * 0.5 ** (days_ago / 89) + chance.gauss(0, 1)))

    result = verdict(assistant(alex.sync()).call("analyze_trend", metrics=["avg_hrv"]))

    assert (result["estimate"], result["estimate_ms"]) == pytest.approx((100, 50), rel=0.04)


def test_a_short_night_is_named_though_it_is_no_flag(ring, assistant):
    alex = ring("alex")
    for days_ago in range(30):
        alex.add_night(days_ago, hours=7.5 if days_ago else 3)
    ask = assistant(alex.sync())

    answer = ask.call("get_training_readiness")

    assert (answer["flag"], "sleep low" in answer["summary"]) == (False, True)
    assert rows(ask.call("get_roster"))[0]["context"] == "sleep low; sleep debt 11.5 h"


def test_a_broken_training_sync_does_not_hide_an_unworn_ring(ring, training, assistant):
    alex = ring("alex")
    alex.add_night(5)
    rider = training(alex.sync()).sync()
    rider.athlete.connections.filter(provider="intervals").update(state="reconnect_needed")

    reasons = rows(assistant(alex).call("get_roster"))[0]["reasons"]

    assert ("sync broken: Intervals.icu" in reasons, "ring is not worn" in reasons) == (True, True)
