import re
import subprocess
import time

import pytest

from tests.support.commands import ROOT, wait_until
from tests.support.mcp import notes
from wearables.models import Connection
from wearables.simulator.oura.auth import TOKEN_PATH
from wearables.simulator.wire import Reply
from wearables.storage import crypto

FETCH_WHEN_TOLD = """
import os, sys, django
sys.path.insert(0, os.getcwd())
django.setup()
from wearables.basics.days import Span
from wearables.models import Connection
from wearables.providers.base import Job
from wearables.providers.oura.provider import OURA
connection = Connection.objects.get()
print("ready", flush=True)
sys.stdin.readline()
print(len(OURA.api.fetch(connection, Job(OURA.collections["sleep"], Span.ending(connection.athlete.today(), 3)))))
"""


def refreshes(simulator):
    return [request for request in list(simulator.requests) if request.form.get("grant_type") == "refresh_token"]


def expire_locally(ring):
    expired = crypto.unseal(ring.connection.credentials) | {"expires_at": 0}
    Connection.objects.update(credentials=crypto.seal(expired))


@pytest.mark.parametrize("we_know", [True, False], ids=["by its expiry", "by a 401"])
def test_four_processes_that_meet_an_expired_token_make_one_refresh(ring, cli, simulator, tmp_path, we_know):
    alex = ring()
    alex.add_night(0)
    simulator.oura.issuer.expire_access_tokens()
    if we_know:
        expire_locally(alex)
    simulator.fail(TOKEN_PATH, lambda request: time.sleep(0.5))
    env = cli.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    (tmp_path / "fetch.py").write_text(FETCH_WHEN_TOLD)
    command = [*cli.command[:-1], tmp_path / "fetch.py"]
    processes = [subprocess.Popen(command, env=env, cwd=ROOT, **pipes) for _ in range(4)]

    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 4
    for process in processes:
        process.stdin.write("go\n")
        process.stdin.flush()

    assert [process.communicate(timeout=60)[0] for process in processes] == ["1\n"] * 4
    assert len(refreshes(simulator)) == 1


def test_each_refresh_uses_the_token_that_the_last_one_gave(ring, simulator):
    alex = ring()
    for _ in range(3):
        simulator.oura.issuer.expire_access_tokens()
        alex.sync()

    assert len({request.form["refresh_token"] for request in refreshes(simulator)}) == 3
    assert alex.connection.state == "connected"


def test_a_revoked_grant_asks_for_reconnection_and_says_how_old_the_data_is(ring, assistant, simulator, clock):
    alex = ring()
    alex.add_night(0)
    alex.sync()
    clock.shift(3 * 86_400)
    simulator.oura.issuer.revoke_all(alex.account)
    ask = assistant(alex.sync())

    result = ask.call("get_sleep")

    assert len(result["rows"]) == 1
    assert "Reconnect needed" in notes(result)
    assert "connect oura alex" in notes(result)
    assert "last synced 3 days ago" in notes(result)
    assert "Not synced yet" in notes(result)
    alex.authorize()
    assert "Reconnect" not in notes(assistant(alex.sync()).call("get_sleep"))


def test_wrong_app_credentials_are_the_operators_problem_and_cost_no_reconnection(ring, settings):
    alex = ring()
    expire_locally(alex)
    right, settings.OURA_CLIENT_SECRET = settings.OURA_CLIENT_SECRET, "wrong"

    assert "OURA_CLIENT_SECRET" in alex.sync().connection.fault
    settings.OURA_CLIENT_SECRET = right
    assert (alex.sync().connection.state, alex.connection.fault) == ("connected", "")


def test_a_failed_refresh_is_not_repeated_at_once(ring, simulator):
    alex = ring()
    expire_locally(alex)
    simulator.fail(TOKEN_PATH, Reply(504, "<html>"))

    alex.sync()

    assert len(refreshes(simulator)) == 1
    assert alex.connection.is_paused


def test_credentials_are_encrypted_and_a_lost_key_loses_no_history(ring, settings, tmp_path):
    alex = ring()
    alex.add_night(0)
    sealed = alex.sync().connection.credentials
    tokens = re.findall(r"sim-[\w-]+", str(crypto.unseal(sealed)))
    assert [token in sealed for token in tokens] == [False, False]
    assert not re.search("sim-(access|refresh)-", sealed)

    settings.DATA_DIR = tmp_path

    assert "another key" in alex.sync().connection.fault
    assert alex.connection.days.count() == 1
    alex.authorize()
    assert alex.sync().connection.fault == ""


def test_a_server_that_is_stopped_finishes_its_refresh(ring, cli, simulator):
    alex = ring()
    expire_locally(alex)
    simulator.fail(TOKEN_PATH, lambda request: time.sleep(1), times=1)
    server = cli.serve()
    wait_until(lambda: refreshes(simulator))

    server.process.terminate()

    assert server.finish() == 0
    assert (alex.sync().connection.state, len(refreshes(simulator))) == ("connected", 1)
