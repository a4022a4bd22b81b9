"""What is worked out from files, and how they sit beside other sources."""

import math
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.everything import every_answer
from tests.support.marks import marks_in
from tests.support.mcp import column, notes, rows
from tests.support.people import Training
from tests.support.workouts import even, fit_file, gpx_file, strava_row, strava_table, tcx_file
from wearables.lifecycle import connections
from wearables.people import thresholds
from wearables.people.athletes import add_athlete
from wearables.providers.intervals import account
from wearables.simulator.files import fit
from wearables.simulator.files.synthetic import fit_files
from wearables.simulator.oura import records
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import populate

pytestmark = pytest.mark.usefixtures("direct")


def loads(ask, **arguments):
    """The earliest first."""
    return [row[0] for row in ask.call("list_activities", columns="load", sort="start", **arguments)["rows"]]


def trimp(bpm, resting=50, highest=190):
    reserve = (bpm - resting) / (highest - resting)
    return reserve * math.exp(1.92 * reserve)


def test_load_is_from_power_else_heart_rate_else_pace_and_none_is_not_zero(sam, bring, cli, assistant):
    entered = "--ftp 250 --threshold-hr 170 --max-hr 190 --resting-hr 50 --threshold-pace 4:10"
    cli("athlete", "edit", "sam", *entered.split())
    files = {
        "power.fit": fit_file(sam.at(5, 9), minutes=120, watts=200, bpm=140),
        "pulse.fit": fit_file(sam.at(4, 9), "Run", bpm=150, mps=3, watts=300),
        "pace.gpx": gpx_file(sam.at(3, 9), mps=3),
        "nothing.gpx": gpx_file(sam.at(1, 9), "cycling", mps=8),
    }
    bring(sam, files)
    ask = assistant(sam)

    answer = ask.call("list_activities", columns="load,load_basis,intensity_pct", sort="start")

    assert [row[:2] for row in answer["rows"]] == [
        [128, "power"],
        [round(100 * trimp(150) / trimp(170)), "heart rate"],
        [56, "pace"],
        [None, None],
    ]
    assert ("1 activity has no load, which is not zero" in notes(answer), "estimate" in notes(answer)) == (True, False)
    daily = ask.call("get_metrics", metrics="load,ctl", days_back=6)
    assert [column(daily, "load")[str(sam.day(ago))] for ago in (5, 2, 1)] == [128, 0, None]
    assert "The series lacks f" in notes(daily)
    zones = ask.call("get_activity", activity_id=str(sam.day(5)))["minutes_in_zones"]
    assert (zones["power"]["Z3 188-225 W"], zones["hr"]["Z2 138-151 bpm"]) == (120, 120)


def test_thresholds_are_dated_and_each_origin_gives_way_to_a_better_one(sam, bring, assistant, cli, training):
    ask = assistant(sam)
    bring(sam, {f"{ago}.fit": fit_file(sam.at(ago, 9), watts=200) for ago in (20, 10)})
    assert loads(ask) == [100, 100]
    for tool in ("list_activities", "get_training_summary", "get_wellness", "get_sport_settings", "get_roster"):
        assert "estimate" in ask.text(tool), tool
    assert "FTP 200 W" in notes(ask.call("get_activity", activity_id="latest"))

    bring(sam, {"15.fit": fit_file(sam.at(15, 9), watts=200, settings={"ftp": 400})})
    assert loads(ask) == [100, 25, 25]

    linked = training(sam)
    linked.add_activity(12, icu_ftp=250, load=7)
    linked.add_activity(5, icu_ftp=500, load=7)
    linked.sync()
    as_set_now = round(100 * (200 / 290) ** 2)
    assert loads(ask) == [as_set_now, as_set_now, 7, 64, 7]

    cli("athlete", "edit", "sam", "--ftp", "100", "--since", sam.day(15))
    assert loads(ask) == [as_set_now, 400, 7, 400, 7]
    assert "FTP: 200 W, for all history" in cli("athlete", "edit", "sam", "--ftp", "200")
    assert loads(ask) == [100, 100, 7, 100, 7]
    assert ask.call("get_sport_settings")["for_activity_files"][0]["from"]["ftp_w"] == "entered"
    cli("athlete", "edit", "sam", "--ftp", "none")
    assert loads(ask)[3] == 64


