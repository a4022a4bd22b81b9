import pytest
from django.contrib.admin.models import LogEntry

from mcpgateway.models import AccessEntry
from tests.support.people import COACH_KEY, consent, training_account
from wearables.athletes import add_athlete
from wearables.models import Athlete, Connection, DailyMetrics, Document, User
from wearables.simulator.oura.account import Account
from wearables.simulator.oura.auth import TOKEN_PATH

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
        return visitor, consent(visitor.post(path, {"shared": "no"}).headers["location"], account.id).removeprefix(
            server
        )

    return go


def test_a_repeated_callback_is_explained_and_exchanges_nothing(at_oura, simulator, operator, signed_in):
    visitor, callback = at_oura(Account("sam"))

    assert "started by someone else" in signed_in(operator).get(callback).text
    assert visitor.get(callback).status_code == 302
    assert "already used" in visitor.get(callback).text
    assert [request.path for request in simulator.requests].count(TOKEN_PATH) == 1
    assert Connection.objects.values_list("state", "shared").get() == ("connected", False)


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
    visitor.post(ticking, {"members": ["i7", "8", taken.account.id]})

    assert dict(coach.coached_athletes.values_list("name", "connections__account_id")) == {
        "sam": "i9",
        "Иван": "i7",
        "<script>": "8",
    }
    assert (taken.connection.credentials, "already on this server" in visitor.get("/").text) == (before, True)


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

    assert [model.objects.count() for model in (Athlete, Document, DailyMetrics, AccessEntry, LogEntry)] == [0] * 5
    assert list(User.objects.all()) == [operator]
