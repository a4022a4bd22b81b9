"""A synthetic life's export, through the tools."""

import math
from datetime import date

import pytest
from django.core.management import call_command

from tests.support.files import import_file
from tests.support.journal import note
from tests.support.mcp import column, rows
from tests.support.tasks import clear_cache
from wearables.basics.days import DAY
from wearables.models import Document, Task
from wearables.people.athletes import add_athlete
from wearables.simulator import people
from wearables.simulator.life import Life
from wearables.simulator.whoop import export
from wearables.sync.derive import rebuild
from wearables.tasks.running import attended
from wearables.transfer import imports

pytestmark = pytest.mark.usefixtures("direct", "transactional_db")


@pytest.fixture
def lived(clock):
    clock.move_to("2026-05-20T15:00:00+00:00")

    def begin(name, days):
        person = next(each for each in people.PEOPLE if each.name == name)
        athlete = add_athlete(name, timezone=person.zone)
        return athlete, Life(person, athlete.today(), days)

    return begin


def test_the_tools_tell_of_the_life(lived, assistant, bring):
    alex, life = lived("alex", 150)
    files, ask = export.files(life), assistant(alex)
    # The question was put only in the last 120 days, and another on all of them.
    since = str(life.today - 120 * DAY)
    lines = files[export.JOURNAL].splitlines(keepends=True)
    lines[-2] = lines[-2].replace("ill?,false", "ill?,true")
    bring(alex, files | {export.JOURNAL: "".join(each for each in lines if each > since or "alcohol" not in each)})

    nights = {str(day.day): day.night for day in life.days[-30:] if day.night}
    table = ask.call("get_metrics", metrics="avg_hrv,total_h", days_back=30)
    assert column(table, "avg_hrv") == {day: night.hrv for day, night in nights.items()}
    assert column(table, "total_h") == pytest.approx({day: n.asleep_s / 3600 for day, n in nights.items()}, abs=0.014)

    listed = ask.call("list_activities", days_back=14)
    done = [(f"{day.trained_at:%Y-%m-%dT%H:%M}", day.done.sport) for day in life.days[-14:] if day.done]
    assert [(each["start"][:16], each["type"]) for each in rows(listed)] == done[::-1]
    assert all(each["load"] > 0 for each in rows(listed))
    assert "only estimates" in str(listed)

    drank = [str(a.day) for a, b in zip(life.days[-60:], life.days[-59:], strict=False) if a.drank and b.night]
    assert [(each["day"], each["name"]) for each in rows(ask.call("get_tags", days_back=60))] == [
        (day, "alcohol") for day in drank
    ]
    effect = ask.call("analyze_effect", cause="alcohol", metrics="avg_hrv", days_back=150)
    low, high = effect["results"][0]["interval"]
    assert low < 100 * math.expm1(people.ALCOHOL_EFFECT) < high < 0
    assert effect["results"][0]["n"] <= 121
    assert "not answered are left out" in str(effect)
    sober = ask.call("get_metrics", metrics="avg_hrv", where="tag!=alcohol", days_back=150, sort="day", limit=1)
    assert sober["rows"][0][0] >= since
    assert ask.call("get_activity", activity_id="latest")["load_basis"] == "heart rate, by an estimate"
    # A day on which only the other question was answered is not one without either.
    neither = ask.call("get_metrics", metrics="avg_hrv", where="tag!=alcohol|sick", days_back=150, sort="day", limit=1)
    assert (neither["rows"][0][0] >= since, "No tag is called" in str(neither)) == (True, False)


def test_this_mornings_answers_count_and_the_cycle_needs_its_category(lived, assistant, bring):
    fay, life = lived("fay", 20)
    bring(fay, export.files(life))
    assert "tagged sick" in str(assistant(fay).call("get_training_readiness"))
    assert assistant(fay).call("get_training_readiness")["recovery"] == "unwell"

    bea, life = lived("bea", 30)
    bring(bea, export.files(life))
    assert rows(assistant(bea).call("get_tags")) == []
    assert "Unknown cause" in assistant(bea).error("analyze_effect", cause="period")
    assert {each["name"] for each in rows(assistant(bea, allow=["cycle"]).call("get_tags"))} == {"period"}


def test_it_outlives_a_cleared_cache_a_rebuild_and_our_export_and_an_undo_removes_it(lived, assistant, tmp_path):
    def answers(athlete):
        ask = assistant(athlete)
        return [ask.call(tool) for tool in ("get_sleep", "get_tags", "list_activities")]

    alex, life = lived("alex", 20)
    (tmp_path / "my_whoop_data.zip").write_bytes(export.zipped(life))
    import_file(alex, tmp_path / "my_whoop_data.zip", None)
    before = answers(alex)
    clear_cache(alex)
    rebuild(alex.connections.get())
    assert answers(alex) == before

    call_command("exportdata", "--athlete", "alex", "--output", str(tmp_path / "own.zip"))
    with attended(Task.Kind.UNDO, alex) as running:
        imports.undo(alex.imports.get().pk, running)
    assert not Document.objects.exists()
    import_file(alex, tmp_path / "own.zip", None)
    assert answers(alex) == before


def test_answers_name_the_file_that_has_hrv_until_it_comes(lived, assistant, bring):
    alex, life = lived("alex", 70)
    files, ask = export.files(life), assistant(alex)

    bring(alex, {export.SLEEPS: files[export.SLEEPS]})
    said = str(ask.call("get_metrics", metrics="avg_hrv", days_back=7)["notes"])
    assert (export.CYCLES in said, "No night" in said) == (True, False)
    bring(alex, {export.CYCLES: files[export.CYCLES]})
    assert export.CYCLES not in str(ask.call("get_metrics", metrics="avg_hrv", days_back=70))


def test_an_entry_in_our_journal_outweighs_a_no_and_does_not_double_a_yes(lived, assistant, bring):
    alex, life = lived("alex", 40)
    bring(alex, export.files(life))
    ask = assistant(alex)
    drank = {(life.today - date.fromisoformat(each["day"])).days for each in rows(ask.call("get_tags", days_back=20))}
    for ago in (min(drank), min(set(range(1, 20)) - drank)):
        note(alex, "Alcohol", ago)

    effect = ask.call("analyze_effect", cause="alcohol", metrics="avg_hrv", days_back=19)

    assert effect["days_with_cause"] == len(drank) + 1