def test_wrong_thresholds_change_nothing(sam, cli):
    for arguments, cause in {
        "--ftp 2500": "from 30 to 700",
        "--threshold-pace 4.5": "4:30 for a kilometre",
        "--threshold-hr 180 --max-hr 170 --display-name X": "rise in that order",
        "--ftp 250 --since 2999-01-01": "up to today",
        "--ftp 250 --since March": "not a day",
        "--since 2024-01-01": "dates a threshold",
    }.items():
        assert cause in cli.fails("athlete", "edit", "sam", *arguments.split())

    sam.athlete.refresh_from_db()
    assert (sam.athlete.thresholds, sam.athlete.display_name) == ({}, "")
    assert thresholds.read("threshold_speed", "8:00/mi") == pytest.approx(1609.344 / 480)


def test_fitness_follows_the_model_in_every_tool_and_says_where_the_files_end(sam, bring, assistant):
    bring(sam, {f"{ago}.fit": fit_file(sam.at(ago, 9), watts=250, settings={"ftp": 250}) for ago in (100, 10)})
    ask = assistant(sam)

    def on(day_ago, days):
        return sum(100 * (1 - math.exp(-1 / days)) * math.exp(-(ago - day_ago) / days) for ago in (100, 10))

    today = ask.call("get_training_readiness")
    assert (today["ctl"], today["atl"], today["source"]) == (round(on(0, 42), 1), round(on(0, 7), 1), "files")
    assert f"The files end on {sam.day(10)}" in notes(today)
    assert (
        column(ask.call("get_wellness"), "ctl")[str(sam.day())]
        == rows(ask.call("get_roster"))[0]["ctl"]
        == today["ctl"]
    )
    assert ask.call("project_fitness", loads=[0], days=1)["rows"][0][3] == round(on(-1, 42), 1)
    assert column(ask.call("get_wellness"), "load")[str(sam.day(3))] is None


def test_only_the_plans_tools_and_the_nights_refuse_an_athlete_on_files(sam, bring, assistant):
    bring(sam, {f"{ago}.fit": fit_file(sam.at(ago, 9), watts=200 + ago, bpm=140, mps=8) for ago in range(1, 20, 2)})
    ask = assistant(sam)

    answers = every_answer(ask, "sam", "latest")

    training = "list_activities get_activity get_activity_intervals get_activity_streams get_wellness get_gear "
    training += "get_training_summary get_training_readiness get_best_efforts get_best_effort_chart project_fitness "
    training += "get_training_load_chart get_sport_settings get_athlete_profile explain_day"
    assert [key for key, answer in answers.items() if answer == "error" and key[0] in training.split()] == []
    assert column(ask.call("get_best_efforts"), "watts")["20 min"] == 219


def test_one_workout_counts_once_however_it_came(ring, training, bring, assistant):
    alex = ring()
    start = alex.at(2, 9)
    alex.add("workout", records.workout(start, 50, "running"))
    copies = {
        "watch.fit": fit_file(start, "Run", bpm=151, mps=3),
        "cut.fit": fit_file(start, "Run", bpm=152, mps=3)[:3000],
        "phone.gpx": gpx_file(start + timedelta(seconds=40), minutes=65, name="With Bea"),
        "export.tcx": tcx_file(start, "Other"),
        "later.fit": fit_file(start + timedelta(minutes=61), "Run", 10, bpm=120, mps=2),
    }
    for name, content in copies.items():
        bring(alex, {name: content})
    ask = assistant(alex.sync())

    assert ask.call("list_activities", columns="avg_bpm,name")["rows"] == [[120, None], [151, "With Bea"]]
    assert ask.call("get_training_summary")["total"]["sessions"] == 2
    linked = training(alex)
    linked.add_activity(2, "Run", average_heartrate=153)
    linked.sync()
    assert ask.call("list_activities", columns="avg_bpm")["rows"] == [[120], [153]]


