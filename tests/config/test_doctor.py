import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from config.operations.doctor import local
from tests.support.commands import free_port
from tests.support.http import web
from tests.support.marks import marks_in
from wearables.simulator.wire import Reply
from wearables.sync.worker import Worker

pytestmark = pytest.mark.usefixtures("stored_directly")


@pytest.fixture(autouse=True)
def private_database(cli):
    """The tests' own database was not made by a command."""
    for path in Path(cli.env["DATA_DIR"]).glob("*.sqlite3*"):
        path.chmod(0o600)


def findings(output, level):
    return re.findall(rf"^  {level} +(.*)", output, re.MULTILINE)


def test_a_healthy_server_passes_and_each_fault_names_its_fix(settings, cli, server, ring, training, simulator):
    alex = ring()
    alex.add_night(0, hours=7.25, average_hrv=6543)
    rides = training(alex.sync()).sync()

    with Worker():
        healthy = cli("doctor", PUBLIC_URL=server)

    assert healthy.endswith("No problems found.\n")
    assert {"A sync worker is running", "The Authorization header reaches the server"} < set(findings(healthy, "ok"))
    assert "alex: Oura answers; synced 0 min ago" in healthy
    assert marks_in(healthy, "sim-", "simulated-client", "wmk_", "wmt_", "wmr_", "wml_", "6543", "7.25") == []

    rides.account.key = "replaced"
    exposed = Path(cli.env["DATA_DIR"]) / "secrets.json"
    exposed.chmod(0o644)
    settings.PUBLIC_URL_IS_SET = True
    done = cli.run("doctor", PUBLIC_URL=server.replace("127.0.0.1", "localhost"), OURA_CLIENT_SECRET="")
    exposed.chmod(0o600)

    fixes = ["set both", f"chmod 600 {exposed}", "sync --watch", "connect intervals alex", "the same PUBLIC_URL"]
    problems = findings(done.stdout, "problem")
    assert [fix in problem for fix, problem in zip(fixes, problems, strict=True)] == [True] * 5, problems
    assert (done.returncode, "Found 5 problems" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("fault", "fix"),
    [("drops Authorization", "let the proxy pass it on"), ("guards .well-known", "no redirect, login or bot check")],
)
def test_a_proxy_in_the_way_is_found(cli, server, simulator, settings, fault, fix):
    settings.PUBLIC_URL = simulator.url

    def proxy(request):
        if fault == "guards .well-known" and "well-known" in request.path:
            return Reply(302, "", {"Location": "/login"})
        reply = web.request(request.method, server + request.path)
        body = reply.json() if "json" in reply.headers["content-type"] else reply.text
        return Reply(reply.status_code, body, {"WWW-Authenticate": reply.headers.get("www-authenticate", "")})

    simulator.fail("/", proxy)

    (problem,) = findings(cli.run("doctor", PUBLIC_URL=simulator.url).stdout, "problem")
    assert fix in problem


def test_another_installation_at_the_address_is_no_all_clear(cli, server):
    (problem,) = findings(cli.run("doctor", PUBLIC_URL=server, SECRET_KEY="x" * 64).stdout, "problem")

    assert "Another installation answers" in problem


def test_it_goes_on_without_a_database_or_a_server_and_keeps_the_password(cli):
    nowhere = f"127.0.0.1:{free_port()}"

    done = cli.run("doctor", PUBLIC_URL=f"http://{nowhere}", DATABASE_URL=f"postgres://me:hunter2@{nowhere}/x")

    database, discovery = findings(done.stdout, "problem")
    assert ("DATABASE_URL" in database, "does not answer" in discovery) == (True, True)
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize(("free_mb", "level"), [(0, "problem"), (100, "warning"), (5000, "ok")])
def test_a_full_disk_is_a_problem(monkeypatch, free_mb, level):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free_mb * 1024**2))

    assert list(local.check_files())[-1].level == level
