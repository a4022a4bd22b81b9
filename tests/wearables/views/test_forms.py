"""Every form in Chromium: sent twice, sent from an old page, and refused."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from threading import Event
from urllib.parse import urlencode, urlsplit

import pytest
from django.apps import apps

from oauthserver import keys
from oauthserver.models import Grant
from tests.support.addresses import addresses
from tests.support.browser import PHONE, fill, follow, other_site, press, sign_in
from tests.support.commands import wait_until
from tests.support.files import import_file, write_csv
from tests.support.http import web
from tests.support.mcp import Assistant
from tests.support.oauth import PASSWORD, OAuthClient, Visitor
from tests.support.people import COACH_KEY, training_account
from tests.support.tasks import settle
from wearables.models import Athlete, Link, Sending, User
from wearables.people import links
from wearables.people.athletes import add_athlete
from wearables.storage import crypto

pytestmark = pytest.mark.usefixtures("stored_directly")

ADD = "/admin/wearables/athlete/add/"
URL_ENCODED = "application/x-www-form-urlencoded"
NEW_PASSWORD = "another long password"
FIELDS = "button => [button.form.action, [...new FormData(button.form, button)].filter(([, v]) => !v.name)]"
SECRETS = r"(wm[kl]_|wearables_session=)([\w-]{20,})"
KEPT = ("Athlete", "Athlete_coaches", "Connection", "Document", "Import", "Link", "User", "StoredSecret")


@pytest.fixture
def alex(ring, training, operator, tmp_path):
    person = ring()
    import_file(person.athlete, write_csv(tmp_path, "sleep", [person.add_night(0)]))
    training(person.sync()).sync()
    keys.create([person.athlete], label="Old", user=operator)
    person.page = f"/athletes/{person.athlete.pk}/"
    return person


def stored():
    settle()
    tables = [Grant, *(apps.get_model("wearables", name) for name in KEPT)]
    # Looking at an athlete's page asks for a sync.
    return [
        row | {"requested_at": None, "next_sync_at": None}
        for table in tables
        for row in table.objects.order_by("pk").values()
    ]


def account(username):
    return {"Username": username, "Password": NEW_PASSWORD, "Password confirmation": NEW_PASSWORD}


def send_unseen(page, name, entries):
    """As the first click of two: the server acts, and the browser never takes the reply."""
    button = page.get_by_role("button", name=name, exact=True)
    action, pairs = button.evaluate(FIELDS)
    form = {field: [value for other, value in pairs if other == field] for field, _ in pairs}
    files = [("file", (path.name, path.read_bytes())) for path in entries.values() if isinstance(path, Path)]
    cookies = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
    own_action = button.get_attribute("formaction")
    address = urlsplit(action)._replace(path=own_action).geturl() if own_action else action
    return web.post(address, data=form, files=files or None, headers={"Cookie": cookies})


def test_a_form_sent_twice_is_carried_out_once_and_ends_where_the_first_did(
    server, browser, alex, operator, coach, simulator, settings, tmp_path
):
    settings.OURA_CLIENT_SECRET = ""
    bea, own = add_athlete("bea"), alex.page
    for number, name in ((7, "Sam Synthetic"), (8, "Lee"), (9, "Someone")):
        training_account(simulator, f"i{number}", name)
    later = write_csv(tmp_path, "sleep", [alex.add_night(5)])
    passwords = {"New password": NEW_PASSWORD, "New password confirmation": NEW_PASSWORD}
    undo, typed = f"{own}imports/{alex.athlete.imports.get().pk}/undo/", {"Type alex": "alex"}
    page = browser.page_of(server, operator, java_script_enabled=False)
    handed_out = set()

    def twice(path, entries, button, words):
        if path:
            page.goto(path)
        fill(page, entries)
        first, after_first = send_unseen(page, button, entries), stored()
        press(page, button)
        text = page.inner_text("body")
        assert (words in text, stored()) == (True, after_first), (button, text)
        assert all(secret in text for secret in re.findall(r"wm[kl]_[\w-]+", first.text)), button
        handed_out.update(re.findall(SECRETS, f"{first.text} {first.headers.get('set-cookie')}"))

    twice("/assistants/", {"alex": True, "Name": "Laptop"}, "Create key", "Copy this key now")
    twice("/assistants/", {}, "Rotate Laptop", "Copy this key now")
    twice("/assistants/", {}, "Revoke Laptop", "Laptop is revoked")
    with other_site() as site:
        twice(OAuthClient.registered(server, f"{site}/done").path(), {"alex": True}, "Allow", "Another site")
    twice(ADD, {"Name": "kim"}, "Add athlete", "kim is added")
    twice(ADD, {"Name": "sam", "Intervals.icu API key": "sim-key-i7"}, "Add athlete", "connected as Sam")
    twice(ADD, {"Name": "zoe", "Intervals.icu API key": "sim-key-i9"}, "Add athlete", "Is this zoe?")
    twice(None, {"Someone": True}, "Connect", "connected as Someone")
    twice("/intervals/", {"Intervals.icu API key": COACH_KEY}, "Show athletes", "Whom shall we add?")
    twice(None, {"Lee": True}, "Add athletes", "Connected 1 athlete: Lee")
    twice("/oura/app/", {"Client ID": "id", "Client secret": "sim-secret"}, "Save", "app is saved")
    twice("/admin/wearables/user/add/", {"Username": "new"}, "Save", "make a password link")
    twice(None, {}, "Sign out, and make a password link", "Password link for new")
    reset = page.inner_text("code")
    twice(f"/athletes/{bea.pk}/", {"Name": "beatrice"}, "Save", "Saved")
    twice(None, {}, "Invite", "Invite beatrice")
    invitation = page.inner_text("code")
    twice(own + "sharing/", {"No, show it": True}, "Save", "Saved")
    twice(None, {}, "Sync now", "No sync worker")
    twice(own + "import/", {"File": later}, "Import", "Stored 1 new")
    twice(undo, {}, "Undo", "Removed the")
    twice(own + "disconnect/oura/", {}, "Disconnect", "Oura is disconnected")
    twice(own + "erase/oura/", typed, "Erase", "Everything from Oura is erased")
    twice(own + "erase/", typed, "Erase", "all their data are erased")
    twice("/account/", {"Old password": PASSWORD} | passwords, "Change password", "password is changed")
    twice(None, {}, "Sign out", "Forgotten it?")
    twice(None, {"Username": "coach", "Password": PASSWORD}, "Sign in", "Getting started")
    twice(reset, passwords, "Set password", "Getting started")
    twice(links.setup_url(only_if_first=False), account("second"), "Create account", "Add athlete")
    twice(invitation, account("bea") | {"operator, who runs": True}, "Create account", "account is ready")
    keys.create([bea], label="Theirs", user=operator)
    twice("/assistants/", {}, "Cut off Theirs", "1 connection cut off")

    # Whole secrets are looked for, since this much ciphertext can hold any prefix.
    remembered = str(list(Sending.objects.values()))
    assert {kind for kind, _ in handed_out} == {"wmk_", "wml_", "wearables_session="}
    assert [secret for _, secret in handed_out if secret in remembered] == []
    assert {crypto.unseal(row.sealed) for row in Sending.objects.all()} == {None}


def test_a_second_click_breaks_off_the_first_and_gets_its_reply_which_no_other_browser_does(cli, coach, simulator):
    training_account(simulator, "i7", "Sam")
    server = cli.serve("--no-sync").url
    visitor, has_begun, may_finish = Visitor(server).become(coach), Event(), Event()
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', visitor.get(ADD).text)[1]
    form = {"csrfmiddlewaretoken": token, "name": "sam", "intervals_key": "sim-key-i7"}
    simulator.fail("/athlete/0", lambda request: has_begun.set() or (may_finish.wait(30) and None), times=1)
    cookies = "; ".join(f"{name}={value}" for name, value in visitor.cookies.items())

    with closing(HTTPConnection(urlsplit(server).netloc)) as first:
        first.request("POST", ADD, urlencode(form), {"Cookie": cookies, "Content-Type": URL_ENCODED})
        wait_until(has_begun.is_set)
    with ThreadPoolExecutor() as pool:
        second = pool.submit(visitor.post, ADD, form)
        visitor.get("/")
        may_finish.set()

    assert second.result().headers["location"] == f"/athletes/{Athlete.objects.get().pk}/"
    assert [request.path.endswith("/athlete/0") for request in simulator.requests].count(True) == 1
    assert Visitor(server).post(ADD, form).status_code == 403


def test_a_button_on_an_old_page_leads_back_and_says_what_happened(server, browser, alex, operator):
    key = Assistant(server, keys.create([alex.athlete], label="Laptop", user=operator).secret)
    page = browser.page_of(server, operator)
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto("/assistants/")

    press(other, "Sign out")
    press(page, "Revoke Laptop")
    sign_in(page, "operator", PASSWORD)
    assert (page.url, "was not carried out" in page.inner_text("main")) == (f"{server}/assistants/", True)

    other.goto("/assistants/")
    press(other, "Sign out")
    sign_in(other, "operator", PASSWORD)
    press(page, "Revoke Laptop")
    follow(page, "Open the page again")
    assert ("press the button again" in page.inner_text("main"), key.post("ping").status_code) == (True, 200)

    other.goto("/assistants/")
    press(other, "Revoke Laptop")
    press(page, "Revoke Laptop")
    assert ("gone already" in page.inner_text("main"), key.post("ping").status_code) == (True, 401)

    for tab in (page, other):
        tab.goto(alex.page)
    fill(other, {"Name": "alexis"})
    press(other, "Save")
    fill(page, {"Sleep need": "9"})
    press(page, "Save")
    assert list(Athlete.objects.values_list("name", "sleep_need_h")) == [("alexis", 9)]


def test_no_address_of_a_page_or_button_answers_405(alex, operator, coach, signed_in):
    visitor, before = signed_in(operator), stored()

    refusing = [path for path in addresses(alex, coach) if visitor.get(path).status_code == 405]

    assert (refusing, stored()) == (["/oauth/register", "/oauth/token", "/oauth/revoke"], before)


def test_a_refused_form_stores_nothing_and_its_error_is_in_view_with_the_focus(
    server, browser, alex, operator, coach, simulator, tmp_path
):
    alex.athlete.user = operator
    alex.athlete.save()
    bea, own = add_athlete("bea"), alex.page
    training_account(simulator, "i7", "Lee")
    wrong = tmp_path / "notes.csv"
    wrong.write_text("shopping,list\n")
    taken = {"Name": "kim", "Intervals.icu API key": f"sim-key-{alex.athlete.connections.last().account_id}"}
    mismatch = {"New password": NEW_PASSWORD, "New password confirmation": "other"}
    page = browser.page_of(server, operator, viewport=PHONE)

    def refused(path, entries, button, words):
        if path:
            page.goto(path)
        page.evaluate("document.querySelectorAll('form').forEach(form => form.noValidate = true)")
        fill(page, entries)
        before = stored()
        press(page, button)
        error = page.locator("[role=alert]:focus")
        assert (words in error.inner_text(), stored()) == (True, before), (button, error.inner_text())
        box = error.bounding_box()
        assert 0 <= box["y"] <= PHONE["height"] - box["height"], button

    refused(own + "sharing/", {"No, show it": True, "Add a coach": "nobody"}, "Save", "No coach has")
    refused(own + "sharing/", {"Add a coach": "operator"}, "Save", "is an operator")
    refused(own + "?days=30#range", {"Name": "BEA", "Sleep need": "9"}, "Save", "already an athlete")
    refused("/assistants/", {}, "Create key", "Tick at least one")
    refused(OAuthClient.registered(server).path(), {}, "Allow", "Tick at least one")
    refused(ADD, {"Name": "bea"}, "Add athlete", "already an athlete")
    fill(page, taken)
    press(page, "Add athlete")
    refused(None, {"alex": True}, "Connect", "another athlete here, 'alex'")
    refused("/intervals/", {"Intervals.icu API key": "wrong-key-1"}, "Show athletes", "does not accept")
    fill(page, {"Intervals.icu API key": COACH_KEY})
    press(page, "Show athletes")
    refused(None, {"Lee": True, "alex": True}, "Add athletes", "alex (")
    refused(own + "connect/intervals/", {"Intervals.icu API key": "x"}, "Test and connect", "not an Intervals.icu")
    refused(own + "connect/oura/", {}, "Continue to Oura", "Choose whether")
    refused(own + "import/", {"File": wrong}, "Import", "not a file that can be imported")
    refused(own + "not-me/", {}, "This is not me", "required")
    for tail in ("erase/", "erase/oura/"):
        refused(own + tail, {"Type alex": "bea"}, "Erase", "not the name")
    refused(f"/admin/wearables/athlete/{bea.pk}/change/", {"Name": "Alex"}, "Save", "already an athlete")
    refused("/admin/wearables/user/add/", {"Username": "Coach"}, "Save", "taken")
    refused("/account/", {"Old password": PASSWORD} | mismatch, "Change password", "match")
    refused(links.reset_url(coach), mismatch, "Set password", "match")
    refused(links.invitation_url(bea, operator), account("bea"), "Create account", "required")
    refused(links.setup_url(only_if_first=False), account("op") | {"Password": "other"}, "Create account", "match")
    refused("/login/", {"Username": "coach", "Password": "wrong"}, "Sign in", "do not match")

    assert (User.objects.count(), Link.objects.filter(used=True).count()) == (2, 0)
