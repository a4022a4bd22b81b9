"""One line registers a source, and everything that is built on roles serves it."""

import json
from datetime import datetime, time, timedelta

import pytest
from django.core.management import call_command

from tests.support.everything import every_call
from tests.support.files import import_file, read_zip, write_csv, write_zip
from tests.support.mcp import column, notes, rows
from tests.support.oauth import Visitor
from tests.support.tasks import clear_cache, outcome, settle
from wearables.basics.errors import UserError
from wearables.models import Detail, Document, Task
from wearables.people.athletes import add_athlete, edit_athlete
from wearables.providers import registry
from wearables.simulator.oura import records as ring_records
from wearables.sync.derive import rebuild
from wearables.tasks.running import attended
from wearables.transfer import imports

pytestmark = pytest.mark.usefixtures("stored_directly")

# What no source but Intervals.icu has yet.
NOT_SERVED = {
    *("get_sport_settings", "get_wellness", "get_events", "project_fitness", "get_best_efforts", "get_gear"),
    *("list_workouts", "get_training_load_chart", "get_best_effort_chart", "intervals_get_raw"),
}
NOT_MEASURED = {"get_readiness", "get_daily_activity", "get_heartrate", "get_spo2", "get_stress", "get_heart_health"}


@pytest.fixture(autouse=True)
def register(monkeypatch, short_history):
    built_in = registry.providers()

    def one_line(name):
        monkeypatch.setattr(registry, "SOURCES", [*registry.SOURCES[:2], f"tests.support.toy.{name}"])
        # The others keep their short history.
        for key, provider in built_in.items():
            monkeypatch.setitem(registry.providers(), key, provider)

    one_line("TOY")
    return one_line


def day(athlete, days_ago):
    return athlete.today() - timedelta(days=days_ago)


def nights(athlete, days_ago, hours=6.5):
    return [
        {"id": f"n{n}", "day": str(day(athlete, n)), "total_h": hours, "avg_hrv": 60 + n % 3, "lowest_hr": 48}
        for n in days_ago
    ]


def workout(athlete, days_ago, hour, sport="Run", minutes=30, minute=0, pulse=150):
    start = datetime.combine(day(athlete, days_ago), time(hour, minute), athlete.zone)
    seconds = list(range(0, minutes * 60 + 1, 5))
    streams = {"time": seconds, "distance": [4 * at for at in seconds]}
    streams |= {"heartrate": [pulse] * len(seconds), "lat": [51.5] * len(seconds), "lng": [7.5] * len(seconds)}
    about = {"id": f"toy-{days_ago}-{hour}", "day": str(start.date()), "start": start.isoformat()}
    return about | {"sport": sport, "minutes": minutes, "streams": streams}


