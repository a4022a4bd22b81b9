"""The bundle as a host meets it: built, validated, unpacked and launched."""

import json
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import jsonschema
import pytest
from uv import find_uv_bin

from config.desktop import packing
from config.desktop.options import PORT_FILE
from tests.support import leaks
from tests.support.browser import fill, follow, press
from tests.support.commands import ROOT, free_port, is_listening, program, wait_until
from tests.support.workouts import gpx_file

SCHEMA = ROOT / "node_modules/@anthropic-ai/mcpb/schemas/mcpb-manifest-v0.4.schema.json"
PASSWORD = "a long walk uphill"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "made.mcpb"
    with path.open("wb") as file:
        packing.write(file, ROOT, packing.sources(ROOT)[0])
    return path


def text_of(bundle, name):
    with zipfile.ZipFile(bundle) as archive:
        return archive.read(name).decode()


class Session:
    """Line by line, so that anything but MCP on standard output fails the test."""

    def __init__(self, stack, command, env, cwd):
        pipe = subprocess.PIPE
        self.process = stack.enter_context(
            subprocess.Popen(command, env=env, cwd=cwd, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8")
        )
        stack.callback(self.process.terminate)
        client = {"name": "host", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def _send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.process.stdin.flush()

    def request(self, method, **params):
        self._send(id=1, method=method, params=params)
        return json.loads(self.process.stdout.readline() or pytest.fail(self.process.stderr.read()))["result"]

    def call(self, tool, **arguments):
        return self.request("tools/call", name=tool, arguments=arguments)["content"][0]["text"]

    def end(self):
        rest, log = self.process.communicate(timeout=60)
        leaks.logs.append(log)
        assert (self.process.returncode, rest) == (0, "")
        assert not re.search("Traceback|ERROR|wml_", log), log


def test_the_manifest_meets_the_official_schema(bundle):
    if not SCHEMA.exists():
        program(str(SCHEMA))

    jsonschema.validate(json.loads(text_of(bundle, "manifest.json")), json.loads(SCHEMA.read_text()))


def test_it_pins_the_tested_versions_and_names_no_registry(bundle):
    project = text_of(bundle, "pyproject.toml")
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]

    assert tomllib.loads(project)["project"]["dependencies"] == pins
    assert "://" not in project


def test_the_command_needs_no_database_and_always_writes_the_same_bytes(bundle, fresh_cli, tmp_path):
    output = tmp_path / "my copy.mcpb"
    output.write_text("an earlier one")

    assert str(output) in fresh_cli("bundle", "--output", output)
    assert output.read_bytes() == bundle.read_bytes()
    assert not list(tmp_path.rglob("*.sqlite3"))
    assert "ends in .mcpb" in fresh_cli.fails("bundle", "--output", tmp_path)
    assert "choose another folder" in fresh_cli.fails("bundle", "--output", tmp_path / "absent/x.mcpb")


def test_it_holds_every_file_of_the_packages():
    folders = [*packing.PACKAGES, "templates"]
    present = {path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()}
    source = {path for path in present if path.suffix in (".py", ".html", ".js", ".css", ".svg", ".json", ".md")}

    assert source - {ROOT / name for names in packing.sources(ROOT) for name in names} == set()


def test_nothing_that_was_left_lying_about_gets_in(tmp_path):
    own = ["LICENSE", "config/__init__.py", "templates/home.html", "wearables/static/wearables/site.js"]
    strays = [".env", "config/.env", "config/db.sqlite3", "config/secrets.json", "config/cli copy.py"]
    strays += ["config/__pycache__/cli.pyc", "config/.venv/x/__init__.py", "config/notes/mine.py", "templates/ride.fit"]
    strays += ["wearables/static/node_modules/x/index.js", "templates/._home.html", "elsewhere/static/x.js"]
    for name in own + strays:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "config/linked.py").symlink_to(tmp_path / ".env")

    assert packing.sources(tmp_path) == (own, [])
    for arguments in (["init", "-q"], ["add", "-f", *own, ".env", "config/secrets.json"]):
        subprocess.run([program("git"), *arguments], cwd=tmp_path, check=True)
    (tmp_path / "config/my_keys.py").touch()
    assert packing.sources(tmp_path) == (own, ["config/my_keys.py"])


