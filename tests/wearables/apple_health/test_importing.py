"""Exports as they arrive: in any form, again and again, and sometimes broken."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.everything import every_answer
from tests.support.files import import_file, read_zip
from tests.support.marks import marks_in
from tests.support.people import Connected
from tests.support.stored import database_bytes
from tests.support.workouts import gpx_file
from wearables.access import sharing
from wearables.basics.errors import UserError
from wearables.models import Activity, DailyMetrics, Detail, Document, Import
from wearables.people.athletes import add_athlete
from wearables.providers.apple_health.readers import document, parsing
from wearables.simulator.apple_health import export
from wearables.simulator.apple_health.export import Writer
from wearables.simulator.apple_health.synthetic import write_export
from wearables.simulator.life import Life
from wearables.simulator.people import ON_FILES_ALONE


def steps(phone, days, count=1000, hour=9):
    return [phone.quantity("StepCount", "count", count + day, phone.at(day, hour), 600) for day in days]


def as_file(phone, text, name="export.xml"):
    (path := phone.folder / name).write_text(text)
    return import_file(phone.athlete, path, None)


def test_a_translated_export_beside_the_athletes_own_files(phone):
    start = phone.at(10, 9)
    route = export.route((start + timedelta(seconds=n), 10 + n / 40_000, -30, 5, 3) for n in range(100))
    private = phone.quantity("BloodGlucose", "mg/dL", 123.456, start).replace("Synthetic", "Syn\x0bthetic")
    run = phone.workout("Running", start, 100, export.route_reference("route_1.gpx"))
    files = read_zip(phone.zipped(private, run, routes=[("route_1.gpx", route)], name="导出.xml"))
    for name, content in (files | {f"{export.FOLDER}/mine.gpx": gpx_file(phone.at(12, 9))}).items():
        (path := phone.folder / "given" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    report = import_file(phone.athlete, phone.folder / "given", None)

    assert ("Skipped" in report, "Left 3 files of clinical records and ECGs unopened" in report) == (False, True)
    found = Activity.objects.order_by("day").values_list("connection__provider", "day__day")
    assert list(found) == [("apple_health", 10), ("files", 12)]
    stored = "".join(Document.objects.values_list("body", flat=True))
    assert not any(words in stored for words in ("diagnosis", "123.456", "1991-02-03", "Synthetic"))
    # Without its routes, the same export takes nothing away.
    assert "Stored 0 new" in as_file(phone, files[f"{export.FOLDER}/导出.xml"].decode())


def test_newer_and_older_exports_lose_and_repeat_nothing(phone):
    run = phone.workout("Running", phone.at(2, 9), 600)
    older = phone.zipped(*steps(phone, range(1, 10)), run)
    phone.made_at += timedelta(days=1)
    newer = phone.zipped(*steps(phone, range(2, 11)), *steps(phone, [9], hour=20), run)

    import_file(phone.athlete, older, None)
    assert "Stored 3 new or changed records. 8 more" in import_file(phone.athlete, newer, None)
    assert "A newer export is stored already" in import_file(phone.athlete, older, None)
    with pytest.raises(UserError, match=r"On 9 days .* someone else's"):
        phone.bring(*steps(phone, range(1, 10), 5000))

    assert phone.days() == {day: {"steps": (1000 + day) * (1 + (day == 9))} for day in range(1, 11)}
    assert Activity.objects.count() == 1


def test_a_broken_export_is_refused_and_a_broken_record_named(phone, direct, assistant):
    text = "".join(phone.document(steps(phone, range(1, 4))))

    for broken, why in (
        (text[:-14], "cut off before its end"),
        (text[:-60], "cut off before its end"),
        (text[:200], "cut off before its first record"),
        (text.replace('"1002"', '"1002'), "damaged at line 14"),
        (text.replace('"1002"', '"&a;"').replace("]>", '<!ENTITY a "1">]>'), "damaged at line 13"),
    ):
        with pytest.raises(UserError, match=f"{why}, so nothing was stored: export it from the Health app again"):
            as_file(phone, broken)
    assert not Document.objects.exists()

    assert "Skipped 1 row of export.xml (line 13: " in as_file(phone, text.replace('"1002"', '"1,002"'))
    answer = assistant(phone.person).call("get_daily_activity", start_date="2025-01-01", end_date="2025-01-03")
    assert "short or out of date on 2025-01-02" in str(answer["notes"])


def test_pieces_may_end_anywhere(phone, monkeypatch):
    monkeypatch.setattr(document, "MB", 331)
    monkeypatch.setattr(parsing, "PIECES_AT_ONCE", 1)

    phone.bring(*(phone.sleep("AsleepCore", phone.at(day, 1), 6 * 3600, zone="UTC") for day in range(1, 20)))

    assert [(each["bedtime"], each["total_h"]) for each in phone.days().values()] == [(0, 6)] * 19


def test_an_unshared_rings_values_stay_withheld(phone, direct, assistant):
    ring, person = Writer("Oura"), phone.person
    phone.made_at = person.at(0, 0, 1)
    phone.bring(*steps(phone, [1]))
    assert sharing.with_a_choice(phone.athlete) == []
    phone.made_at += timedelta(seconds=1)
    phone.bring(
        phone.sleep("AsleepCore", person.at(3, 23), 7.77 * 3600, ring),
        phone.quantity("StepCount", "count", 12_345, person.at(2, 9), 600, ring),
        phone.quantity("StepCount", "count", 2222, person.at(2, 9), 600),
        phone.workout("Pickleball", person.at(2, 9), 3600, by=ring),
    )
    assert [each.name for each in sharing.with_a_choice(phone.athlete)] == ["oura"]

    sharing.choose(phone.athlete, {"oura": False}, None)

    answers = str(every_answer(assistant(person), "sam", "latest"))
    assert marks_in(answers, "2222", "12345", "7.77", "Pickleball") == ["2222"]


def test_a_life_outlives_all_but_an_undo_and_an_erase(cli, direct, assistant, tmp_path):
    gus, copy = (Connected(add_athlete(name, timezone=ON_FILES_ALONE.zone), None) for name in ("gus", "copy"))
    life = Life(ON_FILES_ALONE, gus.day(1), 4)
    cli("importdata", write_export(tmp_path / "export.zip", life, 30), "--athlete", "gus")

    def seen(person):
        ask = assistant(person)
        night = ask.call("get_night", date=str(life.today))
        streams = ask.call("get_activity_streams", activity_id="latest")["rows"]
        return [night[key] for key in ("total_h", "hrv_sdnn", "lowest_hr", "stages", "curves")], streams

    before, night = seen(gus), life.days[-1].night
    assert before[0][:3] == [round(night.asleep_s / 3600, 2), night.hrv, night.lowest_hr]
    minutes = Activity.objects.order_by("day").values_list("moving_s", flat=True)
    assert list(minutes) == [60 * day.done.minutes for day in life.days if day.done]
    for command in (["cache", "--clear"], ["rebuild"], ["exportdata", "--athlete", "gus", "--output", tmp_path / "z"]):
        cli(*command)
    import_file(copy.athlete, tmp_path / "z", None)
    assert seen(gus) == seen(copy) == before

    cli("imports", "undo", Import.objects.get(athlete=gus.athlete).pk)
    cli("disconnect", "apple_health", "copy", "--erase", input="copy\n")
    assert [model.objects.count() for model in (Document, Detail, DailyMetrics)] == [0, 0, 0]
    assert b"quarters" not in database_bytes()


def test_the_day_of_the_export_is_partial_by_the_athletes_own_clock(phone, direct, assistant):
    # Made in Nepal on the 4th, which in Paris is an hour before the 3rd is over.
    abroad = export.Export(phone.at(4, 3, 45, ZoneInfo("Asia/Kathmandu")))
    as_file(phone, "".join(abroad.document(steps(phone, (1, 2, 3)))))

    answer = assistant(phone.person).call(
        "get_metrics", metrics="steps", start_date="2025-01-01", end_date="2025-01-04"
    )

    assert answer["stats"]["steps"]["n"] == 2


def test_a_rings_workouts_still_count_where_nothing_else_was_recorded(phone, direct, assistant):
    def sessions():
        days = {"start_date": "2025-01-01", "end_date": "2025-01-05"}
        return assistant(phone.person).call("get_metrics", metrics="sessions", **days)["stats"]["sessions"]["total"]

    guessed = [phone.workout("Running", phone.at(day, 9), 3600, by=Writer("Oura")) for day in (2, 4)]
    phone.bring(*guessed)
    assert sessions() == 2

    phone.bring(*guessed, phone.workout("Cycling", phone.at(3, 9), 3600))
    assert sessions() == 1
