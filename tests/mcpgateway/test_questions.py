"""What a coach and a self-coached athlete ask, one call each, against what the simulator planted."""

import json
import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from statistics import mean

import pytest

from tests.support.mcp import Assistant, column, notes, rows
from tests.support.people import Training
from wearables.athletes import add_athlete
from wearables.providers.intervals.account import connect
from wearables.providers.registry import PROVIDERS
from wearables.simulator import people
from wearables.simulator.intervals.records import FTP
from wearables.simulator.life import Life
from wearables.simulator.populate import populate
from wearables.simulator.server import Simulator

# A Wednesday, and already Thursday in Auckland.
NOW = datetime(2026, 7, 29, 17, tzinfo=UTC)
DAY = timedelta(days=1)
BUDGETS = {"get_roster": 3000, "get_sleep": 4000, "get_wellness": 5000}
ANY_RESULT = 20_000
SLEEP_NEED_H = 8
QUESTIONS = []


def question(check):
    QUESTIONS.append(check)
    return check


@dataclass
class Squad:
    simulator: Simulator
    client: Assistant
    lives: dict[str, Life]
    training: dict[str, Training]

    def ask(self, tool, **arguments):
        text = self.client.text(tool, **arguments)
        assert len(text.encode()) <= BUDGETS.get(tool, ANY_RESULT)
        answer = json.loads(text)
        assert answer.get("athlete") == arguments.get("athlete")
        return answer

    def roster(self):
        return {row["athlete"]: row for row in rows(self.ask("get_roster"))}

    def findings(self, tool, **arguments):
        return {each["metric"]: each for each in self.ask(tool, **arguments)["results"]}


@pytest.fixture
def squad(ring, assistant, simulator, clock, monkeypatch):
    clock.move_to(NOW)
    for name, provider in PROVIDERS.items():
        monkeypatch.setitem(PROVIDERS, name, replace(provider, history_start=NOW.date() - 400 * DAY))
    lives, training = {}, {}
    for person in people.PEOPLE:
        name = person.name
        lives[name] = populate(simulator, person, 366 if name == "alex" else 130)
        if person.has_ring:
            wearer = ring(name, zone=person.zone)
            wearer.account.records = simulator.oura.accounts[name].records
            athlete = wearer.sync().athlete
        else:
            athlete = add_athlete(name, timezone=person.zone)
        connect(athlete, f"sim-key-{name}", "0")
        training[name] = Training(athlete, simulator.intervals.accounts[name]).sync()
    return Squad(simulator, assistant(*training.values(), allow=["cycle"]), lives, training)


def test_each_question_takes_one_call_and_finds_what_was_planted(squad, subtests):
    assert len(QUESTIONS) == 25
    for check in QUESTIONS:
        with subtests.test(check.__name__):
            check(squad)


def hours(days):
    return [day.night.asleep_s / 3600 for day in days if day.night]


def between(life, first, last):
    return [day for day in life.days if first <= day.day <= last]


def percent(on_log_scale):
    return 100 * math.expm1(on_log_scale)


def assert_found(finding, planted):
    low, high = finding["interval"]
    assert finding["verdict"] == ("increase" if planted > 0 else "decrease"), finding
    assert low <= planted <= high, finding


def fitness(life, planned=()):
    """(ctl, atl) by day, from what was done and then from `planned`. Gym work tires, but builds no fitness."""
    ctl = atl = 0.0
    by_day = {}
    for day, workout in [*((day.day, day.done) for day in life.days[: -1 if planned else None]), *planned]:
        load = workout.load if workout else 0
        ctl += (load * (workout is not None and workout.sport != "WeightTraining") - ctl) * -math.expm1(-1 / 42)
        atl += (load - atl) * -math.expm1(-1 / 7)
        by_day[day] = ctl, atl
    return by_day


def assert_form(answer, life):
    ctl, atl = fitness(life)[life.today]
    assert [answer["ctl"], answer["atl"], answer["form"]] == pytest.approx([ctl, atl, ctl - atl], abs=0.11)


def assert_night(answer, night):
    assert {key: figures["value"] for key, figures in answer["last_night"].items()} == pytest.approx(
        {
            "avg_hrv": night.hrv,
            "lowest_hr": night.lowest_hr,
            "avg_breath": night.breath,
            "temp_deviation_c": night.temperature,
            "total_h": night.asleep_s / 3600,
        },
        abs=0.051,
    )