def test_withheld_files_reach_no_answer_and_hide_no_other_copy(training, bring, assistant, cli):
    alex = training()
    alex.add_activity(1, stub=True)
    alex.add_activity(3)
    ask = assistant(alex.sync())
    before = ask.call("list_activities")["rows"]
    bring(alex, {"a.fit": fit_file(alex.at(1, 9), watts=333), "b.fit": fit_file(alex.at(2, 9), watts=333)})

    cli("athlete", "edit", "alex", "--no-share", "--source", "files")

    assert ask.call("list_activities")["rows"] == before
    assert marks_in(str(every_answer(ask, "alex", "latest", leave_out=["synced_at"])), "333") == []


def test_stravas_archive_fills_the_stubs_and_intervals_icu_keeps_the_series(training, bring, assistant):
    alex = training()
    by_id, by_time = alex.add_activity(3, stub=True), alex.add_activity(2, stub=True)
    own = alex.add_activity(6, icu_average_watts=180)
    alex.account.bests[own["id"]] = {"power": {300: 400, 1200: 190}}
    ask = assistant(alex.sync())
    fitness, abroad = column(ask.call("get_wellness"), "ctl"), alex.at(3, 15)
    table = [
        strava_row(by_id["id"], abroad, "Abroad", "Ride", "activities/1.fit"),
        strava_row(5, alex.at(2, 9), "Home", "Ride"),
    ]

    bring(alex, {"activities.csv": strava_table(table), "activities/1.fit": fit_file(abroad, watts=260)})
    bring(alex, {"extra.fit": fit_file(alex.at(1, 9), "Run", bpm=150)})

    assert [row[0] for row in ask.call("list_activities", columns="name")["rows"]] == [None, "Home", "Abroad", "Ride"]
    assert [ask.call("get_activity", activity_id=each["id"])["name"] for each in (by_id, by_time)] == ["Abroad", "Home"]
    for tool in ("list_activities", "get_training_summary", "get_wellness", "get_status", "get_best_efforts"):
        assert not any(words in ask.text(tool) for words in ("withheld", "Not in the imported")), tool
    bests = column(ask.call("get_best_efforts"), "watts")
    assert (bests["5 min"], bests["20 min"], bests["60 min"]) == (400, 260, 260)
    answer = ask.call("get_wellness")
    assert column(answer, "ctl") == fitness
    assert "are Intervals.icu's. load, ctl, atl and form may lack 1 activity of another source: f" in notes(answer)

    connections.disconnect(alex.connection)
    assert "this server's own" in notes(ask.call("get_wellness"))


@pytest.mark.parametrize("person", [PEOPLE[5], PEOPLE[2]], ids=["cyclist", "triathlete"])
def test_one_life_through_intervals_icu_and_through_files(simulator, sam, bring, assistant, person):
    life = populate(simulator, replace(person, has_ring=False, zone="UTC"), 28)
    linked = Training(add_athlete("linked"), simulator.intervals.accounts[person.name])
    account.connect(linked.athlete, linked.account.key, linked.account.id)
    thresholds.enter(sam.athlete, {"resting_hr": 50}, None)
    bring(sam, dict(fit_files(life, step_s=5)))

    theirs, ours = assistant(linked.sync()), assistant(sam)

    here, there = (each.call("list_activities", days_back=28)["totals"] for each in (ours, theirs))
    assert here | {"load": 0, "climb_m": 0} == there | {"load": 0, "climb_m": 0}
    assert here["climb_m"] == pytest.approx(there["climb_m"], rel=0.002)
    ctl = [each.call("get_training_readiness", date="yesterday")["ctl"] for each in (ours, theirs)]
    assert ctl[0] == pytest.approx(ctl[1], rel=0.03)
    # The recorded power is noisy around what was planted, which shows in short bests.
    here, there = (column(each.call("get_best_efforts", kind="power"), "watts") for each in (ours, theirs))
    for length in ("5 min", "10 min", "20 min", "30 min"):
        assert here[length] == pytest.approx(there[length], rel=0.025), length
    if person.name == "cam":
        here, there = (column(each.call("get_best_efforts", kind="pace"), "pace") for each in (ours, theirs))
        assert [here[length] for length in ("1 km", "5 km")] == [there[length] for length in ("1 km", "5 km")]


