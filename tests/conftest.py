import gc
import json
import logging
import os
import socket
import threading
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
import time_machine
import uvicorn
from hypothesis import HealthCheck, Phase
from hypothesis import settings as hypothesis_settings

from tests.support import leaks, shortcuts
from tests.support.browser import Chromium
from tests.support.commands import Cli, database_url, program, set_up_for, wait_until
from tests.support.database import empty_tables, fill_data_dir, fill_postgresql, migrated_once
from tests.support.mcp import Assistant
from tests.support.oauth import PASSWORD
from tests.support.people import Ring, Training
from wearables.simulator.server import Simulator, environment_for, settings_for

gc.set_threshold(50_000, 20, 20)
hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """On PostgreSQL, the tests that never touch the suite's database would only repeat themselves."""
    if os.environ.get("TEST_DATABASE_URL"):
        items[:] = [item for item in items if {"db", "transactional_db"} & set(item.fixturenames)]


def pytest_collection_finish(session):
    """What has been imported stays for good, so collections need not walk it."""
    gc.freeze()


def pytest_xdist_auto_num_workers(config):
    """One more than there are cores, since tests spend some of their time waiting."""
    return os.cpu_count() + 1


@pytest.fixture(autouse=True, scope="session")
def loopback_only():
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        assert host in ("127.0.0.1", "localhost", "::1", b"127.0.0.1", b"localhost"), f"A test reached for {host}"
        return resolve(host, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded)
        yield


@pytest.fixture(autouse=True)
def no_secret_reaches_a_log(running_simulator):
    from django.conf import settings

    from wearables.storage import crypto

    collector = leaks.Collector()
    logging.root.addHandler(collector)
    yield
    logging.root.removeHandler(collector)
    leaks.note(PASSWORD, settings.SECRET_KEY, *crypto.current_keys(), settings.DATABASES["default"]["PASSWORD"])
    while running_simulator.requests:
        request = running_simulator.requests.pop()
        leaks.note_request("", request.headers, [*request.query.items(), *request.form.items()])
    assert leaks.take_leaks() == []


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """The same for every worker of a run."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, shared_folder):
    with migrated_once(shared_folder):
        yield


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    from django.db import connection
    from django.test import TransactionTestCase

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda self: empty_tables())
        patch.setattr(TransactionTestCase, "_should_reload_connections", lambda self: False)
        yield

    if connection.vendor == "postgresql":
        # The in-process server's threads keep their connections, which would stop the database being dropped.
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )


@pytest.fixture(scope="session")
def reference():
    """The folder of the providers' specifications and recorded replies, which are not ours to ship."""
    if not os.environ.get("REFERENCE_DIR"):
        pytest.skip("REFERENCE_DIR is not set")
    return lambda path: json.loads((Path(os.environ["REFERENCE_DIR"]) / path).read_text())


@pytest.fixture(scope="session")
def running_simulator():
    with Simulator() as simulator:
        yield simulator


@pytest.fixture
def simulator(running_simulator, settings):
    """Empty, and standing in for every provider."""
    running_simulator.reset()
    for name, value in settings_for(running_simulator.url).items():
        setattr(settings, name, value)
    return running_simulator


@pytest.fixture(scope="session")
def running_server():
    """The application on a real socket but in this process, where it shares the tests' clock and settings.

    Daphne can only run in a process of its own: `cli.serve()` starts that.
    """
    from config.asgi import application

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # With the default, the server closes an idle connection just as the client would reuse it.
        options = {"lifespan": "off", "log_config": None, "ws": "none", "timeout_keep_alive": 60}
        server = uvicorn.Server(uvicorn.Config(application, **options))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_until(lambda: server.started or not thread.is_alive())
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", server.server_state.tasks
        server.should_exit = True
        thread.join(5)


@pytest.fixture(autouse=True)
def tasks_in_this_process(monkeypatch):
    """Another process would know nothing of the test's database and clock. `cli.serve()` does start one."""
    from wearables.tasks import performing, runner

    monkeypatch.setattr(runner, "work", lambda: performing.drain() is not None)


@pytest.fixture
def server(running_server, transactional_db, settings):
    from wearables.storage import spool
    from wearables.tasks import runner

    settings.PUBLIC_URL, requests = running_server
    yield settings.PUBLIC_URL
    # Django still uses the database after the last byte of a reply, which is forbidden once the test has ended.
    wait_until(lambda: not requests and not runner.is_awake())
    spool.discard()


