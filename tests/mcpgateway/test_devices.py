"""Several makers' devices: one life through each, a change from one to another, and one's data inside another's."""

import json
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

import pytest

from tests.support.everything import every_call
from tests.support.files import import_file, write_zip
from tests.support.garmin import Watch
from tests.support.mcp import column, notes, rows, view_of
from tests.support.people import Ring
from wearables.people.athletes import add_athlete
from wearables.providers.garmin import account as garmin
from wearables.providers.registry import providers
from wearables.simulator.apple_health import synthetic as apple
from wearables.simulator.apple_health.export import WATCH, Export, Writer
from wearables.simulator.files.synthetic import fit_files
from wearables.simulator.people import ON_WHOOP
from wearables.simulator.populate import add_garmin, populate
from wearables.simulator.whoop import export as whoop

pytestmark = pytest.mark.usefixtures("direct", "clock")
OF_INTERVALS = {"get_events", "get_gear", "list_workouts", "intervals_get_raw"}
LACKING = {
    "garmin": {"get_tags", "get_heart_health"},
    "apple_health": {"get_tags", "get_stress"},
    "whoop": {"get_stress", "get_heart_health", "get_activity_streams", "get_activity_intervals"},
}
RING_APP = Writer("Oura")


def test_one_life_reads_the_same_through_every_source_and_every_tool_serves_each(
    simulator, transactional_db, assistant, tmp_path, monkeypatch, subtests
):
    person = replace(ON_WHOOP, has_ring=True)
    life = populate(simulator, person, 18, number=9)
    monkeypatch.setitem(providers(), "garmin", replace(providers()["garmin"], history_start=life.days[0].day))
    squad = {name: add_athlete(name, timezone=person.zone) for name in ("files", "oura", *LACKING)}
    simulator.oura.accounts[simulator.oura.accounts[person.name].id] = simulator.oura.accounts[person.name]
    ring = Ring(squad["oura"], simulator.oura.accounts[person.name])
    ring.authorize()
    ring.sync()
    garmin.connect(squad["garmin"], add_garmin(simulator, life, 30))
    Watch(squad["garmin"], None).sync()
    import_file(squad["apple_health"], apple.write_export(tmp_path / "export.zip", life, 30))
    (tmp_path / "whoop.zip").write_bytes(whoop.zipped(life))
    import_file(squad["whoop"], tmp_path / "whoop.zip")
    import_file(squad["files"], write_zip(tmp_path / "files.zip", dict(fit_files(life, 30))))
    ask, slept = assistant(*squad.values()), {str(day.day): day.night for day in life.days if day.night}
    trained = {f"{day.trained_at:%Y-%m-%dT%H:%M}": day.done for day in life.days if day.done}

    for name in ("oura", *LACKING):
        with subtests.test(name):
            nights = ask.call("get_sleep", athlete=name, days_back=18)
            hours = {day: night.asleep_s / 3600 for day, night in slept.items()}
            assert column(nights, "total_h") == pytest.approx(hours, abs=0.02)
            assert column(nights, "bedtime") == {day: f"{night.in_bed_at:%H:%M}" for day, night in slept.items()}
            assert column(nights, "avg_breath") == pytest.approx({d: n.breath for d, n in slept.items()}, abs=0.11)
            if name == "apple_health":
                assert ("hrv_sdnn" in nights["columns"], "avg_hrv" in nights["columns"]) == (True, False)
            else:
                assert column(nights, "avg_hrv") == {day: night.hrv for day, night in slept.items()}
    for name in ("files", *LACKING):
        with subtests.test(name):
            listed = rows(ask.call("list_activities", athlete=name, days_back=18))
            assert {each["start"]: each["type"] for each in listed} == {at: done.sport for at, done in trained.items()}
            minutes = {at: done.minutes for at, done in trained.items()}
            assert {each["start"]: each["moving_min"] for each in listed} == pytest.approx(minutes, abs=1)
    for name, lacking in LACKING.items():
        ride = rows(ask.call("list_activities", athlete=name, sport_type="Ride"))[0]["id"]
        for tool, arguments in every_call(ride):
            if name == "apple_health" and arguments.get("sort") == "-avg_hrv":
                assert "has hrv_sdnn instead" in ask.error(tool, athlete=name, **arguments)
                continue
            if "raw" not in arguments and tool not in OF_INTERVALS | lacking and not tool.endswith("_chart"):
                with subtests.test(f"{name} {tool} {arguments}"):
                    result = ask.result(tool, **arguments, **({} if tool == "get_roster" else {"athlete": name}))
                    assert not result.get("isError") or "no intervals" in str(result), result
    scores = ask.call("get_sleep_score", athlete="garmin")
    assert (scores["columns"], "sleep_score" in notes(scores)) == (["day", "garmin_sleep_score"], False)
    roster = {row["athlete"]: row for row in rows(ask.call("get_roster"))}
    assert {roster[name]["hrv_ms"] for name in ("oura", "garmin", "whoop")} == {life.days[-1].night.hrv}
    assert "HRV is SDNN" in roster["apple_health"]["context"]


