import io
import json

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.browser import fill, follow, press, sign_in
from tests.support.files import read_zip, write_zip
from tests.support.mcp import column
from tests.support.oauth import PASSWORD
from tests.support.people import COACH_KEY, Ring
from tests.support.tasks import await_outcome
from wearables.models import Athlete
from wearables.people.athletes import add_athlete
from wearables.providers.intervals import account, members
from wearables.simulator.oura.account import Account
from wearables.simulator.oura.export import write_export

pytestmark = pytest.mark.usefixtures("stored_directly")


def test_a_coach_imports_and_exports_on_the_athletes_page(server, browser, coach, assistant, tmp_path):
    alex = Ring(add_athlete("alex", timezone="UTC"), Account("ring"))
    alex.athlete.coaches.add(coach)
    alex.add_night(1, hours=7.5)
    wrong = tmp_path / "<b>notes.csv"
    wrong.write_text("shopping,list\n")
    page = browser.page()
    page.goto(f"{server}/athletes/{alex.athlete.pk}/")
    sign_in(page, "coach", PASSWORD)

    def upload(path):
        page.get_by_label("File").set_input_files(path)
        page.get_by_label("Yes, share it").check()
        press(page, "Import")
        await_outcome(page)

    follow(page, "Import")
    assert "reported to forbid" in page.inner_text("main")
    upload(wrong)
    assert "not a file that can be imported" in page.get_by_role("alert").inner_text()
    follow(page, "Import another file")
    upload(write_export(tmp_path / "export.zip", alex.account))

    assert page.get_by_role("status").inner_text() == "Stored 1 new or changed record."
    assert "medication.csv" in page.inner_text("main")
    assert page.locator("progress").count() == 0
    assert not Axe().run(page).violations_count
    assert column(assistant(alex).call("get_sleep"), "total_h") == {str(alex.day(1)): 7.5}
    follow(page, "Back to alex")
    assert "From files. It does not sync." in page.inner_text("[data-provider=oura]")
    with page.expect_download() as download:
        press(page, "Export")
    assert download.value.suggested_filename == f"alex-{alex.day()}.zip"
    assert f"{alex.day(1)},oura,total_h,7.5,h".encode() in read_zip(download.value.path())["daily_metrics.csv"]
    # The server in this process speaks no WebSocket.
    assert [each for each in browser.complaints if "WebSocket" not in each] == []


def test_an_athlete_with_an_account_exports_and_gets_nothing_that_is_not_theirs(
    training, coach, signed_in, account_for
):
    alex = training()
    alex.athlete.coaches.add(coach)
    alex.add_event(-2, name="A surprise", hide_from_athlete=True)
    alex.add_activity(1)
    alex.sync()
    own, coachs = signed_in(account_for(alex.athlete)), signed_in(coach)
    address = f"/athletes/{alex.athlete.pk}"

    assert [coachs.post(f"{address}/{page}/").status_code for page in ("import", "export")] == [403, 403]
    files = read_zip(io.BytesIO(own.post(f"{address}/export/").content))
    assert b"surprise" not in b"".join(files.values())


def test_a_coach_imports_a_copy_in_the_exports_zone_and_no_id_of_it_goes_upstream(
    server, browser, training, coach, signed_in, assistant, simulator, tmp_path
):
    alex, victim = training(zone="Pacific/Auckland"), training("victim", key=COACH_KEY)
    alex.athlete.coaches.add(coach)
    own, private = alex.add_activity(1), victim.add_activity(2)
    alex.set_wellness(1, ctl=50, atl=20)
    files = read_zip(io.BytesIO(signed_in(coach).post(f"/athletes/{alex.sync().athlete.pk}/export/").content))
    lines = [json.loads(line) for line in files["documents.jsonl"].splitlines()]
    genuine = next(line for line in lines if line["collection"] == "activities")
    lines.append(genuine | {"data": genuine["data"] | {"id": private["id"]}})
    counts = json.loads(files["counts.json"]) | {"documents.jsonl": len(lines)}
    files |= {"documents.jsonl": "\n".join(map(json.dumps, lines)), "counts.json": json.dumps(counts)}
    alex.athlete.delete()

    page = browser.page_of(server, coach, timezone_id="America/Los_Angeles")
    page.goto("/admin/wearables/athlete/add/")
    fill(page, {"Name": "moved"})
    press(page, "Add athlete")
    follow(page, "Import")
    fill(page, {"File": write_zip(tmp_path / "forged.zip", files), "No, show it": True})
    press(page, "Import")
    await_outcome(page)

    assert "time zone is now Pacific/Auckland" in page.inner_text("main")
    alex.athlete = Athlete.objects.get(name="moved")
    ask = assistant(alex)
    assert (len(ask.call("list_activities")["rows"]), alex.connection.days.get(day=alex.day(1)).values["ctl"]) == (
        2,
        50,
    )
    assert members.athlete_with(alex.account.id) is None
    assert account.evident_member(alex.athlete, account.reachable(COACH_KEY)) is None
    account.connect(alex.athlete, COACH_KEY, alex.account.id)
    for tool, arguments in (
        ("get_activity_streams", {"activity_id": private["id"]}),
        ("get_activity_intervals", {"activity_id": private["id"]}),
        ("intervals_get_raw", {"path": f"/activity/{private['id']}"}),
    ):
        assert "copy from an imported file" in ask.error(tool, **arguments)
    assert not [request for request in simulator.requests if private["id"] in request.path]
    alex.sync()
    assert ask.call("intervals_get_raw", path=f"/activity/{own['id']}")["data"]["id"] == own["id"]