@pytest.fixture
def ring(simulator, transactional_db):
    """`ring("alex", zone=..., shared=...)` adds an athlete and connects an empty Oura account."""
    return lambda *args, **options: Ring.connect(simulator, *args, **options)


@pytest.fixture
def training(simulator, transactional_db):
    """`training("alex")`, or `training(ring())` for both sources, connects an empty Intervals.icu account."""
    return lambda *args, **options: Training.connect(simulator, *args, **options)


@pytest.fixture
def assistant(server):
    """`assistant(alex, bea, allow=["cycle"])` is an MCP client with a new key for those athletes."""
    return lambda *people, **options: Assistant.with_key(server, people, **options)


@pytest.fixture
def stored_directly(simulator, monkeypatch):
    """For tests that need records, and do not care how they came: `.sync()` stores them without a socket."""
    shortcuts.store_directly(simulator, monkeypatch)


@pytest.fixture
def direct(stored_directly, monkeypatch):
    """For tests of queries and tools: records are stored directly, and assistants call tools without a socket."""
    with shortcuts.calling_directly(monkeypatch):
        yield


@pytest.fixture(scope="session")
def cli_environment(running_simulator, django_db_setup):
    env = environment_for(running_simulator.url) | {"DATABASE_URL": database_url()}
    with set_up_for(env):
        yield env


@pytest.fixture
def cli(cli_environment, simulator, transactional_db):
    """Runs commands as processes, on the test's own database."""
    with Cli(cli_environment) as runner:
        yield runner


@pytest.fixture
def fresh_cli(simulator, tmp_path):
    """Runs commands as processes, on a DATA_DIR that does not exist yet."""
    with Cli(environment_for(simulator.url) | {"DATA_DIR": str(tmp_path / "data"), "DATABASE_URL": ""}) as runner:
        yield runner


@pytest.fixture
def other_cli(fresh_cli, shared_folder):
    """A second, empty server on SQLite, with the wait for its first migration spared."""
    fill_data_dir(shared_folder, fresh_cli.env["DATA_DIR"])
    return fresh_cli


@pytest.fixture
def migrated_cli(empty_cli, shared_folder):
    """`empty_cli`, with the wait for its first migration spared."""
    if empty_cli.env["DATABASE_URL"]:
        fill_postgresql(shared_folder, empty_cli.env["DATABASE_URL"])
    else:
        fill_data_dir(shared_folder, empty_cli.env["DATA_DIR"])
    return empty_cli


@pytest.fixture
def empty_cli(fresh_cli, transactional_db):
    """A second server on the kind of database that the suite runs on, with no tables yet."""
    from django.db import connection

    if connection.vendor == "sqlite":
        yield fresh_cli
        return
    name = f"{connection.settings_dict['NAME']}_other"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
        fresh_cli.env["DATABASE_URL"] = f"{database_url()}_other"
        yield fresh_cli
        cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(autouse=True)
def short_history(request, monkeypatch):
    """Crossing ten empty years in every test would triple the suite's time. `whole_history` tests do cross them."""
    from wearables.providers.registry import providers

    if not request.node.get_closest_marker("whole_history"):
        for name, provider in providers().items():
            start = datetime.now(UTC).date() - timedelta(days=400)
            if "clock" in request.fixturenames:
                start = date(2025, 5, 1)  # Those that move to a fixed day must not lose history as real time passes.
            monkeypatch.setitem(providers(), name, replace(provider, history_start=start))


@pytest.fixture
def clock():
    """`clock.move_to(...)` and `clock.shift(...)`. It keeps ticking, and starts at a midday."""
    with time_machine.travel(datetime.now(UTC).replace(hour=12, minute=0), tick=True) as traveller:
        yield traveller


@pytest.fixture
def a_wednesday(clock):
    """Weeks depend on the weekday, and so do statistical verdicts, whatever their seed."""
    clock.move_to(datetime(2026, 7, 29, 12, tzinfo=UTC))


@pytest.fixture(scope="session")
def chromium():
    with Chromium(program("chromium-headless-shell", "chromium", "chromium-browser")) as running:
        yield running


@pytest.fixture
def browser(chromium, monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with chromium.afresh() as running:
        yield running


@pytest.fixture
def coach(transactional_db):
    from wearables.models import User

    return User.objects.create_user("coach", password=PASSWORD, is_staff=True)


@pytest.fixture
def operator(transactional_db):
    from wearables.models import User

    return User.objects.create_superuser("operator", password=PASSWORD)
