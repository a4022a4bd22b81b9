import json
import re
import socket
import stat
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from config.environment import read_dotenv
from tests.support.commands import free_port
from tests.support.mcp import with_sdk


def test_commands_racing_on_an_empty_folder_all_work_and_leave_it_private(fresh_cli):
    commands = (["athlete", "list"], ["key", "list"], ["sync"], ["cache", "--status"], ["rebuild"], ["install"])

    racing = [fresh_cli.start(*command) for command in commands]

    assert [running.finish() for running in racing] == [0] * len(commands), [each.output for each in racing]
    folder = Path(fresh_cli.env["DATA_DIR"])
    modes = [
        stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "secrets.json", folder / "wearables.sqlite3")
    ]
    assert modes == [0o700, 0o600, 0o600]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PUBLIC_URL", "example.org"),
        ("PUBLIC_URL", "https://example.org/mcp"),
        ("TIME_ZONE", "Mars"),
        ("DATABASE_URL", "x"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(fresh_cli, name, value):
    (line,) = fresh_cli.fails("athlete", "list", **{name: value}).splitlines()

    assert name in line


def test_a_port_in_use_is_reported(other_cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in other_cli.fails("serve", "--port", taken.getsockname()[1])


def test_dotenv_in_the_data_folder_is_read_and_the_environment_wins(other_cli):
    folder = Path(other_cli.env["DATA_DIR"])
    (folder / ".env").write_text("TIME_ZONE=Asia/Tokyo\n")

    assert "Asia/Tokyo" in other_cli("athlete", "add", "a", TIME_ZONE="")
    assert "Europe/Oslo" in other_cli("athlete", "add", "b", TIME_ZONE="Europe/Oslo")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_dotenv_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / ".env").write_bytes('A=1\r\n\r\n# é\r\nexport B = "x y"  # note\r\nC=$A#é\r\n'.encode(encoding))

    assert read_dotenv(tmp_path / ".env") == {"A": "1", "B": "x y", "C": "$A#é"}


def test_the_printed_set_up_starts_a_working_server(other_cli):
    other_cli("athlete", "add", "Zoë O'Neil")
    printed = other_cli("install")
    entry = json.loads(re.search(r'\{"mcpServers.*', printed)[0])["mcpServers"]["wearables"]
    env = {name: value for name, value in other_cli.env.items() if name != "DATA_DIR"} | entry.pop("env")

    result = with_sdk(StdioServerParameters(**entry, env=env, cwd="/"), lambda client: client.call_tool("get_status"))

    assert json.loads(result.content[0].text)["athletes"][0]["athlete"] == "Zoë O'Neil"
    assert all(client in printed for client in ("Claude Code", "Codex", "Claude Desktop", "Cursor", "VS Code"))


def test_other_machines_are_served_only_with_a_public_url(cli):
    assert "set PUBLIC_URL" in cli.fails("serve", "--host", "0.0.0.0", "--port", free_port())


def test_djangos_deployment_checks_pass(cli):
    assert "no issues" in cli("check", "--deploy", "--fail-level=DEBUG", PUBLIC_URL="https://wearables.example.org")
