"""The README's route, from an empty data folder to a revoked key, in Chromium, against daphne and the simulator."""

import re
import threading

from tests.support.browser import follow, press
from tests.support.mcp import Assistant
from tests.support.oauth import PASSWORD
from wearables.simulator.oura import auth
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import populate


def create_account(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)


def connect_ring(page, account):
    follow(page, "Connect Oura")
    page.get_by_label("Yes, share it").check()
    press(page, "Continue to Oura")
    follow(page, f"Allow as {account}")
    page.get_by_text("The ring is connected").wait_for()


def test_a_coach_gets_from_nothing_to_a_connected_assistant(fresh_cli, simulator, browser):
    life = populate(simulator, PEOPLE[0], days=40)
    populate(simulator, PEOPLE[1], days=2)
    server = fresh_cli.serve(OURA_CLIENT_ID="", OURA_CLIENT_SECRET="")
    coach = browser.page(timezone_id="Europe/Berlin")
    coach.goto(server.expect(r"http://localhost\S+/setup/\S+")[0])
    home = server.url.replace("127.0.0.1", "localhost")
    create_account(coach, "coach")
    press(coach, "Create account")

    follow(coach, "enter an Oura app")
    simulator.oura.issuer.register(coach.locator("code").first.inner_text())
    coach.get_by_label("Client ID").fill(auth.CLIENT_ID)
    coach.get_by_label("Client secret").fill(auth.CLIENT_SECRET)
    press(coach, "Save")
    follow(coach, "Add an athlete")
    assert coach.get_by_label("Time zone").input_value() == "Europe/Berlin"
    adding = coach.url
    coach.get_by_label("Name", exact=True).fill("Bea")
    coach.keyboard.press("Enter")
    connect_ring(coach, "bea")
    assert coach.url.startswith(home)
    coach.goto(adding)
    coach.get_by_label("Name", exact=True).fill("Zoë O'Neil")
    coach.keyboard.press("Enter")
    press(coach, "Invite")

    zoe = browser.page()
    coach.get_by_text("opens only on the server's own computer").wait_for()
    invitation = coach.locator("code").first.inner_text()
    # She uses the machine's other name, and so has no session where Oura returns.
    zoe.goto(server.url + invitation.removeprefix(home))
    create_account(zoe, "zoë")
    zoe.get_by_label("may see my data").check()
    press(zoe, "Create account")
    connect_ring(zoe, "alex")
    assert zoe.url.startswith(server.url)
    may_finish = threading.Event()
    simulator.fail("/wellness", lambda request: may_finish.wait(60) and None, times=1)
    follow(zoe, "Connect Intervals.icu")
    zoe.get_by_label("API key").fill("  sim-key-alex ")
    press(zoe, "Test and connect")
    assert zoe.locator("h1").inner_text() == "Is this Zoë O'Neil?"
    zoe.get_by_role("radio").check()
    press(zoe, "Connect")

    state = zoe.locator("[data-provider=intervals] [data-state]")
    assert state.inner_text() == "Syncing"
    may_finish.set()
    zoe.get_by_text("The sync has finished").wait_for(timeout=120_000)
    assert state.inner_text() == "Up to date"
    follow(zoe, "Reload")
    assert zoe.locator(".chart-panel:has(.line, .bars)").count() == 6

    coach.goto(f"{home}/assistants/")
    coach.get_by_label("Zoë O'Neil").check()
    coach.get_by_label("Name (optional)").fill("Laptop")
    press(coach, "Create key")
    assistant = Assistant(server.url, re.search(r"wmk_[\w-]+", coach.content())[0])
    assert assistant.call("get_sleep", athlete="Zoë O'Neil")["rows"][-1][1] == round(
        life.days[-1].night.asleep_s / 3600, 2
    )
    follow(zoe, "Access log")
    assert "Laptop of coach called get_sleep about Zoë O'Neil" in zoe.locator("main").inner_text()
    coach.reload()
    assert (assistant.key in coach.content(), "wmk_" in coach.content()) == (False, False)
    press(coach, "Revoke Laptop")
    coach.get_by_text("is revoked").wait_for()

    assert assistant.post("ping").status_code == 401
    assert browser.complaints == []
    assert not re.search("ERROR|WARNING|sim-", server.output)
