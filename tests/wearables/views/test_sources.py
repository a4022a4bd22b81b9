import re

import pytest
from django.contrib.admin.models import LogEntry

from mcpgateway.models import AccessEntry
from tests.support.http import web
from tests.support.mcp import rows
from tests.support.oauth import PASSWORD
from tests.support.people import COACH_KEY, consent, training_account
from tests.support.tasks import settle
from wearables.models import Athlete, Connection, DailyMetrics, Document, User
from wearables.people.athletes import add_athlete
from wearables.simulator.oura.account import Account
from wearables.simulator.oura.auth import TOKEN_PATH
from wearables.storage import crypto

ADD = "/admin/wearables/athlete/add/"


@pytest.fixture
def at_oura(server, coach, signed_in, simulator):
    """Starts connecting sam as an account, and returns the visitor and the callback."""
    sam, visitor = add_athlete("sam"), signed_in(coach)
    sam.coaches.add(coach)

    def go(account):
        simulator.oura.accounts[account.id] = account
        path = f"/athletes/{sam.pk}/connect/oura/"
        assert "Choose whether" in visitor.post(path).text
        on_localhost = consent(visitor.post(path, {"shared": "no"}).headers["location"], account.id)
        return visitor, web.get(on_localhost).headers["location"].removeprefix(server)

    return go


def test_a_repeated_callback_ends_where_the_first_did_and_exchanges_nothing(at_oura, simulator, operator, signed_in):
    visitor, callback = at_oura(Account("sam"))

    assert "started by someone else" in signed_in(operator).get(callback).text
    page = f"/athletes/{Athlete.objects.get().pk}/"
    assert [visitor.get(each).headers["location"] for each in (callback, callback, callback + "&code=x")] == [page] * 3
    assert [request.path for request in simulator.requests].count(TOKEN_PATH) == 1
    assert [(each.state, each.shared) for each in Connection.objects.all()] == [("connected", False)]


def test_a_denial_a_partial_grant_and_the_wrong_account_are_explained(at_oura):
    for account, words, connected in [
        (Account("sam", declines=True), "declined at Oura", []),
        (Account("sam", withheld_scopes={"spo2", "tag"}), "did not give permission for: SpO2, tag.", ["sam"]),
        (Account("other"), "another Oura account", ["sam"]),
    ]:
        visitor, callback = at_oura(account)
        assert words in visitor.get(callback).text
        assert list(Connection.objects.values_list("account_id", flat=True)) == connected


def test_one_form_adds_an_athlete_and_tests_their_key_first(coach, signed_in, simulator):
    account, visitor = training_account(simulator, "i42", "Sam"), signed_in(coach)
    form = {"name": "王芳", "timezone": "Asia/Shanghai"}

    refused = visitor.post(ADD, form | {"intervals_key": "wrong-key-1"})
    assert ("does not accept" in refused.text, "wrong-key-1" in refused.text, Athlete.objects.count()) == (
        True,
        False,
        0,
    )

    visitor.post(
        ADD,
        form | {"intervals_key": f" {COACH_KEY} ", "intervals_id": "https://intervals.icu/athlete/i42/calendar?w=1"},
    )
    athlete = coach.coached_athletes.get()
    assert (athlete.name, athlete.zone.key, athlete.connections.get().account_id) == (
        "王芳",
        "Asia/Shanghai",
        account.id,
    )
    assert "already an athlete" in visitor.post(ADD, form).text


def test_a_coachs_key_offers_its_athletes(coach, signed_in, simulator, training):
    taken = training("taken", key=COACH_KEY)
    before = taken.connection.credentials
    for athlete_id, name in (("i7", "Иван"), ("8", "<script>"), ("i9", "Sam S")):
        training_account(simulator, athlete_id, name)
    visitor = signed_in(coach)

    picking = visitor.post(ADD, {"name": "sam", "intervals_key": COACH_KEY}).headers["location"]
    page = visitor.get(picking).text
    assert ("&lt;script&gt;" in page, COACH_KEY in page, "checked" in page) == (True, False, False)
    visitor.post(picking, {"member": "i9"})
    ticking = visitor.post("/intervals/", {"intervals_key": COACH_KEY}).headers["location"]
    refused = visitor.post(ticking, {"members": ["i7", "8", taken.account.id]}).text
    assert f"taken ({taken.account.id}): They are already on this server" in refused
    assert Athlete.objects.count() == 2
    visitor.post(ticking, {"members": ["i7", "8"]})

    assert dict(coach.coached_athletes.values_list("name", "connections__account_id")) == {
        "sam": "i9",
        "Иван": "i7",
        "<script>": "8",
    }
    assert taken.connection.credentials == before


def test_disconnect_keeps_history_and_erase_needs_the_name_and_leaves_nothing(
    ring, training, operator, signed_in, account_for, assistant
):
    alex = ring()
    alex.add_night(1)
    training(alex.sync()).sync()
    assistant(alex).call("get_sleep")
    visitor, page = signed_in(operator), f"/athletes/{alex.athlete.pk}/"
    details = {"name": "alex", "timezone": "UTC", "sleep_need_h": 7.5}
    visitor.post(f"/admin/wearables/athlete/{alex.athlete.pk}/change/", details)
    alex.athlete.refresh_from_db()
    account_for(alex.athlete)
    assert (alex.athlete.sleep_need_h, LogEntry.objects.count()) == (7.5, 1)

    visitor.post(page + "disconnect/oura/")
    assert (alex.connection.credentials, alex.connection.days.count()) == ("", 1)
    assert "nothing was erased" in visitor.post(page + "erase/oura/", {"confirmation": "yes"}).text
    visitor.post(page + "erase/oura/", {"confirmation": "alex"})
    assert [connection.provider for connection in Connection.objects.all()] == ["intervals"]
    deleting = visitor.post(f"/admin/wearables/athlete/{alex.athlete.pk}/delete/", {"post": "yes"})
    assert (deleting.headers["location"], Athlete.objects.count()) == (page + "erase/", 1)
    visitor.post(page + "erase/", {"confirmation": "alex"})
    settle()

    assert [model.objects.count() for model in (Athlete, Document, DailyMetrics, AccessEntry, LogEntry)] == [0] * 5
    assert list(User.objects.all()) == [operator]