def unpacked(bundle, folder, env, **settings):
    """The manifest's command and variables. Settings with no value keep their placeholder, as in a host."""
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(folder)
    # An environment of its own that borrows our libraries, so that uv can neither fetch nor change any.
    venv.create(folder / ".venv", symlinks=True)
    (next(folder.glob(".venv/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = {"UV_OFFLINE": "1", "UV_NO_SYNC": "1", "UV_NO_CACHE": "1", "UV_PROJECT_ENVIRONMENT": ".venv"}
    launch = json.loads(text_of(bundle, "manifest.json"))["server"]["mcp_config"]
    values = {f"${{user_config.{name}}}": str(value) for name, value in settings.items()}
    command = [shutil.which(launch["command"], path=Path(find_uv_bin()).parent)]
    command += [argument.replace("${__dirname}", str(folder)) for argument in launch["args"]]
    env = env | offline | {"UV_PYTHON": sys.executable, "PYTHONPATH": ""}
    return command, env | {name: values.get(value, value) for name, value in launch["env"].items()}


def schema_in(data_dir):
    """Whatever the order of columns. The bundle makes its database from the models, and others migrate theirs."""
    with closing(sqlite3.connect(data_dir / "wearables.sqlite3")) as database:
        made = database.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        return (
            {name: sorted(re.split(r", |[()]", sql)) for name, sql in made},
            set(database.execute("SELECT app, name FROM django_migrations")),
            set(database.execute("SELECT codename FROM auth_permission")),
        )


def test_from_one_click_to_an_answer_without_a_terminal(bundle, other_cli, browser, tmp_path):
    folder, data_dir, port = tmp_path / "Claude Extensions é", tmp_path / "new data", free_port()
    data_dir.mkdir()
    (data_dir / PORT_FILE).touch()
    command, env = unpacked(bundle, folder, other_cli.env | {"DATA_DIR": ""}, data_dir=data_dir, port=port)
    shipped = set(folder.iterdir())
    (tmp_path / ".env").write_text("somebody else's")
    (data_dir / ".env").write_text("PUBLIC_URL=https://wearables.example.org")
    ride = tmp_path / "morning.gpx"
    ride.write_bytes(gpx_file(datetime.now(UTC) - timedelta(days=2), minutes=2, name="Round the park"))
    page = browser.page()

    with ExitStack() as stack:
        with socket.create_server(("127.0.0.1", port)):
            first, second = (Session(stack, command, env, tmp_path) for _ in range(2))
        link, stand_in = re.search(r"((http://localhost:\d+)/setup/\S+)", second.call("get_sleep")).groups()
        assert stand_in != f"http://localhost:{port}"
        assert f"{stand_in}/setup/" in first.call("get_status")

        page.goto(link)
        fill(page, {"Username": "robin", "Password": PASSWORD, "Password confirmation": PASSWORD})
        press(page, "Create account")
        assert f"open {stand_in}/ " in second.call("get_sleep")
        assert page.request.get(link).status == 404
        follow(page, "Add an athlete")
        fill(page, {"Name": "Robin", "This is me": True})
        press(page, "Add athlete")
        athlete_page = page.url
        assert athlete_page in second.call("get_sleep")

        first.process.terminate()
        first.process.wait(60)
        pages = f"http://localhost:{port}"
        wait_until(lambda: json.loads(second.call("get_status"))["pages"] == f"{pages}/")
        page.goto(f"{athlete_page.replace(stand_in, pages)}import/")
        page.locator("input[type=file]").first.set_input_files(ride)
        press(page, "Import")
        wait_until(lambda: "Round the park" in second.call("list_activities"))

        stranger = browser.page()
        stranger.goto(pages)
        follow(stranger, "Forgotten your password?")
        press(stranger, "Save the link")
        assert "wml_" not in stranger.content()
        assert page.request.get(pages, max_redirects=0).status == 200
        stranger.goto((data_dir / "sign-in-link.txt").read_text().split()[-1])
        assert stranger.get_by_role("heading", name="Choose a password for robin").is_visible()
        second.end()

    assert schema_in(data_dir) == schema_in(Path(other_cli.env["DATA_DIR"]))
    assert not is_listening(pages)
    assert set(folder.iterdir()) == shipped
