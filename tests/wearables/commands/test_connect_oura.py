import socket
import struct
from urllib.parse import urlsplit

import pytest

from tests.support.commands import free_port, wait_until
from tests.support.http import web
from tests.support.mcp import notes
from tests.support.people import consent
from wearables.models import Connection, Document
from wearables.people.athletes import add_athlete
from wearables.simulator.oura.account import Account
from wearables.simulator.oura.auth import REVOKE_PATH, TOKEN_PATH
from wearables.simulator.wire import Reply
from wearables.storage import crypto


@pytest.fixture
def start(cli):
    def start(name, account, choice="--share", **env):
        env["OURA_REDIRECT_URI"] = f"http://127.0.0.1:{free_port()}/cb"
        running = cli.start("connect", "oura", name, choice, **env)
        running.callback = consent(running.expect(r"http\S+/oauth/authorize\S+\n")[0].strip(), account)
        assert running.callback.startswith("http://localhost:")
        return running

    return start


@pytest.fixture
def sam(simulator, transactional_db):
    simulator.oura.accounts["sam"] = Account("ring-sam")
    return add_athlete("sam")


def test_connecting_shows_the_terms_and_exchanges_the_code_once(sam, start, simulator):
    running = start("sam", "sam", "--no-share")
    simulator.fail(TOKEN_PATH, lambda request: web.get(running.callback) and None, times=1)

    assert web.get(running.callback.replace("state=", "state=x")).status_code == 400
    assert web.get(running.callback).status_code == 200

    assert running.finish() == 0
    assert "forbid giving data from its API to any AI model" in running.output
    assert "cloud.ouraring.com/legal/api-agreement" in running.output
    assert "sim-" not in running.output
    assert [request.path for request in simulator.requests].count(TOKEN_PATH) == 1
    assert [(each.account_id, each.shared) for each in Connection.objects.all()] == [("ring-sam", False)]


def test_the_final_address_can_be_pasted(sam, start):
    running = start("sam", "sam")

    running.process.stdin.write(f"  {running.callback}\n")
    running.process.stdin.flush()

    assert running.finish() == 0
    assert Connection.objects.get().shared


def test_a_browser_that_stays_open_does_not_hold_up_the_command(sam, start, tmp_path):
    browser, window = tmp_path / "browser", tmp_path / "browser.window"
    browser.write_text('#!/bin/sh\ntouch "$0.window"\nwhile [ -e "$0.window" ]; do sleep 0.1; done\n')
    browser.chmod(0o700)
    running = start("sam", "sam", BROWSER=str(browser))
    wait_until(window.exists)

    try:
        web.get(running.callback)
        assert running.finish() == 0
    finally:
        window.unlink()
    assert Connection.objects.get().account_id == "ring-sam"


def test_a_connection_that_the_browser_drops_unused_leaves_no_traceback(sam, start):
    running = start("sam", "sam")
    with socket.create_connection(("127.0.0.1", urlsplit(running.callback).port)) as unused:
        # Closing then resets it.
        unused.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    web.get(running.callback)

    assert running.finish() == 0
    assert "Traceback" not in running.output


def test_sharing_has_no_default_and_an_app_is_needed(sam, cli):
    assert "--share or --no-share" in cli.fails("connect", "oura", "sam")
    assert "OURA_CLIENT_ID" in cli.fails("connect", "oura", "sam", "--share", OURA_CLIENT_ID="")
    assert "only for localhost" in cli.fails("connect", "oura", "sam", "--share", OURA_REDIRECT_URI="http://nas/cb")


def test_declining_connects_nothing(sam, start, simulator):
    simulator.oura.accounts["sam"].declines = True
    running = start("sam", "sam")

    web.get(running.callback)

    assert (running.finish(), "declined" in running.output, Connection.objects.count()) == (1, True, 0)


@pytest.mark.parametrize("taken", [False, True], ids=["another account", "another athlete's account"])
def test_the_wrong_account_is_refused_and_harms_nobody(ring, sam, start, taken):
    alex = ring()
    alex.add_night(0)
    before = alex.connection.credentials
    running = start("sam", alex.account.id) if taken else start("alex", "sam")

    web.get(running.callback)

    assert running.finish() == 1
    assert ("another athlete" if taken else "another Oura account") in running.output
    assert Connection.objects.get().credentials == before
    assert alex.sync().connection.days.count() == 1


def test_disconnect_revokes_and_keeps_history_until_erased(ring, cli, simulator, assistant):
    alex = ring()
    alex.add_night(1)
    token = crypto.unseal(alex.sync().connection.credentials)["access_token"]

    cli("disconnect", "oura", "alex")

    assert (simulator.oura.issuer.consent_of(token), alex.connection.credentials) == (None, "")
    result = assistant(alex).call("get_sleep")
    assert (len(result["rows"]), "disconnected" in notes(result)) == (1, True)
    assert "Kept 1" in cli("cache", "--clear")
    cli("disconnect", "oura", "alex", "--erase")
    assert not Document.objects.exists()


def test_a_failed_revocation_is_reported_and_the_credentials_still_go(ring, cli, simulator):
    alex = ring()
    simulator.fail(REVOKE_PATH, Reply(500, "<html>"))

    assert "not revoked" in cli.fails("disconnect", "oura", "alex")
    assert alex.connection.credentials == ""


def test_sandbox_data_is_labelled_and_never_mixes_with_real_data(sam, cli, assistant, start):
    cli("connect", "oura", "sam", "--sandbox")
    cli("sync")
    result = assistant(sam).call("get_sleep")
    assert (result["source"], len(result["rows"]), "invented" in notes(result)) == ("oura_sandbox", 7, True)

    running = start("sam", "sam")
    web.get(running.callback)

    assert running.finish() == 0
    assert not Document.objects.exists()
    assert "must not mix" in cli.fails("connect", "oura", "sam", "--sandbox")
