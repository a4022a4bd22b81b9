import json
import re
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from config.desktop import options
from config.desktop.access import DesktopAccess
from mcpgateway.server import _call
from mcpgateway.tools import TOOLS
from tests.support.commands import ROOT
from tests.support.everything import every_call
from wearables.access import sharing
from wearables.basics.errors import UserError
from wearables.models import Athlete, Connection
from wearables.people.athletes import add_athlete


@pytest.fixture(autouse=True)
def desktop(settings):
    settings.DESKTOP = True


def answer(access, tool, **arguments):
    try:
        return _call(access(), TOOLS[tool], arguments).content[0].text
    except UserError as error:
        return str(error)


def names(access):
    return [who.athlete.name for who in access().everyone()]


def test_with_nobody_set_up_every_tool_gives_the_link(db):
    access = DesktopAccess("Robin", [])

    assert [call for call in every_call() if "/setup/wml_" not in answer(access, call[0], **call[1])] == []


def test_no_answer_sends_its_reader_to_a_terminal(ring, direct):
    Connection.objects.filter(athlete=ring("lapsed").sync().athlete).update(state=Connection.State.RECONNECT_NEEDED)
    sharing.choose(ring("private").sync().athlete, {"oura": False}, None)
    add_athlete("new")
    access = DesktopAccess("", [])

    for name in names(access):
        for tool, arguments in every_call():
            whose = {"athlete": name} if "athlete" in TOOLS[tool].input_schema["properties"] else {}
            assert not re.search(r"manage\.sh|terminal| --[a-z]", answer(access, tool, **arguments, **whose)), tool
    assert json.loads(answer(access, "get_status"))["pages"].startswith("http://")


def test_it_reads_those_who_allow_it_and_never_drifts_to_someone_else(db):
    access = DesktopAccess("", [])
    kim = add_athlete("kim")
    assert names(access) == ["kim"]

    add_athlete("sam")
    Athlete.objects.filter(pk=add_athlete("unwilling").pk).update(allows_stdio=False)
    assert names(access) == ["kim", "sam"]
    assert "Say whose data" in answer(access, "get_sleep")

    kim.delete()
    assert "restart Claude Desktop" in answer(access, "get_sleep")


def test_the_setting_narrows_the_athletes(db):
    for name in ("kim", "sam", "alex"):
        add_athlete(name)

    assert names(DesktopAccess("KIM, sam,", [])) == ["kim", "sam"]
    assert re.search("named .kym.: correct Athletes", answer(DesktopAccess("sam, kym", []), "get_status"))


@pytest.mark.parametrize(("value", "port"), [("", 8766), ("${user_config.port}", 8766), (" 9000 ", 9000)])
def test_a_setting_without_a_value_has_its_default(monkeypatch, value, port):
    monkeypatch.setenv("WEARABLES_MCP_PORT", value)

    assert options.port() == port


@pytest.mark.parametrize("value", ["0", "70000", "80.5", "any"])
def test_an_impossible_port_is_refused(monkeypatch, value):
    monkeypatch.setenv("WEARABLES_MCP_PORT", value)

    with pytest.raises(ImproperlyConfigured, match="from 1024 to 65535"):
        options.port()


def test_a_folder_that_holds_other_things_gets_one_inside_it(tmp_path):
    empty, documents = tmp_path / "new", tmp_path / "Documents"
    documents.mkdir()
    (documents / ".env").touch()

    assert options.data_dir_in(empty) == empty
    (empty / "secrets.json").touch()
    assert options.data_dir_in(empty) == empty
    assert options.data_dir_in(documents) == documents / "wearables-mcp"
    for unusable in (ROOT / "data", Path("data"), documents / ".env"):
        with pytest.raises(ImproperlyConfigured, match="choose another data folder"):
            options.data_dir_in(unusable)


def test_only_the_bundle_writes_a_sign_in_link_to_a_file(client, settings, transactional_db):
    assert client.get("/forgotten/", HTTP_HOST="localhost").status_code == 200
    settings.DESKTOP = False
    assert client.post("/forgotten/", HTTP_HOST="localhost").headers["location"] == "/login/"
