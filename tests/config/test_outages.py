import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.support.commands import COMMAND, free_port, wait_until
from tests.support.holding import Hold
from tests.support.http import web
from tests.support.mcp import Assistant, column
from tests.support.oauth import Visitor
from tests.support.stored import snapshot
from wearables.simulator.oura.auth import TOKEN_PATH
from wearables.sync.manual import make_due

on_sqlite = pytest.mark.skipif(
    connection.vendor != "sqlite" or not hasattr(resource, "prlimit"), reason="Limits the server's own writes"
)
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="Needs a database server")


def limit_files(running, size):
    """Writes past `size` fail, as on a full disk. Its log is far shorter than the database's."""
    resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@on_sqlite
def test_a_full_disk_is_named_and_loses_nothing_not_even_a_token_just_renewed(cli, ring, simulator, operator):
    alex = ring()
    alex.add_night(1)
    before = snapshot(alex.sync().connection)
    alex.connection.coverages.update(fetched_days=[["2015-01-01", str(alex.day())]])
    port = free_port()
    server = cli.start_program(*COMMAND, "serve", "--port", port)
    server.expect("Serving")
    ask = Assistant.with_key(f"http://127.0.0.1:{port}", [alex])
    visitor = Visitor(ask.server).become(operator)
    ask.call("get_sleep")
    alex.add_night(0, hours=8)
    simulator.oura.issuer.expire_access_tokens()

    with Hold(simulator, TOKEN_PATH) as refresh:
        make_due(alex.connection)
        assert refresh.reached.wait(60)
        limit_files(server, 4000)
    server.expect("disk, which is probably full")

    assert "probably full" in ask.post("tools/call", {"name": "get_sleep"}).text
    page = visitor.post("/assistants/", {"athletes": alex.athlete.pk}, headers={"Accept": "text/html"})
    assert (page.status_code, "probably full" in page.text) == (503, True)
    assert snapshot(alex.connection) == before
    limit_files(server, resource.RLIM_INFINITY)
    wait_until(lambda: alex.connection.days.count() == 2)
    assert column(ask.call("get_sleep"), "total_h") == {str(alex.day(1)): 7, str(alex.day()): 8}
    assert "Traceback" not in server.log


@on_postgresql
def test_while_postgresql_is_away_clients_are_told_to_wait_and_keep_their_credentials(migrated_cli):
    migrated_cli("athlete", "add", "alex")
    key = migrated_cli("key", "create", "alex").split("/mcp")[0].rpartition("/")[2]
    ask, name = Assistant(migrated_cli.serve().url, key), migrated_cli.env["DATABASE_URL"].rpartition("/")[2]
    with ThreadPoolExecutor(60) as threads, connection.cursor() as cursor:
        assert set(threads.map(lambda _: Visitor(ask.server).get("/healthz").status_code, range(150))) == {200}
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = %s", [name])
        assert cursor.fetchone()[0] <= 20

        cursor.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        cursor.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
        reply = ask.post("ping")
        assert (reply.status_code, "cannot reach its database" in reply.text) == (503, True)
        assert Visitor(ask.server).get("/healthz").status_code == 503
        token = web.post(f"{ask.server}/oauth/token", data={"grant_type": "refresh_token", "client_id": "a"})
        assert (token.status_code, token.json()["error"]) == (503, "temporarily_unavailable")
        for path in ("/", "/no-such-page/"):
            page = Visitor(ask.server, {"wearables_session": "a" * 32}).get(path)
            assert (page.status_code, "<h1" in page.text, "cannot reach" in page.text) == (503, True, True), path
        cursor.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")

    assert ask.call("get_status")["athletes"][0]["athlete"] == "alex"
