import math
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.mcp import column, notes, rows
from tests.support.tasks import clear_cache
from wearables.analysis import fitness
from wearables.people.athletes import edit_athlete
from wearables.simulator.wire import Reply

pytestmark = pytest.mark.usefixtures("direct")

K42, K7 = math.exp(-1 / 42), math.exp(-1 / 7)


def test_the_model_reproduces_112_recorded_days(reference):
    recorded = reference("samples/intervals/wellness-load-112d.json")
    ctl, atl = recorded[0]["ctl"], recorded[0]["atl"]

    for row in recorded[1:]:
        ctl, atl = (
            fitness.step(ctl, row["ctlLoad"], fitness.CTL_DAYS),
            fitness.step(atl, row["atlLoad"], fitness.ATL_DAYS),
        )
        assert (ctl, atl) == pytest.approx((row["ctl"], row["atl"]), abs=0.001)


def test_a_recorded_day_comes_out_right_when_it_is_today(training, assistant, reference, clock):
    recorded = reference("samples/intervals/wellness-load-112d.json")
    last = max(n for n, row in enumerate(recorded) if row["ctlLoad"] == row["atlLoad"] > 0)
    today = recorded[last]
    clock.move_to(datetime.fromisoformat(today["id"]).replace(hour=20, tzinfo=UTC))
    alex = training()
    alex.account.wellness = {row["id"]: row for row in recorded[:last]}
    alex.add_activity(0, load=today["atlLoad"])

    result = assistant(alex.sync()).call("get_training_readiness")

    assert [result[key] for key in ("ctl", "atl", "form", "ramp_rate")] == pytest.approx(
        [today["ctl"], today["atl"], today["ctl"] - today["atl"], today["rampRate"]], abs=0.051
    )


def test_todays_form_counts_completed_load_only_in_every_tool(training, assistant):
    alex = training()
    alex.set_wellness(1, ctl=50, atl=60)
    alex.set_wellness(0, ctl=99, atl=99)
    alex.add_event(0, icu_training_load=200)
    alex.add_activity(0, "Run", hour=0, load=30)
    alex.add_activity(0, "WeightTraining", hour=1, load=20)
    ask = assistant(alex.sync())
    form = round(50 * K42 + 30 * (1 - K42) - 60 * K7 - 50 * (1 - K7), 1)

    assert ask.call("get_training_readiness")["form"] == form
    assert column(ask.call("get_wellness"), "form")[str(alex.day())] == form
    assert ask.call("get_metrics", metrics="form,load", days_back=1)["rows"] == [[str(alex.day()), form, 50]]
    assert ask.call("get_training_load_chart")["latest"]["form"] == form
    alex.add_activity(0, hour=2, stub=True)
    assert "its load is unknown" in notes(assistant(alex.sync()).call("get_training_readiness"))


def test_the_athletes_own_constants_and_factors_are_used(training, assistant):
    alex = training()
    alex.account.profile["icu_type_settings"] = [{"type": "Run", "ctlFactor": 0.5, "atlFactor": 2}]
    alex.add_event(300, "FITNESS_DAYS", ctl_days=20, atl_days=5)
    alex.set_wellness(1, ctl=0, atl=0)
    alex.add_activity(0, "Run", hour=0, load=100)

    result = assistant(alex.sync()).call("get_training_readiness")

    assert (result["ctl"], result["atl"]) == (
        round(50 * (1 - math.exp(-1 / 20)), 1),
        round(200 * (1 - math.exp(-1 / 5)), 1),
    )


def test_future_rows_are_labelled_and_never_pass_for_history(training, assistant, clock):
    alex = training()
    alex.add_activity(1)
    alex.add_event(-2, icu_training_load=500)
    ask = assistant(alex.sync())

    ahead = ask.call("get_wellness", start_date="-1d", end_date="+2d")

    assert list(column(ahead, "projected").values()) == [False, False, True, True]
    assert (ahead["stats"]["load"]["total"], "projections" in notes(ahead)) == (50, True)
    clock.shift(timedelta(days=3))
    stalled = ask.call("get_wellness")
    assert (max(column(stalled, "load").values()), "Not synced yet" in notes(stalled)) == (50, True)


def test_editing_an_old_activity_refreshes_the_fitness_after_it(training, assistant):
    alex = training()
    ride = alex.add_activity(200, minutes=600, load=100)
    ask = assistant(alex.sync())
    ride["icu_training_load"] = 700

    alex.sync()

    result = ask.call("get_metrics", metrics="ctl", start_date="-150d", end_date="-150d")
    assert result["rows"][0][1] == round(700 * (1 - K42) * K42**50, 1)
    assert column(ask.call("list_activities", days_back=300), "load") == {ride["id"]: 700}


def test_ratings_have_words_placeholders_are_dropped_and_custom_fields_kept(training, assistant):
    alex = training()
    alex.set_wellness(1, weight=70, tempWeight=True, restingHR=50, tempRestingHR=True, REMSleep=0, hrvSDNN=40)
    alex.set_wellness(0, weight=71.2, tempWeight=False, restingHR=47, sleepQuality=3, soreness=0, Shoe="left")
    ask = assistant(alex.sync())

    result = ask.call("get_wellness")

    yesterday, today = rows(result)
    assert (yesterday["weight_kg"], yesterday["resting_hr"], yesterday["custom_REMSleep"]) == (None, None, 0)
    assert (today["weight_kg"], today["resting_hr"], today["soreness"], today["custom_Shoe"]) == (71.2, 47, 0, "left")
    assert result["units"]["sleep_quality"] == "1 excellent, 2 good, 3 average, 4 poor"
    assert "avg_hrv" not in result["columns"]
    assert ask.call("get_metrics", metrics="remsleep")["rows"] == [[str(alex.day(1)), 0]]
    assert ask.call("get_training_readiness")["own_ratings"]["sleep_quality"].startswith("3 average")
    assert ask.call("get_athlete_profile")["weight_kg"] == 71.2