@question
def who_needs_me_this_week(squad):
    roster = squad.roster()

    assert list(roster)[:3] == ["fay", "eli", "dev"]
    assert [name for name, row in roster.items() if row["reasons"] != "none"] == ["fay", "eli", "dev"]
    assert {name: row["day"] for name, row in roster.items()} == {n: str(life.today) for n, life in squad.lives.items()}


@question
def is_anyone_falling_ill(squad):
    roster = squad.roster()

    assert [name for name, row in roster.items() if row["flag"]] == ["fay"]
    assert all(sign in roster["fay"]["reasons"] for sign in ("HRV low", "pulse high", "temperature high"))
    assert roster["eli"]["flag"] is None
    for name, life in squad.lives.items():
        night = life.days[-1].night
        assert roster[name]["hrv_ms"] == (night.hrv if night else None)


@question
def who_missed_planned_sessions(squad):
    roster = squad.roster()

    for name, life in squad.lives.items():
        due = [day for day in life.days[-8:-1] if day.planned]
        assert (roster[name]["sessions_planned"], roster[name]["missed"]) == (len(due), sum(not d.done for d in due))
    assert roster["dev"]["missed"] == 5
    assert roster["eli"]["unknown"] == 4


@question
def fitness_fatigue_and_form_for_everyone(squad):
    roster = squad.roster()

    for name, life in squad.lives.items():
        assert_form(roster[name], life)


@question
def fitness_over_eight_weeks(squad):
    life = squad.lives["bea"]
    expected = {str(day): ctl for day, (ctl, _) in fitness(life).items() if day > life.today - 56 * DAY}

    answer = squad.ask("get_metrics", athlete="bea", metrics=["ctl", "atl", "form"], days_back=56)

    assert column(answer, "ctl") == pytest.approx(expected, abs=0.06)
    assert answer["stats"]["ctl"]["mean"] == pytest.approx(mean(expected.values()), abs=0.06)


@question
def is_she_recovered_for_the_run(squad):
    life = squad.lives["bea"]

    answer = squad.ask("get_training_readiness", athlete="bea")

    assert answer["flag"] is False
    assert_night(answer, life.days[-1].night)
    assert_form(answer, life)
    assert [session["name"] for session in answer["plan"]] == [life.days[-1].planned.name]


@question
def has_the_power_curve_improved(squad):
    answer = squad.ask("get_best_efforts", athlete="alex", kind="power", days_back=180)

    twenty_minutes = next(row for row in rows(answer) if row["duration"] == "20 min")
    assert twenty_minutes["change_pct"] == pytest.approx(100 * people.YEARLY_GAIN * 180 / 365, abs=1.5)


@question
def will_he_be_fresh_on_race_day(squad):
    life = squad.lives["cam"]
    until_race = life.person.races_in_days
    # The taper keeps one session in the last week, three days out.
    ahead = [
        (
            life.today + n * DAY,
            life.plan_for(life.today + n * DAY) if until_race - n > 7 or until_race - n == 3 else None,
        )
        for n in range(until_race)
    ]
    ctl, atl = fitness(life, ahead)[ahead[-1][0]]

    (race,) = [row for row in rows(squad.ask("get_events", athlete="cam")) if row["category"] == "RACE_A"]

    assert race["day"] == str(life.today + until_race * DAY)
    assert [race["race_ctl"], race["race_form"]] == pytest.approx([ctl, ctl - atl], abs=0.11)


@question
def did_the_repeats_hit_their_targets(squad):
    session = [each for each in squad.training["alex"].account.activities if each["name"] == "Threshold 4x8"][-1]

    answer = squad.ask("get_activity_intervals", athlete="alex", activity_id=session["id"])

    repeats = [(row["avg_watts"], row["result"]) for row in rows(answer) if row["type"] == "WORK"]
    assert repeats == [(FTP, "on target")] * 3 + [(round(FTP * (1 - people.LAST_REPEAT_FADE)), "under")]


@question
def is_the_intensity_mix_right(squad):
    done = [day.done for day in squad.lives["alex"].days[-28:] if day.done]
    at_threshold = 100 * sum(8 * each.repeats for each in done) / sum(each.minutes for each in done)

    total = squad.ask("get_training_summary", athlete="alex", days_back=28)["total"]

    assert [total["easy_pct"], total["moderate_pct"], total["hard_pct"]] == pytest.approx(
        [100 - at_threshold, at_threshold, 0], abs=0.51
    )