def test_a_key_in_another_name_is_asked_about_and_a_refused_one_leaves_no_athlete(coach, signed_in, simulator):
    account, visitor = training_account(simulator, "i42", "Sam Synthetic"), signed_in(coach)

    for more in ({}, {"is_me": "on"}):
        asking = visitor.post(ADD, {"name": "kim", "intervals_key": account.key} | more).headers["location"]
        assert ("Is this kim?" in visitor.get(asking).text, Athlete.objects.count()) == (True, 0)

    form = {"name": "sam", "intervals_key": account.key, "timezone": "Asia/Tokyo"}
    page = visitor.get(visitor.post(ADD, form).headers["location"]).text
    assert "Connected as <bdi>Sam Synthetic</bdi> (i42)" in page
    assert "Their account has them in UTC" in page

    assert "another athlete here, &#x27;sam&#x27;" in visitor.post(ADD, form | {"name": "synthetic"}).text
    stranger = signed_in(User.objects.create_user("stranger", password=PASSWORD, is_staff=True))
    assert "another athlete here, who is not on your list" in stranger.post(ADD, form | {"name": "synthetic"}).text
    assert list(Athlete.objects.values_list("name", flat=True)) == ["sam"]


def test_declining_at_oura_going_back_and_allowing_connects_the_ring(server, coach, signed_in, simulator):
    sam, visitor = add_athlete("sam"), signed_in(coach)
    sam.coaches.add(coach)
    oura = visitor.post(f"/athletes/{sam.pk}/connect/oura/", {"shared": "no"}).headers["location"]

    for declines, connected in ((True, 0), (False, 1)):
        simulator.oura.accounts["sam"] = Account("sam", declines=declines)
        visitor.get(web.get(consent(oura, "sam")).headers["location"].removeprefix(server))
        assert sam.connections.count() == connected


def test_a_key_that_waits_is_used_only_for_the_athlete_it_was_entered_for(coach, signed_in, simulator):
    account, visitor = training_account(simulator, "i42", "Sam Synthetic"), signed_in(coach)
    asking = visitor.post(ADD, {"name": "kim", "intervals_key": account.key}).headers["location"]
    first_tab = {"member": "i42", "ticket": re.search(r'name="ticket" value="(\w+)', visitor.get(asking).text)[1]}
    visitor.post(ADD, {"name": "lee", "intervals_key": account.key})

    assert (visitor.post(asking, first_tab).headers["location"], Athlete.objects.count()) == (ADD, 0)


def test_a_coachs_athlete_who_may_be_here_already_is_asked_about(coach, signed_in, simulator, ring):
    cam, visitor = ring("Cám"), signed_in(coach)
    cam.athlete.coaches.add(coach)
    training_account(simulator, "i7", "Cam Synthetic")
    training_account(simulator, "i8", "Cam Other")
    ticking = visitor.post("/intervals/", {"intervals_key": COACH_KEY}).headers["location"]

    assert "Say whether Cam Synthetic is" in visitor.post(ticking, {"members": "i7"}).text
    both = {"members": ["i7", "i8"], "is_i7": cam.athlete.pk, "is_i8": cam.athlete.pk}
    assert "Only one of those ticked can be Cám" in visitor.post(ticking, both).text
    visitor.post(ticking, {"members": "i7", "is_i7": cam.athlete.pk})

    assert list(Connection.objects.values_list("athlete__name", "provider")) == [("Cám", "oura"), ("Cám", "intervals")]


def test_a_coach_renews_their_changed_key_but_not_one_that_the_athlete_took_off(
    coach, signed_in, simulator, account_for
):
    training_account(simulator, "i7", "Cam")
    visitor = signed_in(coach)

    def tick(key):
        simulator.intervals.accounts["coach"].key = key
        return visitor.post(visitor.post("/intervals/", {"intervals_key": key}).headers["location"], {"members": "i7"})

    tick(COACH_KEY)
    own = signed_in(account_for(Athlete.objects.get()))
    assert tick("sim-key-changed").status_code == 302
    assert crypto.unseal(Connection.objects.get().credentials) == {"api_key": "sim-key-changed"}
    own.post(f"/athletes/{Athlete.objects.get().pk}/disconnect/intervals/")
    assert ("connect their own key" in tick("sim-key-third").text, Connection.objects.get().credentials) == (True, "")


def test_home_shows_the_flags_that_the_roster_tool_gives(ring, operator, signed_in, assistant):
    alex = ring("alex")
    for days_ago in range(1, 40):
        alex.add_night(days_ago, average_hrv=55 + days_ago % 7, lowest_heart_rate=48 + days_ago % 3)
    alex.add_night(0, average_hrv=25, lowest_heart_rate=65)
    alex.sync()

    assert rows(assistant(alex).call("get_roster"))[0]["reasons"] == "HRV low, pulse high"
    assert '<ul class="reasons flagged"><li>HRV low, pulse high</li>' in signed_in(operator).get("/").text