@pytest.fixture
def toy_file(tmp_path):
    def write(name="watch.toy", **content):
        (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / name

    return write


@pytest.fixture
def alex(coach, toy_file, clock):
    """With a toy and nothing else: 60 nights, and half an hour's run on every second day."""
    athlete = add_athlete("alex", timezone="UTC")
    athlete.coaches.add(coach)
    runs = [workout(athlete, n, 9) for n in range(1, 60, 2)]
    tags = [{"id": f"t{n}", "day": str(day(athlete, n)), "name": "sauna"} for n in (1, 50)]
    import_file(athlete, toy_file(nights=nights(athlete, range(60)), workouts=runs, tags=tags), None)
    return athlete


def exported(server, coach, athlete, path):
    path.write_bytes(Visitor(server).become(coach).post(f"/athletes/{athlete.pk}/export/").content)
    return path


def test_every_tool_serves_it_or_names_the_source_that_would(alex, assistant):
    ask = assistant(alex)
    for name, arguments in every_call("toy-1-9"):
        arguments |= {"split": "km"} if name == "get_activity_intervals" else {}
        result = ask.result(name, **arguments)
        text = next(block["text"] for block in result["content"] if block["type"] == "text")
        if name in NOT_SERVED | NOT_MEASURED or "raw" in arguments:
            advice = "connection: add it" if name in NOT_SERVED else "Toy cannot give"
            advice = "raw gives only Oura's records" if "raw" in arguments else advice
            assert (result.get("isError"), advice in text) == (True, True), (name, text)
        else:
            assert not result.get("isError"), (name, text)
            assert "toy" in text or name == "get_roster", (name, text)
            assert ("image" in str([block["type"] for block in result["content"]])) == name.endswith("_chart")


def test_its_figures_are_in_the_answers(alex, assistant):
    ask, yesterday = assistant(alex), str(day(alex, 1))

    assert set(column(ask.call("get_sleep"), "total_h").values()) == {6.5}
    assert ask.call("get_night")["avg_hrv"] == 60
    assert ask.read("wearables://alex/yesterday")["rows"][0][:2] == [yesterday, 6.5]
    assert ask.call("get_training_readiness")["last_night"]["avg_hrv"]["source"] == "toy"
    explained = ask.call("explain_day")
    assert [each["start"][:10] for each in explained["training_before"]] == [yesterday, str(day(alex, 3))]
    assert explained["tags_before"] == [{"name": "sauna", "evening_of": yesterday}]
    assert rows(ask.call("get_roster"))[0]["total_h"] == 6.5
    assert rows(ask.call("get_roster", days_back=7, metrics="distance_km"))[0]["distance_km"] == 28.8
    totals = ask.call("list_activities", days_back=8)["totals"]
    assert totals == {"activities": 4, "moving_h": 2, "distance_km": 28.8, "climb_m": 40, "load": 120}
    total = ask.call("get_training_summary", days_back=8)["total"]
    assert (total["sessions"], total["time_h"], total["load"]) == (4, 2, 120)
    table = ask.call("get_metrics", metrics="load,distance_km", days_back=4)
    assert table["rows"][:3] == [[str(day(alex, 3)), 30, 7.2], [str(day(alex, 2)), 0, 0], [yesterday, 30, 7.2]]
    latest = ask.call("get_activity", activity_id="latest")
    assert (latest["id"], latest["climb_m"], latest["night_before"]["total_h"]) == ("toy-1-9", 10, 6.5)
    streams = ask.call("get_activity_streams", activity_id="yesterday")
    assert (streams["summary"]["heartrate"]["mean"], "latlng" in streams["available"]) == (150, False)
    assert (
        "latlng" in assistant(alex, allow=["location"]).call("get_activity_streams", activity_id="latest")["available"]
    )
    assert rows(ask.call("get_activity_intervals", activity_id="latest", split="km"))[0]["duration"] == "4:10"
    assert "Toy gives no intervals" in ask.error("get_activity_intervals", activity_id="latest")


def test_its_pages_and_charts_and_erasing_it(alex, server, coach, operator, assistant):
    visitor, here = Visitor(server).become(coach), f"/athletes/{alex.pk}/"

    assert "6h 30m" in visitor.get("/").text
    page = visitor.get(here).text
    assert [part in page for part in ('data-provider="toy"', "6h 30m", "7.2", '<option value="toy"')] == [True] * 4
    assert [visitor.get(f"{here}{name}.png").content[:4] for name in ("sleep", "hrv")] == [b"\x89PNG"] * 2
    admin = Visitor(server).become(operator)
    assert "Toy" in admin.get(f"/admin/wearables/connection/{alex.connections.get().pk}/change/").text

    assert visitor.post(f"{here}erase/toy/", {"confirmation": "alex"}).status_code == 302
    settle()
    assert (Document.objects.count(), Detail.objects.count()) == (0, 0)
    assert "has nothing from Toy: import its files" in assistant(alex).error("get_sleep")


def test_its_streams_outlive_a_cleared_cache_a_rebuild_and_an_export(
    alex, server, coach, assistant, toy_file, tmp_path
):
    clear_cache(alex)
    rebuild(alex.connections.get())
    first = exported(server, coach, alex, tmp_path / "first.zip")
    import_file(alex, toy_file(workouts=[workout(alex, 1, 9, minutes=40, pulse=160)]), None)
    second = exported(server, coach, alex, tmp_path / "second.zip")
    assert f"{day(alex, 1)},toy,total_h,6.5,h".encode() in read_zip(first)["daily_metrics.csv"]
    call_command("athlete", "remove", "alex", "--yes")

    again = add_athlete("alex")
    for path, pulse in ((first, 150), (second, 160)):
        import_file(again, path, None)
        assert (
            assistant(again).call("get_activity_streams", activity_id="latest")["summary"]["heartrate"]["max"] == pulse
        )
    assert len(assistant(again).call("get_sleep", days_back=31)["rows"]) == 31


def test_a_file_adds_to_its_day_and_an_undo_takes_back_only_that(alex, assistant, toy_file):
    def yesterdays():
        return [row["id"] for row in rows(assistant(alex).call("list_activities", days_back=2))]

    import_file(alex, toy_file("evening.toy", workouts=[workout(alex, 1, 18)]), None)
    assert yesterdays() == ["toy-1-18", "toy-1-9"]
    with attended(Task.Kind.UNDO, alex) as running:
        imports.undo(alex.imports.first().pk, running)
    assert (yesterdays(), Detail.objects.count()) == (["toy-1-9"], 30)


def test_one_upload_holds_the_files_of_two_sources(transactional_db, toy_file, tmp_path):
    bea = add_athlete("bea", timezone="UTC")
    night = ring_records.sleep(day(bea, 1), datetime.combine(day(bea, 2), time(23), bea.zone), 8 * 3600)
    files = [toy_file(nights=nights(bea, [1])), write_csv(tmp_path, "sleep", [night])]
    both = write_zip(tmp_path / "both.zip", {each.name: each.read_bytes() for each in files})

    with pytest.raises(UserError, match="may read the ring's data: add --share"):
        import_file(bea, both, None)
    import_file(bea, both, False)

    found = {each.provider: (each.days.get().values["total_h"], each.shared) for each in bea.connections.all()}
    assert found == {"toy": (6.5, True), "oura": (8, False)}
    with pytest.raises(UserError, match=r"a trends CSV, a Toy's file, .* or an export of this server"):
        import_file(bea, toy_file("notes.bin"))


@pytest.mark.parametrize(
    ("counts", "chosen"),
    [((2, 14, 0), "toy"), ((7, 14, 14), "oura"), ((0, 7, 14), "toy"), ((2, 3, 14), "intervals"), ((4, 7, 14), "toy")],
)
def test_the_best_ranked_source_with_enough_nights_answers(ring, training, assistant, toy_file, counts, chosen):
    finger = ring()
    relay = training(finger)
    for days_ago in range(counts[0]):
        finger.add_night(days_ago, 8)
    for days_ago in range(counts[2]):
        relay.set_wellness(days_ago, sleepSecs=5 * 3600)
    import_file(finger.athlete, toy_file(nights=nights(finger.athlete, range(counts[1]))), None)
    ask = assistant(finger.sync(), relay.sync())

    def hours():
        return set(column(ask.call("get_metrics", metrics="total_h", days_back=14), "total_h").values())

    assert hours() == {{"oura": 8, "toy": 6.5, "intervals": 5}[chosen]}
    edit_athlete(finger.athlete, prefer="toy")
    assert hours() == {6.5}


def test_an_outing_counts_once_and_none_is_lost(ring, training, assistant, toy_file):
    finger = ring()
    relay, athlete = training(finger), finger.athlete
    ride = relay.add_activity(3, hour=9, minutes=60)
    relay.add_activity(4, hour=9, stub=True)
    relay.add_event(2, type="Run", icu_training_load=30)
    finger.add("workout", ring_records.workout(finger.at(2, 8), 240, "walking"))
    finger.add("workout", ring_records.workout(finger.at(1, 9, 2), 25, "other"))
    own = [workout(athlete, 3, 9, "Ride", 58, minute=1), *(workout(athlete, n, 9) for n in (1, 2, 4))]
    import_file(athlete, toy_file(workouts=own), None)
    ask = assistant(finger.sync(), relay.sync())

    found = [(row["id"], row["type"]) for row in rows(ask.call("list_activities"))]
    assert [each[1] for each in found] == ["Run", "Run", "walking", "Ride", "Run"]
    assert [each[0] for each in found if each[1] != "walking"] == ["toy-1-9", "toy-2-9", ride["id"], "toy-4-9"]
    total = ask.call("get_training_summary", days_back=7)["total"]
    assert (total["sessions"], total["time_h"], total["ring_only"], total["done"]) == (4, 2.5, 1, 1)
    assert sum(filter(None, column(ask.call("get_metrics", metrics="sessions", days_back=7), "sessions").values())) == 4
    assert "may lack 2 activities of another source" in notes(ask.call("get_metrics", metrics="load", days_back=7))
    assert [ask.call("get_activity", activity_id=word)["id"] for word in ("latest", "-3d")] == ["toy-1-9", ride["id"]]


def test_its_terms_are_its_own_choice(register, ring, training, assistant, server, coach, toy_file, tmp_path):
    register("TOY_WITH_TERMS")
    finger = ring()
    relay, athlete = training(finger), finger.athlete
    athlete.coaches.add(coach)
    relay.account.profile["oura_wellness_keys"] = ["hrv"]
    relay.set_wellness(1, hrv=99)
    path, visitor = toy_file(nights=nights(athlete, range(14))), Visitor(server).become(coach)
    with pytest.raises(UserError, match=r"(?s)frown on assistants.*may read Toy's data"):
        import_file(athlete, path, True)
    form = {"shared_toy": "no"}
    sent = visitor.post(f"/athletes/{athlete.pk}/import/", form, files={"file": (path.name, path.read_bytes())})
    assert "not shared" in outcome(visitor, sent)
    ask = assistant(finger.sync(), relay.sync())

    # What Intervals.icu has from the ring follows the ring's choice alone.
    answer = ask.call("get_metrics", metrics="avg_hrv,total_h")
    assert (answer["rows"][0][:2], len(answer["rows"])) == ([str(day(athlete, 1)), 99], 1)
    assert "alex's Toy is not shared" in notes(answer)

    archive = exported(server, coach, athlete, tmp_path / "alex.zip")
    copy = add_athlete("copy")
    assert "kept from assistants: Toy's data" in import_file(copy, archive, True)
    copy.refresh_from_db()
    assert {each.provider: each.shared for each in copy.connections.all()} == {
        "oura": True,
        "intervals": True,
        "toy": False,
    }

    visitor.post(f"/athletes/{athlete.pk}/sharing/", {"shared": "yes", "shared_toy": "yes"})
    assert set(column(ask.call("get_sleep"), "total_h").values()) == {6.5}


def test_a_no_holds_for_a_source_without_terms_and_through_its_export(
    alex, assistant, server, coach, toy_file, tmp_path
):
    call_command("importdata", toy_file(nights=nights(alex, [1])), "--athlete", "alex", "--no-share")
    copy = add_athlete("copy")
    import_file(copy, exported(server, coach, alex, tmp_path / "alex.zip"), None)

    for athlete in (alex, copy):
        for tool in ("get_sleep", "list_activities", "get_tags"):
            assert "Toy is not shared" in assistant(athlete).error(tool)
    assert "shared_toy" in Visitor(server).become(coach).get(f"/athletes/{alex.pk}/sharing/").text


def test_a_server_without_the_source_refuses_its_export_by_name(alex, server, coach, tmp_path, monkeypatch):
    archive = exported(server, coach, alex, tmp_path / "alex.zip")
    monkeypatch.setattr(registry, "SOURCES", registry.SOURCES[:2])

    with pytest.raises(UserError, match=r"data from .toy., a source that this server lacks"):
        import_file(add_athlete("copy"), archive)


def test_training_that_is_withheld_or_outside_the_load_is_named(training, assistant, toy_file):
    relay = training()
    athlete = relay.athlete
    relay.add_activity(20)
    path = toy_file(workouts=[workout(athlete, n, 9) for n in (2, 3)])
    import_file(athlete, path, None)
    ask = assistant(relay.sync())

    assert "may lack 2 activities of another source" in notes(ask.call("get_metrics", metrics="form", days_back=1))
    for tool in ("get_roster", "get_training_summary", "get_training_readiness"):
        assert "may lack 2 activities of another source" in json.dumps(ask.call(tool)), tool

    call_command("athlete", "edit", "alex", "--no-share", "--source", "toy")
    for tool, arguments in (
        ("list_activities", {}),
        ("get_training_summary", {}),
        ("get_metrics", {"metrics": "sessions"}),
    ):
        assert "alex --share --source toy" in notes(ask.call(tool, **arguments)), tool
    call_command("athlete", "edit", "alex", "--share", "--source", "toy")
    assert ask.call("list_activities")["totals"]["activities"] == 3


def test_the_flags_of_an_import_close_any_source_and_overrule_only_the_ring(
    register, alex, server, coach, assistant, tmp_path
):
    shared = exported(server, coach, alex, tmp_path / "shared.zip")
    call_command("athlete", "edit", "alex", "--no-share", "--source", "toy")
    closed = exported(server, coach, alex, tmp_path / "closed.zip")
    bea, cy = add_athlete("bea"), add_athlete("cy")

    call_command("importdata", shared, "--athlete", "bea", "--no-share")
    register("TOY_WITH_TERMS")
    call_command("importdata", closed, "--athlete", "cy", "--share")

    for athlete in (bea, cy):
        assert "Toy is not shared" in assistant(athlete).error("get_sleep")


def test_terms_with_no_answer_are_not_shown_as_a_yes(register, alex, server, coach):
    register("TOY_WITH_TERMS")
    assert (
        "Toy's data is <strong>kept from assistants" in Visitor(server).become(coach).get(f"/athletes/{alex.pk}/").text
    )


def test_its_file_is_uploaded_with_no_answer_about_the_ring(alex, server, coach, toy_file, tmp_path):
    visitor, night = Visitor(server).become(coach), ring_records.sleep(day(alex, 1), datetime.now(alex.zone), 3600)

    def upload(path):
        file = (path.name, path.read_bytes())
        return outcome(visitor, visitor.post(f"/athletes/{alex.pk}/import/", {}, files={"file": file}))

    assert "Stored 1 " in upload(toy_file(nights=nights(alex, [70])))
    assert "send the file again with your answer" in upload(write_csv(tmp_path, "sleep", [night]))
    assert not alex.connections.filter(provider="oura").exists()


def test_new_streams_alone_are_a_change(alex, toy_file):
    assert "Stored 1 " in import_file(alex, toy_file(workouts=[workout(alex, 1, 9, pulse=99)]), None)
    assert alex.imports.count() == 2
    lapped = workout(alex, 1, 9, pulse=98) | {"laps": [600]}
    assert import_file(alex, toy_file(workouts=[lapped]), None).endswith("Stored 1 new or changed record.")


def test_a_detail_of_a_night_travels_in_an_export(alex, server, coach, toy_file, tmp_path):
    import_file(alex, toy_file(nights=[nights(alex, [0])[0] | {"streams": [58, 61]}]), None)
    bea = add_athlete("bea", timezone="UTC")
    import_file(bea, exported(server, coach, alex, tmp_path / "alex.zip"), None)
    detail = bea.connections.get().details.get(key="streams n0")
    assert (detail.content, detail.document.collection) == ([58, 61], "nights")