@question
def how_much_of_the_plan_was_done_this_month(squad):
    life = squad.lives["dev"]
    first = life.today.replace(day=1)
    due = [day for day in between(life, first, life.today - DAY) if day.planned]
    done = [day.done for day in due if day.done]

    total = squad.ask("get_training_summary", athlete="dev", start_date=str(first), bucket="month")["total"]

    assert (total["done"], total["missed"], total["to_come"]) == (len(done), len(due) - len(done), 1)
    assert total["done_pct"] == round(100 * len(done) / len(due))
    assert total["load"] == sum(each.load for each in done)


@question
def how_did_i_sleep_last_week(squad):
    week = squad.lives["alex"].days[-7:]

    answer = squad.ask("get_sleep", athlete="alex")

    assert list(column(answer, "total_h").values()) == pytest.approx(hours(week), abs=0.0051)
    assert column(answer, "avg_hrv") == {str(day.day): day.night.hrv for day in week}
    assert answer["stats"]["total_h"]["mean"] == pytest.approx(mean(hours(week)), abs=0.0051)


@question
def hard_session_today_or_rest(squad):
    life = squad.lives["cam"]
    planned = life.days[-1].planned

    answer = squad.ask("get_training_readiness", athlete="cam")

    assert (answer["date"], answer["flag"]) == (str(life.today), False)
    assert [(each["name"], each["load"], each["status"]) for each in answer["plan"]] == [
        (planned.name, planned.load, "planned")
    ]
    assert_form(answer, life)


@question
def is_my_hrv_really_trending(squad):
    found = squad.findings("analyze_trend", athlete="cam")

    assert_found(found["avg_hrv"], percent(squad.lives["cam"].person.hrv_rise_in_90_days))
    assert found["avg_hrv"]["n"] == len(hours(squad.lives["cam"].days[-90:]))
    assert found["total_h"]["verdict"] == found["lowest_hr"]["verdict"] == "cannot_tell"


@question
def am_i_getting_sick(squad):
    answer = squad.ask("get_training_readiness", athlete="fay")

    assert answer["flag"] is True
    assert_night(answer, squad.lives["fay"].days[-1].night)
    assert [figures["status"] for figures in answer["last_night"].values()] == ["low", "high", "high", "high", "normal"]
    assert answer["stayed_normal"] == ["sleep"]
    assert answer["marks"] == []


@question
def why_was_my_readiness_low_that_day(squad):
    days = squad.lives["alex"].days[-90:]
    after_drink = [(before, day) for before, day in pairwise(days) if before.drank and day.night]
    before, day = min(after_drink, key=lambda pair: pair[1].night.hrv)
    trained = [each.done.load for each in between(squad.lives["alex"], day.day - 3 * DAY, before.day) if each.done]

    answer = squad.ask("explain_day", athlete="alex", date=str(day.day))

    assert_night(answer, day.night)
    assert answer["last_night"]["avg_hrv"]["status"] == "low"
    assert "HRV low" in answer["summary"]
    assert {"name": "alcohol", "evening_of": str(before.day)} in answer["tags_before"]
    assert [each["load"] for each in answer["training_before"] if "load" in each] == trained[::-1]


@question
def how_does_load_affect_my_sleep_and_hrv(squad):
    found = squad.findings("analyze_effect", athlete="alex", cause="load", days_back=365)

    assert "50 more load" in found["avg_hrv"]["sentence"]
    assert_found(found["avg_hrv"], percent(people.LOAD_EFFECT_PER_100 / 2))
    assert found["total_h"]["verdict"] == "cannot_tell"


@question
def do_late_workouts_cost_me_recovery(squad):
    answer = squad.ask("analyze_effect", athlete="alex", cause="late_workout")

    found = {each["metric"]: each for each in answer["results"]}
    assert answer["days_with_cause"] == sum(day.trained_late for day in squad.lives["alex"].days[-181:-1])
    assert_found(found["avg_hrv"], percent(people.LATE_WORKOUT_EFFECT))
    assert found["total_h"]["verdict"] == found["lowest_hr"]["verdict"] == "cannot_tell"


@question
def what_does_alcohol_do_to_me(squad):
    answer = squad.ask("analyze_effect", athlete="alex", cause="Alcohol")

    found = {each["metric"]: each for each in answer["results"]}
    assert answer["days_with_cause"] == sum(day.drank for day in squad.lives["alex"].days[-181:-1])
    assert_found(found["avg_hrv"], percent(people.ALCOHOL_EFFECT))
    assert_found(found["lowest_hr"], 4)
    assert_found(found["total_h"], -0.4)
    assert "associations" in notes(answer)


