from datetime import timedelta

import pytest

from tests.support.everything import every_call
from tests.support.marks import marks_in
from tests.support.mcp import column, notes, rows, view_of
from wearables.models import User

pytestmark = pytest.mark.usefixtures("direct")


def test_multi_day_events_match_by_overlap_and_end_exclusively(training, assistant):
    alex = training()
    alex.add_event(200, "INJURED", "Knee", days=201)
    alex.add_event(3, "SICK", "Cold", days=3)
    alex.add_event(-28, "NOTE", "Last day in view")
    alex.add_event(-29, "NOTE", "Too late")
    ask = assistant(alex.sync())

    assert [row["name"] for row in rows(ask.call("get_events"))] == ["Knee", "Last day in view"]
    assert [mark["name"] for mark in ask.call("get_training_readiness")["marks"]] == ["Knee"]
    assert [mark["name"] for mark in ask.call("get_training_readiness", date="yesterday")["marks"]] == ["Knee", "Cold"]


def test_sessions_are_done_missed_unknown_or_planned(training, assistant, clock):
    alex = training()
    plans = [alex.add_event(days_ago) for days_ago in (4, 3, 2, 1, 0)]
    alex.add_activity(4, paired_event_id=plans[0]["id"])
    alex.add_activity(3, "Run")
    alex.add_activity(2, stub=True)
    alex.add_activity(1, "VirtualRide")
    ask = assistant(alex.sync())

    def statuses():
        return list(column(ask.call("get_events", days_back=14), "status").values())

    assert statuses() == ["done", "missed", "unknown", "done", "planned"]
    clock.shift(timedelta(days=2))
    assert statuses()[-1] == "unknown"


def test_a_race_has_the_form_of_the_evening_before(training, assistant):
    alex = training()
    alex.add_event(-10, "RACE_A", "Nationals", icu_training_load=400)
    alex.set_wellness(-9, ctl=60, atl=45)

    (race,) = rows(assistant(alex.sync()).call("get_events"))

    assert (race["race_ctl"], race["race_form"]) == (60, 15)


def test_hidden_workouts_are_only_for_those_who_manage_the_athlete(training, assistant):
    alex = training()
    coach, athlete = User.objects.create_user("coach"), User.objects.create_user("alex")
    alex.athlete.coaches.add(coach)
    alex.athlete.user = athlete
    alex.athlete.save()
    hidden = alex.add_event(0, name="Surprise", hide_from_athlete=True)
    alex.account.folders = [{"children": [{"id": 5, "name": "Surprise", "hide_from_athlete": True}]}]
    ride = alex.add_activity(0, hour=0, paired_event_id=hidden["id"])
    alex.sync()
    paths = ("/events", f"/events/{hidden['id']}", "/workouts")
    calls = [*every_call(ride["id"]), ("list_workouts", {"workout_id": "5"})]
    calls += [("intervals_get_raw", {"path": "/athlete/{athlete}" + path, "params": "fields=name"}) for path in paths]

    def telling(user):
        ask = assistant(alex, user=user)
        return [
            tool
            for tool, arguments in calls
            if "chart" not in tool and "Surprise" in str(ask.result(tool, **arguments))
        ]

    assert telling(athlete) == []
    assert len(telling(coach)) == 10


def test_projections_leave_out_workouts_that_are_hidden_from_the_caller(training, assistant):
    alex = training()
    alex.athlete.user = User.objects.create_user("alex")
    alex.athlete.save()
    alex.add_activity(1)
    alex.add_event(-4)
    ask = assistant(alex.sync(), user=alex.athlete.user)
    question = {"metrics": "ctl,atl,form,ramp_rate,load", "start_date": "+1d", "end_date": "+12d"}
    before = ask.call("get_metrics", **question)["rows"]
    drawn = view_of(ask.result("get_training_load_chart", end_date="+12d"))

    alex.add_event(-2, icu_training_load=333, hide_from_athlete=True)
    alex.add_event(-3, "RACE_A", "Surprise", hide_from_athlete=True)
    alex.sync()

    assert ask.call("get_metrics", **question)["rows"] == before
    assert view_of(ask.result("get_training_load_chart", end_date="+12d")) == drawn
    assert marks_in(ask.text("intervals_get_raw", path=f"/athlete/{{athlete}}/wellness/{alex.day(-2)}"), "333") == []
    assert column(assistant(alex).call("get_metrics", **question), "load")[str(alex.day(-2))] == 333