def health_export(athlete, path, *wearers):
    """Each is a writer, the days ago, the hours slept and the resting heart rate."""
    made, elements = Export(datetime.now(UTC)), []
    for by, days_ago, hours, pulse in wearers:
        for ago in days_ago:
            start = datetime.combine(athlete.today() - timedelta(days=ago), time(0, 10), UTC)
            elements += [
                made.sleep("AsleepUnspecified", start, hours * 3600, by),
                made.quantity("RestingHeartRate", "count/min", pulse, start, 3600, by),
                made.quantity("RespiratoryRate", "count/min", pulse / 4, start + timedelta(hours=1), 0, by),
                made.quantity("StepCount", "count", 100 * pulse + 11, start + timedelta(hours=9), 600, by),
                made.workout("Running", start + timedelta(hours=9), 60 * pulse, by=by),
            ]
    return made.write(path, elements)


@pytest.fixture
def changed(ring, tmp_path):
    """Eight hours by a ring until six days ago, then six by a watch."""
    alex = ring()
    for days_ago in range(6, 46):
        alex.add_night(days_ago, hours=8 + days_ago % 3 / 10)
    alex.sync()
    import_file(alex.athlete, health_export(alex.athlete, tmp_path / "export.zip", (WATCH, range(6), 6, 60)))
    return alex


def test_a_long_range_shows_both_devices_and_no_trend_across_them(changed, assistant):
    ask = assistant(changed.athlete)
    table = ask.call("get_metrics", metrics="total_h", days_back=46)

    assert len(column(table, "total_h")) == 46
    assert table["devices"] == [
        {"device": "Oura", "from": str(changed.day(45)), "to": str(changed.day(6))},
        {"device": "Apple Health", "from": str(changed.day(5)), "to": str(changed.day(0))},
    ]
    assert table["stats"]["total_h"]["by_device"] == {
        "Oura": {"n": 40, "mean": 8.1},
        "Apple Health": {"n": 6, "mean": 6},
    }
    assert "trend_per_week" not in table["stats"]["total_h"]
    assert ("no change in the athlete" in notes(table), "No night" in notes(table)) == (True, False)
    assert ask.call("get_metric_chart", metrics="total_h", days_back=46)["devices"] == table["devices"]
    assert "Oura" not in json.dumps(ask.call("get_metrics", metrics="total_h", days_back=5))


def test_after_a_change_the_baseline_starts_again_and_nothing_is_compared_across_it(changed, assistant):
    ask = assistant(changed.athlete)
    verdict = ask.call("get_training_readiness")

    assert verdict["last_night"]["total_h"] == {
        **{"value": 6, "unit": "h", "source": "apple_health", "status": "no baseline yet"}
    }
    assert f"the device changed to Apple Health on {changed.day(5)}" in verdict["summary"]
    assert ask.call("explain_day", date="-7d")["last_night"]["total_h"]["usual"] == 8.1
    for tool, arguments in (("analyze_trend", {}), ("compare_periods", {"change_date": "-6d"})):
        tested = ask.call(tool, metrics="total_h", **arguments)
        assert "only Oura's days are tested" in notes(tested)
        assert tested["results"][0]["verdict"] in ("not_enough_data", "cannot_tell")
    (report,) = rows(ask.call("get_roster", days_back=6, metrics="total_h"))
    assert (report["total_h"], report.get("total_h_change")) == (6, None)
    assert "the device changed (Oura, then Apple Health)" in report["caveats"]