@question
def did_my_new_habit_work(squad):
    life = squad.lives["alex"]
    change = life.today - life.person.habit_days_ago * DAY

    found = squad.findings("compare_periods", athlete="alex", change_date=str(change))

    assert_found(found["total_h"], people.HABIT_EXTRA_SLEEP_H)
    assert found["total_h"]["means"] == pytest.approx(
        {
            "before": mean(hours(between(life, change - 27 * DAY, change))),
            "after": mean(hours(between(life, change + DAY, change + 28 * DAY))),
        },
        abs=0.0051,
    )
    assert found["avg_hrv"]["verdict"] == "cannot_tell"


@question
def this_week_against_last_week(squad):
    life = squad.lives["alex"]
    monday = life.today - life.today.weekday() * DAY

    answer = squad.ask("get_training_summary", athlete="alex", start_date=str(monday - 7 * DAY), with_sleep=True)

    assert answer["partial"] == [str(monday)]
    for row, start in zip(rows(answer), (monday - 7 * DAY, monday), strict=True):
        week = between(life, start, start + 6 * DAY)
        assert (row["week"], row["load"]) == (str(start), sum(day.done.load for day in week if day.done))
        assert row["total_h"] == pytest.approx(mean(hours(week)), abs=0.0051)
        assert row["avg_hrv"] == pytest.approx(mean(day.night.hrv for day in week if day.night), abs=0.51)


@question
def what_is_my_sleep_debt_and_how_regular_am_i(squad):
    life = squad.lives["alex"]
    fortnight = life.days[-14:]
    naps_s = sum(
        record["total_sleep_duration"]
        for record in squad.simulator.oura.accounts["alex"].records["sleep"]
        if record["type"] == "sleep" and record["day"] >= str(fortnight[0].day)
    )
    # Two nights differ by how far their starts and their ends moved. This leaves out the time awake in bed.
    moved_s = []
    for before, day in pairwise(fortnight):
        if before.night and day.night:
            start = (day.night.in_bed_at - before.night.in_bed_at - DAY).total_seconds()
            moved_s.append(abs(start) + abs(start + day.night.asleep_s - before.night.asleep_s))

    answer = squad.ask("get_metrics", athlete="alex", metrics=["sleep_debt_h", "sleep_regularity"], days_back=1)

    (today,) = rows(answer)
    debt = sum(SLEEP_NEED_H - night for night in hours(fortnight)) - naps_s / 3600
    assert today["sleep_debt_h"] == pytest.approx(debt, abs=0.06)
    assert today["sleep_regularity"] == pytest.approx(100 - 200 * mean(moved_s) / DAY.total_seconds(), abs=3)


@question
def show_a_year_of_sleep_and_fitness(squad):
    life = squad.lives["alex"]

    result = squad.client.result("get_metric_chart", athlete="alex", metrics=["total_h", "ctl"], days_back=365)

    blocks = {block["type"]: block for block in result["content"]}
    assert blocks["image"]["mimeType"] == "image/png"
    assert len(blocks["text"]["text"].encode()) <= ANY_RESULT
    figures, year = json.loads(blocks["text"]["text"])["metrics"], hours(life.days[-365:])
    assert (figures["total_h"]["n"], figures["total_h"]["mean"]) == (len(year), pytest.approx(mean(year), abs=0.0051))
    assert figures["ctl"]["last_value"] == pytest.approx(fitness(life)[life.today][0], abs=0.06)


@question
def is_this_dip_my_cycle_or_fatigue(squad):
    luteal = [day for day in squad.lives["bea"].days[-60:] if day.night and day.cycle_day > 15]
    dip = min(luteal, key=lambda day: day.night.hrv)

    answer = squad.ask("explain_day", athlete="bea", date=str(dip.day))

    assert_night(answer, dip.night)
    assert answer["cycle_phase"] == "luteal"
    assert "luteal" in answer["possible_reason"]
    assert "breathing" in answer["stayed_normal"]


# Last, since it breaks a connection.
@question
def whose_data_stopped_and_is_it_the_ring_or_the_sync(squad):
    squad.training["cam"].account.key = "sim-key-replaced"
    squad.training["cam"].sync()
    last_worn = max(day.day for day in squad.lives["eli"].days if day.night)

    roster = squad.roster()

    assert roster["eli"]["night"] == str(last_worn)
    assert "the ring is not worn" in roster["eli"]["reasons"]
    assert [name for name, row in roster.items() if "sync broken" in (row["reasons"] or "")] == ["cam"]