def test_a_token_ride_does_not_complete_a_long_one(training, assistant):
    alex = training()
    for days_ago, sport, minutes in ((3, "Ride", 10), (2, "EBikeRide", 180), (1, "Ride", 170)):
        alex.add_event(days_ago, type="VirtualRide", moving_time=180 * 60)
        alex.add_activity(days_ago, sport, minutes=minutes, load=minutes)

    found = rows(assistant(alex.sync()).call("get_events", days_back=7))

    assert [(row["status"], row["paired_by_day_and_sport"]) for row in found] == [("missed", None)] * 2 + [
        ("done", True)
    ]


def test_words_about_the_cycle_need_the_category_but_training_periods_do_not(training, assistant):
    alex = training()
    alex.add_event(0, "NOTE", "Period day 1", description="menstrual cramps")
    alex.add_event(0, "NOTE", "Base period begins")
    ride = alex.add_activity(1, name="PMS spin", description="cramps, period due")
    ask = assistant(alex.sync())

    replies = ask.text("get_events") + ask.text("intervals_get_raw", path="/athlete/{athlete}/events")
    replies += ask.text("list_activities") + ask.text("get_activity", activity_id=ride["id"])

    assert [word for word in ("Period day", "cramps", "PMS", "Base period") if word in replies] == ["Base period"]


def test_races_done_and_to_come_in_one_call_and_an_empty_answer_says_why(training, assistant):
    alex = training()
    alex.add_event(200, "RACE_B", "Spring 10k")
    alex.add_activity(200, "Run", minutes=41.5, race=True)
    alex.add_activity(90, "Run", name="Parkrun", race=True)
    alex.add_activity(80, "Run", name='"race":true', race=False)
    alex.add_event(-300, "RACE_A", "Marathon")
    alex.add_event(-3)
    ask = assistant(alex.sync())

    found = rows(ask.call("get_events", category="Races"))

    assert [(row["name"], row["status"], row["elapsed_done"], row["days_to_go"]) for row in found] == [
        ("Spring 10k", "done", "41:30", None),
        ("Parkrun", "done", "1:00:00", None),
        ("Marathon", "planned", None, 300),
    ]
    assert ask.call("get_events", category="race_a|workout", end_date="+1y")["matched"] == 2
    assert f"The next is on {alex.day(-3)}" in notes(ask.call("get_events", days_back=7))
    assert "on any date. It has RACE_A, RACE_B, WORKOUT" in notes(ask.call("get_events", category="sick"))
    assert "race, workout" in ask.error("get_events", category="party")


def test_a_workouts_steps_come_by_its_day_or_its_id(training, assistant):
    alex = training()
    alex.account.sport_settings[0]["indoor_ftp"] = 200
    repeat = {"reps": 2, "steps": [{"duration": 480, "power": {"units": "%ftp", "value": 100}}, {"duration": 120}]}
    words = "Stay seated. " * 40
    alex.add_event(-3, workout_doc={"steps": [repeat]}, description=words)
    indoors = alex.add_event(-4, workout_doc={"steps": [repeat]}, indoor=True)
    ask = assistant(alex.sync())

    first, second = rows(ask.call("get_events", start_date=f"{alex.day(-3):%A}"))

    assert (first["steps"], first["description"]) == (["8:00 at 290 W", "2:00"] * 2, words.strip())
    assert (second["steps"], second["event_id"]) == (None, str(indoors["id"]))
    assert ask.call("get_events", event_id=indoors["id"])["steps"] == ["8:00 at 200 W", "2:00"] * 2