def test_cycle_fields_need_their_category_on_every_route(training, assistant):
    alex = training()
    alex.set_wellness(
        1, menstrualPhase="LUTEAL", menstrualPhasePredicted="LUTEAL", CycleDay="LUTEAL", comments="PMS, LUTEAL"
    )
    alex.sync()
    raw = {"path": "/athlete/{athlete}/wellness", "params": {"oldest": str(alex.day(1)), "newest": str(alex.day())}}

    for allow, count in (([], 0), (["cycle"], 4)):
        ask = assistant(alex, allow=allow)
        assert ask.text("get_wellness").count("LUTEAL") == count
        assert ask.text("intervals_get_raw", **raw).count("LUTEAL") == count
        assert ("menstrual_phase" in ask.text("get_metrics")) == bool(count)
    assert "'cycle' category" in assistant(alex).error("get_metrics", metrics="menstrual_phase")


def test_a_field_that_goes_null_across_the_window_is_kept_but_a_correction_is_not(training, assistant, clock):
    alex = training()
    for days_ago in range(10):
        alex.set_wellness(days_ago, hrv=60 + days_ago, weight=70)
    ask = assistant(alex.sync())

    for row in alex.account.wellness.values():
        row["hrv"] = None
    alex.set_wellness(3, weight=None)
    clear_cache(alex.sync().athlete)
    clock.shift(timedelta(days=12))
    alex.sync()

    result = ask.call("get_wellness")
    assert (result["stats"]["avg_hrv"]["n"], result["stats"]["weight_kg"]["n"]) == (10, 9)
    assert "now withholds avg_hrv" in notes(result)


def test_the_ring_tools_work_with_no_ring(training, assistant):
    alex = training()
    alex.set_wellness(0, sleepSecs=27_000, hrv=55, restingHR=48, sleepScore=81)
    ask = assistant(alex.sync())

    result = ask.call("get_sleep", days_back=1)

    assert rows(result) == [{"day": str(alex.day()), "total_h": 7.5, "avg_hrv": 55, "resting_hr": 48}]
    assert (result["source"], column(ask.call("get_sleep_score"), "sleep_score")) == (
        "intervals",
        {str(alex.day()): 81},
    )
    assert "no Oura connection" in ask.error("get_heartrate")


def test_a_series_comes_from_one_device(ring, training, assistant):
    finger = ring()
    alex = training(finger)
    for days_ago in range(10):
        alex.set_wellness(days_ago, hrv=90)
    for days_ago in range(4):
        finger.add_night(days_ago, average_hrv=50)
    finger.sync()
    ask = assistant(alex.sync())

    def chosen(days_back):
        result = ask.call("get_metrics", metrics="avg_hrv", days_back=days_back)
        return result["source"], set(column(result, "avg_hrv").values())

    assert (chosen(8), chosen(9)) == (("oura", {50}), ("intervals", {90}))
    edit_athlete(alex.athlete, prefer="oura")
    assert chosen(9) == ("oura", {50})


def test_readiness_and_the_chart_share_a_baseline_that_outliers_do_not_move(ring, assistant):
    alex = ring()
    for days_ago in range(1, 31):
        alex.add_night(days_ago, lowest_heart_rate=(48, 50, 52)[days_ago % 3] if days_ago > 3 else 150)
    alex.add_night(0, lowest_heart_rate=57)
    ask = assistant(alex.sync())

    pulse = ask.call("get_training_readiness")["last_night"]["lowest_hr"]

    # The median is 50 and the median deviation 2, so the range is 50 ± 2 * 1.4826 * 2.
    assert (pulse["usual"], pulse["usual_range"], pulse["status"]) == (50, [44, 56], "high")
    assert ask.call("get_metric_chart", metrics="lowest_hr")["metrics"]["lowest_hr"]["usual_range"] == [44, 56]
    assert ask.call("get_training_readiness", date="-20d")["last_night"]["lowest_hr"]["status"] == "no baseline yet"


def test_todays_form_says_when_the_activities_behind_it_are_failing(training, assistant, simulator):
    alex = training()
    alex.add_activity(1)
    alex.sync()
    simulator.fail("/activities", Reply(400, {}))

    assert "No new activity data" in notes(assistant(alex.sync()).call("get_metrics", metrics="form"))


def test_readiness_uses_the_device_that_has_last_night(ring, training, assistant):
    finger = ring()
    alex = training(finger)
    for days_ago in range(40):
        alex.set_wellness(days_ago, hrv=90)
        finger.add_night(days_ago + 20, average_hrv=50)
    finger.sync()

    hrv = assistant(alex.sync()).call("get_training_readiness")["last_night"]["avg_hrv"]

    assert (hrv["value"], hrv["usual"], hrv["source"]) == (90, 90, "intervals")
