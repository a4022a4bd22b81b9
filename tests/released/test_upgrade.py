"""Today's code on what a release wrote. Expected values are that release's own answers."""

import base64
import json
import re
import zipfile
from pathlib import Path

import pytest
from django.db import connection

from tests.support.commands import ROOT
from tests.support.mcp import Assistant, rows
from tests.support.oauth import OAuthClient, Visitor

FILES = Path(__file__).parent / "d2c8f74"
ANSWERS = [json.loads(line) for line in (FILES / "answers.jsonl").read_text().splitlines()]


def back_then(cli, vendor):
    """Tokens expire and logs are trimmed, so commands run on the day that the files were made."""
    noted = json.loads((FILES / f"{vendor}.json").read_text())
    cli.command = [*cli.command[:-1], str(ROOT / "tests/support/at_time.py")]
    cli.env |= {"PRETEND_NOW": noted["made_at"], "PUBLIC_URL": noted["url"]}
    return noted


def assert_same_answers(ask, noted):
    for then in ANSWERS:
        now = rows(ask.call(then["tool"], athlete=then["athlete"], **noted["span"]))
        # Columns may be added, but not where they could be the unshared ring's.
        if (then["athlete"], then["tool"]) != ("bea", "get_wellness"):
            now = [{name: row[name] for name in then["columns"]} for row in now]
        assert now == rows(then), (then["athlete"], then["tool"])


def assert_whole(cli, noted, simulator):
    server = cli.serve("--no-sync")
    coach, bea = (Visitor(server.url).sign_in(name) for name in ("coach", "bea"))
    log = bea.get("/log/").text
    assert [word in log for word in ("Laptop", "get_wellness", "get_readiness")] == [True, True, False]
    assert [word in log for word in ("of the operator", "Answered", "Refused")] == [True, False, False]
    assert [coach.get(f"/athletes/{pk}/").status_code for pk in (1, 2, 3)] == [200, 200, 404]
    ticked = re.findall(r'name="(allows_\w+)"[^>]* checked', bea.get("/athletes/2/sharing/").text)
    assert ticked == ["allows_location", "allows_stdio"]

    assert_same_answers(Assistant(server.url, noted["key"]), noted)
    client = OAuthClient(server.url, noted["client_id"])
    assert client.athletes(noted["tokens"]) == client.athletes(client.refresh(noted["tokens"]).json()) == ["alex"]

    assert "all files before the upgrade" in cli("imports", "list", "--athlete", "cam")

    # This simulator knows none of them, but it sees the credentials arrive decrypted.
    cli.run("sync")
    keys = [base64.b64encode(f"API_KEY:sim-key-{name}".encode()).decode() for name in ("alex", "bea")]
    sent = {request.headers.get("authorization", "").partition(" ")[2] for request in simulator.requests}
    assert sent >= {*noted["ring_tokens"], *keys}


def test_its_data_folder_opens_whole(fresh_cli, simulator):
    with zipfile.ZipFile(FILES / "data_dir.zip") as archive:
        archive.extractall(fresh_cli.env["DATA_DIR"])

    assert_whole(fresh_cli, back_then(fresh_cli, "sqlite"), simulator)


def test_its_backups_restore_whole(empty_cli, simulator):
    noted = back_then(empty_cli, connection.vendor)

    assert "Restored 3 athletes" in empty_cli("restore", FILES / f"{connection.vendor}.backup")
    if connection.vendor == "sqlite":
        restored = empty_cli("restore", FILES / "encrypted.backup", "--force", input="open sesame\n")
        assert "Restored 3 athletes" in restored
    assert_whole(empty_cli, noted, simulator)


def test_its_exports_import_whole(other_cli):
    noted, names = back_then(other_cli, "sqlite"), ("alex", "bea", "cam")
    for name in names:
        other_cli("athlete", "add", name)
        other_cli("importdata", FILES / f"{name}.zip", "--athlete", name)
    key = re.search(r"wmk_[\w-]+", other_cli("key", "create", *names, "--allow", "cycle"))[0]

    assert_same_answers(Assistant(other_cli.serve("--no-sync").url, key), noted)


def test_its_backup_of_sqlite_restores_whole_into_postgresql(empty_cli, simulator):
    if connection.vendor != "postgresql":
        pytest.skip("TEST_DATABASE_URL is not set")
    noted = back_then(empty_cli, "sqlite")
    empty_cli("athlete", "add", "replaced")

    assert "Restored 3 athletes" in empty_cli("restore", FILES / "sqlite.backup", "--force")

    assert_whole(empty_cli, noted, simulator)
    empty_cli("athlete", "add", "fourth")
    assert ("replaced" in (listed := empty_cli("athlete", "list")), "fourth" in listed) == (False, True)
