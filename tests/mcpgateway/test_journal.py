from datetime import date

import pytest

from tests.support.journal import note
from tests.support.mcp import column, notes, rows
from wearables.basics.cycle import is_cycle_tag
from wearables.basics.days import DAY, Span
from wearables.models import JournalEntry
from wearables.people.athletes import add_athlete
from wearables.queries.journal import kept_days
from wearables.simulator.oura import records


def test_an_athlete_with_no_source_has_their_entries_read(direct, assistant):
    sam, other = add_athlete("sam"), add_athlete("other")
    ask, today = assistant(sam), sam.today()
    note(other, "sauna", 1)
    assert "journal on sam's page" in ask.error("get_tags")

    note(sam, "travel", 40, until=2, comment="Font-Romeu")
    note(sam, "Sick", 0, comment="woke with a cough")

    assert [(row["name"], row["end"], row["source"]) for row in rows(ask.call("get_tags"))] == [
        ("travel", str(today - 2 * DAY), "journal"),
        ("Sick", None, "journal"),
    ]
    day = ask.call("explain_day")
    assert [(each["name"], each["until"]) for each in day["tags_before"]] == [("travel", str(today - 2 * DAY))]
    assert day["noted_that_day"] == [{"name": "Sick", "comment": "woke with a cough", "source": "journal"}]
    assert ask.call("get_training_readiness")["recovery"] == day["recovery"] == "unwell"
    assert "tagged sick" in ask.text("get_roster")


def test_a_tag_bears_on_the_next_night_and_only_days_of_a_kept_journal_are_without(direct, training, assistant):
    alex, drank = training(), [70, 66, 61, 55, 52, 46, 43, 37, 30]
    for ago in range(90):
        alex.set_wellness(ago, hrv=(40 if ago + 1 in drank else 60) + ago % 3)
    for ago in drank:
        note(alex.athlete, "alcohol", ago)
    ask = assistant(alex.sync())

    def nights(where):
        return set(column(ask.call("get_metrics", metrics="avg_hrv", where=where, days_back=90), "avg_hrv"))

    effect = ask.call("analyze_effect", cause="Alcohol", metrics="avg_hrv", days_back=90)

    assert nights("tag=alcohol") == {str(alex.day(ago - 1)) for ago in drank}
    assert nights("tag!=alcohol") == {str(alex.day(ago - 1)) for ago in range(30 - 14, 71) if ago not in drank}
    assert effect["days_with_cause"] == 9
    assert effect["results"][0]["estimate_ms"] == pytest.approx(-20, abs=1.5)
    assert f"Left out: {alex.day(90)} to {alex.day(71)}, {alex.day(15)} to {alex.day()}." in notes(effect)


def test_beside_a_ring_it_is_one_cause_and_it_is_read_when_the_ring_is_not(direct, ring, assistant):
    alex = ring()
    for ago in range(10):
        alex.add_night(ago)
    alex.add("enhanced_tag", *(records.enhanced_tag(alex.at(ago, 20), "tag_generic_alcohol") for ago in (1, 5)))
    note(alex.athlete, "Alcohol", 1)
    note(alex.athlete, "Alcohol", 8)
    note(alex.athlete, "late meal", 2)
    ask = assistant(alex.sync())

    assert [row["source"] for row in rows(ask.call("get_tags"))] == ["journal", "oura", "journal", "oura", "journal"]
    assert [row["name"] for row in rows(ask.call("get_tags", offset=3))] == ["alcohol", "Alcohol"]
    assert [each["name"] for each in ask.call("explain_day")["tags_before"]] == ["late meal", "alcohol"]
    assert ask.call("analyze_effect", cause="alcohol", metrics="total_h")["days_with_cause"] == 3
    assert "tags: alcohol (3), late meal (1)." in ask.error("analyze_effect", cause="beer")
    assert "ask without raw" in notes(ask.call("get_tags", raw=True))

    alex.athlete.allow("oura", False)
    alex.athlete.save()
    tags, day = ask.call("get_tags"), ask.call("explain_day")
    assert (tags["source"], tags["matched"], len(day["tags_before"])) == ("journal", 3, 2)
    assert "not shared" in notes(tags)
    assert "not shared" in notes(day)


