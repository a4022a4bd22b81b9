"""From a fresh server to a revoked key, in Chromium, against daphne and the simulator."""

import re
import threading

from tests.support.mcp import Assistant
from tests.support.oauth import PASSWORD
from wearables.simulator.oura import auth
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import populate


def create_account(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def test_a_coach_gets_from_nothing_to_a_connected_assistant(other_cli, simulator, browser):
    life = populate(simulator, PEOPLE[0], days=40)
    server = other_cli.serve(OURA_CLIENT_ID="", OURA_CLIENT_SECRET="")
    coach = browser.page(timezone_id="Europe/Berlin")
    coach.goto(server.expect(r"http\S+/setup/\S+")[0])
    create_account(coach, "coach")
    press(coach, "Create account")

    follow(coach, "enter an Oura app")
    assert f"{server.url}/oura/callback" in coach.content()
    coach.get_by_label("Client ID").fill(auth.CLIENT_ID)
    coach.get_by_label("Client secret").fill(auth.CLIENT_SECRET)
    press(coach, "Save")
    follow(coach, "Add an athlete")
    assert coach.get_by_label("Time zone").input_value() == "Europe/Berlin"
    coach.get_by_label("Name", exact=True).fill("Zoë O'Neil")
    coach.keyboard.press("Enter")
    press(coach, "Invite")

    zoe = browser.page()
    coach.get_by_text("opens only on the server's own computer").wait_for()
    zoe.goto(coach.locator("code").first.inner_text())
    create_account(zoe, "zoë")
    zoe.get_by_label("may see my data").check()
    press(zoe, "Create account")
    follow(zoe, "Connect Oura")
    zoe.get_by_label("Yes, share it").check()
    press(zoe, "Continue to Oura")
    follow(zoe, "Allow as alex")
    may_finish = threading.Event()
    simulator.fail("/wellness", lambda request: may_finish.wait(60) and None, times=1)
    follow(zoe, "Connect Intervals.icu")
    zoe.get_by_label("API key").fill("  sim-key-alex ")
    press(zoe, "Test and connect")

    state = zoe.locator("[data-provider=intervals] [data-state]")
    assert state.inner_text() == "Syncing"
    may_finish.set()
    zoe.get_by_text("The sync has finished").wait_for(timeout=120_000)
    assert state.inner_text() == "Up to date"
    follow(zoe, "Reload")
    zoe.wait_for_function("() => [...document.querySelectorAll('.chart')].filter(i => i.naturalWidth).length === 3")

    coach.goto(f"{server.url}/assistants/")
    coach.get_by_label("Name (optional)").fill("Laptop")
    press(coach, "Create key")
    assistant = Assistant(server.url, re.search(r"wmk_[\w-]+", coach.content())[0])
    assert assistant.call("get_sleep")["rows"][-1][1] == round(life.days[-1].night.asleep_s / 3600, 2)
    follow(zoe, "Access log")
    assert "Laptop of coach called get_sleep about Zoë O'Neil" in zoe.locator("main").inner_text()
    coach.reload()
    assert (assistant.key in coach.content(), "wmk_" in coach.content()) == (False, False)
    press(coach, "Revoke Laptop")
    coach.get_by_text("is revoked").wait_for()

    assert assistant.post("ping").status_code == 401
    assert browser.complaints == []
    assert not re.search("ERROR|WARNING|sim-", server.output)