def paused_all_day(start):
    times = [*range(0, 1800, 5), *range(36_000, 37_800, 5)]
    return fit.encoded(fit.activity(start, "Ride", {"time": times, "heartrate": [130] * len(times)}))


def test_what_only_shares_a_time_is_no_copy(training, bring, assistant):
    alex = training()
    alex.add_activity(2, hour=7, elapsed_time=37_800)
    by_hand = [strava_row(n, alex.at(3, 12), kind, kind) for n, kind in enumerate(["Run", "Weight Training"], 1)]
    files = {f"lunch{ago}.fit": fit_file(alex.at(ago, 12), minutes=40, bpm=140) for ago in (1, 2)}
    files |= {f"commute{ago}.fit": paused_all_day(alex.at(ago, 7)) for ago in (1, 2)}

    bring(alex, files | {"activities.csv": strava_table(by_hand)})

    sessions = column(assistant(alex.sync()).call("get_metrics", metrics="sessions", days_back=4), "sessions")
    assert [sessions[str(alex.day(ago))] for ago in (3, 2, 1)] == [2, 2, 2]


def test_of_two_devices_the_one_with_power_counts_and_the_other_fills_in(sam, bring, assistant):
    trainer, watch = fit_file(sam.at(1, 9), "Other", watts=250), fit_file(sam.at(1, 9), minutes=80, bpm=150)
    bring(sam, {"trainer.fit": trainer, "watch.fit": watch})
    ask = assistant(sam)

    assert ask.call("list_activities", columns="type,avg_watts")["rows"] == [["Ride", 250]]
    assert column(ask.call("get_best_efforts", kind="hr"), "bpm")["20 min"] == 150


def test_a_sensor_that_failed_early_gives_no_load(sam, bring, assistant):
    thresholds.enter(sam.athlete, {"ftp": 300, "threshold_hr": 150, "threshold_speed": 3}, None)
    whole, count = even(120, bpm=150, mps=3), 120 * 12
    strap = whole | {"heartrate": [90] * 24 + [None] * (count - 24)}
    meter = whole | {"watts": [300] * 120 + [0] * (count - 120)}
    files = {"run.fit": (sam.at(2, 9), "Run", strap), "ride.fit": (sam.at(1, 9), "Ride", meter)}

    bring(sam, {name: fit.encoded(fit.activity(*each)) for name, each in files.items()})

    answer = assistant(sam).call("list_activities", columns="load,load_basis,avg_watts,avg_bpm", sort="start")
    assert answer["rows"] == [[200, "pace", None, None], [200, "heart rate, by an estimate", None, 150]]
    assert notes(answer).count("recorded for under half of the time") == 2


def test_a_ride_that_was_recorded_as_a_run_spoils_no_estimate(sam, bring, assistant):
    bring(sam, {f"{ago}.fit": fit_file(sam.at(ago, 9), "Run", 70, mps=3) for ago in (2, 3)})
    before = loads(assistant(sam))

    bring(sam, {"ride.fit": fit_file(sam.at(1, 9), "Run", mps=6), "ride.gpx": gpx_file(sam.at(1, 9), mps=6)})

    assert loads(assistant(sam)) == [*before, None]


def test_a_long_gap_between_imports_is_no_rest(sam, bring, assistant):
    for ago in (100, 10, 1):
        bring(sam, {"ride.fit": fit_file(sam.at(ago, 9), watts=200)})

    answer = assistant(sam).call("get_metrics", metrics="load,ctl", days_back=20)

    assert [column(answer, "load")[str(sam.day(ago))] for ago in (15, 5)] == [None, 0]
    assert "No import covers" in notes(answer)


def test_our_series_counts_the_stubs_of_a_source_that_is_disconnected(training, bring, assistant):
    alex = training()
    alex.add_activity(5, load=80, stub=True)
    ask = assistant(alex.sync())
    before = ask.call("get_training_readiness", date="-2d")["ctl"]
    bring(alex, {"ride.fit": fit_file(alex.at(1, 9), watts=200)})
    assert "may lack 1 activity" in notes(ask.call("project_fitness"))

    connections.disconnect(alex.connection)

    assert ask.call("get_training_readiness", date="-2d")["ctl"] == before > 0