def test_what_is_about_the_cycle_changes_no_answer_unless_that_is_granted(direct, training, assistant):
    alex = training()
    for ago in range(40):
        alex.set_wellness(ago, hrv=60 + ago % 3)
    entry = note(alex.athlete, "alcohol", 2)
    ask, granted = assistant(alex.sync()), assistant(alex, allow=["cycle"])
    calls = [
        *((tool, {}) for tool in ("get_tags", "explain_day", "get_roster")),
        ("get_metric_chart", {"metrics": "avg_hrv"}),
        *(("analyze_effect", {"cause": cause, "metrics": "avg_hrv"}) for cause in ("alcohol", "period")),
        *(("get_metrics", {"metrics": "avg_hrv", "where": where}) for where in ("tag!=alcohol", "tag~e")),
    ]
    before = [ask.result(tool, **arguments) for tool, arguments in calls]

    note(alex.athlete, "Period", 20, until=16)
    note(alex.athlete, "cramps", 0)
    entry.comment = "wine for PMS"
    entry.save()

    assert [ask.result(tool, **arguments) for tool, arguments in calls] == before
    assert granted.call("get_tags")["matched"] == 3
    assert "wine for PMS" in granted.text("explain_day")


def test_period_entries_give_the_phase_and_entries_are_marked_on_charts(transactional_db):
    from django.db.models import Q

    from wearables.access import authorise
    from wearables.charts import marks
    from wearables.queries import cycle

    sam = add_athlete("sam")
    note(sam, "period", 20, until=17)
    note(sam, "sauna", 1, comment="twice")
    closed, opened = (authorise(None, Q(), allow, for_assistant=True).athletes[0] for allow in ([], ["cycle"]))
    today, month = sam.today(), Span.ending(sam.today(), 30)

    assert cycle.luteal(closed, month) == {}
    # The last 13 days of 28.
    assert [day for day, is_on in cycle.luteal(opened, month).items() if is_on] == list(Span.ending(today, 6))
    assert marks.of_days(closed, month, [])[0] == [{"kind": "tag", "at": 28, "until": 28, "label": "sauna: twice"}]
    assert [(each["at"], each["until"]) for each in marks.of_days(opened, month, [])[0]] == [(9, 12), (28, 28)]


@pytest.mark.parametrize(
    ("noted", "kept"),
    [
        ([], []),
        ([(0, 0), (28, 28)], [(0, 42)]),
        ([(0, 0), (29, 29)], [(0, 14), (29, 43)]),
        ([(0, 60)], [(0, 14), (60, 74)]),
        ([(95, 120)], [(95, 100)]),
    ],
)
def test_when_a_journal_was_being_kept(noted, kept):
    def spans(pairs):
        return [Span(first + a * DAY, first + b * DAY) for a, b in pairs]

    first = date(2025, 1, 1)
    assert kept_days(spans(noted), today=first + 100 * DAY) == spans(kept)


def test_which_typed_names_are_about_the_cycle():
    assert all(map(is_cycle_tag, ["Period", "period day 2", "Cramps!", "heavy flow", "HRT", "ｐｍｓ", "règles"]))
    assert not any(map(is_cycle_tag, ["leg cramps", "cycle to work", "yoga flow", "taper period", "alcohol"]))


@pytest.mark.parametrize(
    ("text", "is_withheld"),
    [
        *((text, True) for text in ("long period", "Cycle start", "day 1 of cycle", "CD1", "🩸", "heavy flow day")),
        *((text, True) for text in ("bad cramps", "first period of the year", "that time of the month", "ovary pain")),
        *((text, False) for text in ("sleeping pill", "cycle 40 km", "after a long period of rest", "calf cramps")),
    ],
)
def test_a_journals_own_ways_of_saying_it_are_screened_in_tags_and_comments(text, is_withheld):
    entry = JournalEntry(name=text, comment=text)
    assert (entry.about_cycle, entry.comment_about_cycle) == (is_withheld, is_withheld)


def test_a_tag_that_has_a_metrics_name_can_be_asked_for(direct, training, assistant):
    alex, noted = training(), [70, 66, 61, 55, 52, 46, 43, 37, 30]
    for ago in range(90):
        alex.set_wellness(ago, hrv=60 + ago % 3, steps=5000 + 100 * (ago % 7))
    for ago in noted:
        note(alex.athlete, "steps", ago)
    ask = assistant(alex.sync())

    assert "pass tag=steps" in notes(ask.call("analyze_effect", cause="steps", metrics="avg_hrv", days_back=90))
    assert ask.call("analyze_effect", cause="tag=steps", metrics="avg_hrv", days_back=90)["days_with_cause"] == 9