def test_a_second_device_does_not_fill_single_nights_and_the_answer_says_so(ring, assistant, tmp_path):
    alex = ring()
    for days_ago in (0, 1, 3, 4, 5, 6):
        alex.add_night(days_ago, hours=8)
    import_file(alex.sync().athlete, health_export(alex.athlete, tmp_path / "export.zip", (WATCH, range(7), 6, 60)))
    table = assistant(alex.athlete).call("get_metrics", metrics="total_h", days_back=7)

    assert list(column(table, "total_h").values()) == [8] * 6
    assert f"Apple Health has 1 day more ({alex.day(2)})" in notes(table)


@pytest.mark.parametrize("shared", [True, False])
def test_a_rings_values_in_apple_health_keep_its_name_and_follow_its_sharing(ring, assistant, tmp_path, shared):
    alex = ring(shared=shared)
    wearers = (RING_APP, range(20), 7.77, 73), (WATCH, range(20, 22), 6, 60)
    import_file(alex.athlete, health_export(alex.athlete, tmp_path / "export.zip", *wearers), None)
    ask = assistant(alex.athlete)
    answers = [ask.result(name, **arguments) for name, arguments in every_call("latest") if "_chart" not in name]
    drawn = view_of(ask.result("get_metric_chart", metrics="total_h"))["chart"]
    assert ("7.77" in json.dumps(drawn), "Oura" in json.dumps(drawn)) == (shared, shared)
    text = " ".join(each["content"][0]["text"] for each in answers)
    figures = ('"total_h":7.77', ",7.77,", '"max":7311', '"moving_min":73', '"max":18.2', "via Apple Health")

    assert [each in text for each in figures] == [shared] * len(figures)
    assert ("ring is not shared" in notes(ask.call("get_sleep"))) == (not shared)


@pytest.mark.parametrize("answer", [False, None])
def test_a_no_given_with_apples_export_withholds_a_ring_that_was_never_connected(
    transactional_db, assistant, tmp_path, answer
):
    sam = add_athlete("sam", timezone="UTC")
    wearers = (RING_APP, range(2), 7.77, 73), (WATCH, range(2, 4), 6, 60)
    report = import_file(sam, health_export(sam, tmp_path / "export.zip", *wearers), answer)
    hours = list(column(assistant(sam).call("get_sleep"), "total_h").values())

    if answer is False:
        assert "No night or resting heart rate recorded" in notes(assistant(sam).call("get_sleep"))
        assert (hours, "Oura's values in Apple Health are kept from assistants" in report) == ([6, 6], True)
    else:
        assert (hours, "athlete edit sam --no-share" in report) == ([6, 6, 7.77, 7.77], True)


def test_notes_on_fitness_name_no_device_since_it_is_made_of_all_activities(changed, assistant):
    told = assistant(changed.athlete).call("get_wellness")["notes"]

    assert any(each.startswith("ctl, atl and form are this server's own") for each in told)


def test_the_page_charts_both_measures_of_hrv_after_a_change_between_them(ring, server, browser, operator, tmp_path):
    alex, made = ring(), Export(datetime.now(UTC))
    alex.add_night(20)
    night = datetime.combine(alex.sync().athlete.today(), time(0, 10), UTC)
    reading = made.quantity("HeartRateVariabilitySDNN", "ms", 41, night + timedelta(hours=1), 60, WATCH)
    import_file(
        alex.athlete, made.write(tmp_path / "a.zip", [made.sleep("AsleepCore", night, 7 * 3600, WATCH), reading])
    )
    page = browser.page_of(server, operator)
    page.goto(f"/athletes/{alex.athlete.pk}/")

    assert "Oura" in page.locator(".chart-name", has_text="RMSSD").inner_text()
    assert page.locator(".chart-panel", has_text="SDNN").locator(".chart-value").inner_text() == "41 ms"
    assert "does not alternate" not in page.inner_text("main")


def test_someone_with_a_watch_is_told_where_tags_come_from(transactional_db, assistant, tmp_path):
    sam = add_athlete("sam", timezone="UTC")
    import_file(sam, health_export(sam, tmp_path / "export.zip", (WATCH, range(1), 6, 60)), None)

    assert "Apple Health cannot give tags (from Oura, WHOOP only)" in assistant(sam).error("get_tags")
