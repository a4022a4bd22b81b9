"""The wheel as `deploy/build-venv.sh` installs it, run from outside the checkout."""

import json
import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest

from mcpgateway.chat import document
from tests.support.commands import ROOT, Cli, free_port, wait_until
from tests.support.mcp import Assistant, column
from wearables.simulator.people import PEOPLE


@pytest.fixture
def installed(tmp_path, fresh_cli):
    if not os.environ.get("INSTALLED_VENV"):
        pytest.skip("INSTALLED_VENV is not set")
    with Cli(fresh_cli.env, command=[f"{os.environ['INSTALLED_VENV']}/bin/wearables-mcp"], cwd=tmp_path) as cli:
        yield cli


def from_the_image(instruction):
    return json.loads(re.search(rf"^{instruction} (\[.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1])


def start_demo(cli):
    port = free_port()
    demo = cli.start("demo", "--port", port)
    demo.expect("Ctrl")
    return demo, Assistant(f"http://127.0.0.1:{port}", re.search(r"wmk_[\w-]+", demo.output)[0])


def test_the_demo_syncs_a_year_serves_styled_pages_and_keeps_apart_from_real_data(installed):
    demo, ask = start_demo(installed)

    wait_until(lambda: '"syncing"' not in (text := ask.text("get_status")) and '"whoop"' in text, seconds=300)
    everyone = ask.call("get_status")["athletes"]
    athletes, others = everyone[:6], everyone[6:]
    sources = [each["provider"] for athlete in others for each in athlete["connections"]]
    assert sources == ["files", "garmin", "apple_health", "whoop"]
    for athlete in others:
        assert ask.call("get_training_readiness", athlete=athlete["athlete"])["ctl"] > 15
    assert len({athlete["timezone"] for athlete in athletes}) == len(PEOPLE) == 6
    assert {each["state"] for athlete in athletes for each in athlete["connections"]} == {"ok"}
    assert ask.call("get_sleep", athlete="alex", days_back=365)["stats"]["total_h"]["n"] > 330
    assert athletes[0]["today"] in column(ask.call("get_sleep", athlete="alex"), "total_h")
    view = ask.request("resources/read", {"uri": document.URI})["result"]["contents"][0]["text"]
    assert view == document.HTML

    with httpx.Client(base_url=ask.server, trust_env=False, follow_redirects=True) as browser:
        page = browser.get("/").text
        assert browser.get(re.search(r'href="(\S+\.css)"', page)[1]).headers["content-type"].startswith("text/css")
        password = re.search(r"Password: (\S+)", demo.output)[1]
        form = {"username": "demo", "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert "Alex (synthetic)" in browser.post("/login/", data=form).text

    assert not (Path(installed.env["DATA_DIR"]) / "wearables.sqlite3").exists()
    assert "already running" in installed.fails("demo", "--port", free_port())
    demo.process.terminate()
    assert demo.finish() == 0
    assert not re.search("WARNING|ERROR|Warning", demo.output)
    assert start_demo(installed)[1].key == ask.key


def test_the_images_command_starts_passes_its_health_check_and_stops_cleanly(installed):
    port, folder = str(free_port()), Path(installed.command[0]).parent
    check = [f"{folder}/python", *(part.replace("8000", port) for part in from_the_image(" +CMD")[1:])]
    command = [part.replace("0.0.0.0", "127.0.0.1") for part in from_the_image("CMD")]
    assert subprocess.run(check, capture_output=True).returncode == 1

    (entry_point,) = from_the_image("ENTRYPOINT")
    server = installed.start_program(folder / entry_point, *command, "--port", port, PUBLIC_URL="https://w.example")
    server.expect("https://w.example/setup/")

    assert subprocess.run(check).returncode == 0
    server.process.terminate()
    assert (server.finish(), server.log) == (0, "")
