"""Files on the athlete's page, and their streams as the only copy."""

from tests.support.browser import fill, follow, press
from tests.support.everything import every_answer
from tests.support.files import read_zip
from tests.support.mcp import Assistant
from tests.support.people import Connected
from tests.support.stored import database_bytes
from tests.support.tasks import await_outcome
from tests.support.workouts import fit_file, gpx_file
from wearables.models import Detail, Import
from wearables.people.athletes import add_athlete

DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_choosing_and_dropping_files_and_setting_a_threshold(server, browser, coach, sam, tmp_path):
    sam.athlete.coaches.add(coach)
    paths = [tmp_path / name for name in ("<b>a.fit", "b.fit", "empty.fit")]
    for ago, path in enumerate(paths, 2):
        path.write_bytes(b"" if "empty" in path.name else fit_file(sam.at(ago, 9), watts=200))
    page = browser.page_of(server, coach)
    page.goto(f"/athletes/{sam.athlete.pk}/")

    follow(page, "Import")
    page.get_by_label("Files").set_input_files(paths)
    press(page, "Import")
    await_outcome(page)
    assert ("Stored 2 new" in (text := page.inner_text("main")), "Skipped empty.fit" in text) == (True, True)

    follow(page, "Back to sam")
    assert ("load 100" in (text := page.inner_text("main")), "estimates so far: FTP 200 W" in text) == (True, True)
    assert page.locator(".chart-panel", has_text="Fitness and fatigue").locator(".line").count()
    assert f"starts from zero on {sam.day(3)}" in text
    fill(page, {"FTP": "4000"})
    press(page, "Set thresholds")
    assert "from 30 to 700" in page.get_by_role("alert").inner_text()
    fill(page, {"FTP": "400", "Since": str(sam.day(2))})
    press(page, "Set thresholds")
    assert [words in page.inner_text("main") for words in ("load 25", "load 100")] == [True, True]
    press(page, f"Remove FTP: 400 W, since {sam.day(2)}")
    assert "load 25" not in page.inner_text("main")

    page.evaluate(DROP, [[f"{ago}.gpx", gpx_file(sam.at(ago, 9)).decode()] for ago in (5, 6)])
    page.get_by_text("Stored 2 new").wait_for()
    assert "5.gpx and 1 more" in page.inner_text("h1")
    assert browser.complaints == []


def test_positions_need_the_location_category(direct, sam, bring, assistant):
    bring(sam, {"ride.fit": fit_file(sam.at(1, 9), watts=200, mps=8)})
    plain, trusted = assistant(sam), assistant(sam, allow=["location"])

    assert trusted.call("get_activity_streams", activity_id="latest", types="latlng")["rows"][0] == [0, 10, -30.12345]
    assert "'location' category" in plain.error("get_activity_streams", activity_id="latest", types="latlng")
    assert not any(words in str(every_answer(plain, "sam", "latest")) for words in ("30.123", "latlng"))


def test_streams_and_thresholds_outlive_all_but_an_undo_and_an_erase(sam, bring, assistant, cli, empty_cli, tmp_path):
    bring(
        sam, {"ride.fit": fit_file(sam.at(1, 9), watts=200, mps=8), "run.gpx": gpx_file(sam.at(2, 9), name="Vanishing")}
    )
    cli("athlete", "edit", "sam", "--ftp", "250", "--since", "2020-01-01")
    ask, copy = assistant(sam, allow=["location"]), Connected(add_athlete("copy"), None)

    def seen(by):
        streams = by.call("get_activity_streams", activity_id="latest", types="watts,latlng")
        return streams["rows"], by.call("list_activities")["rows"]

    before = seen(ask)
    for command in (["cache", "--clear"], ["rebuild"], ["backup", tmp_path / "backup"]):
        cli(*command)
    cli("exportdata", "--athlete", "sam", "--output", tmp_path / "sam.zip")
    cli("importdata", tmp_path / "sam.zip", "--athlete", "copy")
    empty_cli("restore", tmp_path / "backup")

    restored = Assistant(empty_cli.serve("--no-sync").url, ask.key)
    assert seen(ask) == seen(assistant(copy, allow=["location"])) == seen(restored) == before
    assert b",64,80.0,200.0," in read_zip(tmp_path / "sam.zip")["activities.csv"]
    assert "by itself" in cli.fails("importdata", tmp_path / "sam.zip", tmp_path / "folder0", "--athlete", "copy")
    cli("imports", "undo", Import.objects.get(athlete=sam.athlete).pk)
    assert Detail.objects.count() == 2
    cli("disconnect", "files", "copy", "--erase", input="copy\n")
    assert (Detail.objects.count(), b"Vanishing" in database_bytes()) == (0, False)
