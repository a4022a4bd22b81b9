"""What differs between ASGI servers: bodies, headers, logs and shutdown."""

import io
import socket
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.support.commands import COMMAND, free_port, is_listening, wait_until
from tests.support.holding import Hold
from tests.support.http import web
from tests.support.mcp import HEADERS, Assistant
from tests.support.oauth import Visitor
from tests.support.tasks import outcome
from wearables.people.athletes import add_athlete

MB = 1024 * 1024


@pytest.fixture(params=["daphne", "uvicorn"])
def real_server(request, cli):
    """Started cold, since its memory is measured."""
    port = free_port()
    daphne = [*COMMAND, "serve", "--no-sync"]
    uvicorn = [sys.executable, "-m", "uvicorn", "config.asgi:application", "--lifespan=on"]
    running = cli.start_program(*(daphne if request.param == "daphne" else uvicorn), "--port", port)
    running.url = f"http://127.0.0.1:{port}"
    wait_until(lambda: is_listening(running.url))
    return running


def peak_mb(running):
    status = Path(f"/proc/{running.process.pid}/status")
    if not status.exists():
        pytest.skip("Memory is read from /proc")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024


def padded_export(megabytes):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("rawlocation.csv", b"x" * (megabytes * MB))
        archive.writestr("dailyspo2.csv", "day;spo2_percentage\n2024-03-04;97\n")
    return content.getvalue()


def first_line_for(url, head):
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=30) as connection:
        connection.sendall(head.encode())
        return connection.recv(12)


def test_bodies_are_capped_before_they_are_buffered_and_secret_paths_stay_out_of_the_log(real_server, operator):
    url, athlete = real_server.url, add_athlete("alex")
    ask, visitor, page = (
        Assistant.with_key(url, [athlete]),
        Visitor(url).become(operator),
        f"/athletes/{athlete.pk}/import/",
    )
    assert "Stored 1" in outcome(visitor, visitor.post(page, {"shared": "yes"}, files={"file": padded_export(0)}))
    assert ask.call("get_status")["athletes"][0]["athlete"] == "alex"
    before = peak_mb(real_server)

    session = f"wearables_session={visitor.cookies['wearables_session']}"
    for path, cookie, size in (
        ("/mcp", "", MB + 1),
        (page, "", 2 * MB),
        (page, "wearables_session=not-a-session", 2 * MB),
        ("/login/", session, 2 * MB),
        (page, session, 17 * 1024 * MB),
    ):
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookie}\r\nContent-Length: {size}\r\n\r\n"
        assert first_line_for(url, head) == b"HTTP/1.1 413", path
    for address in (ask.url, url + page):
        chunked = web.post(
            address, content=(b" " * MB for _ in range(3)), headers=HEADERS | {"Content-Type": "application/json"}
        )
        assert (chunked.status_code, "at most 1 MB" in chunked.text) == (413, True)
    assert "1 more were here already" in outcome(visitor, visitor.post(page, files={"file": padded_export(60)}))

    assert peak_mb(real_server) - before < 30
    forged = web.get(url, headers={"Daphne-Root-Path": "/elsewhere", "X-Forwarded-Proto": "https"})
    assert forged.headers["location"] == "/login/?next=/"
    assert web.post(ask.url, json={"jsonrpc": "2.0", "id": 1, "method": "ping"}, headers=HEADERS).is_success
    assert ask.key not in real_server.output
    assert "ERROR" not in real_server.log


def test_a_shutdown_finishes_the_calls_under_way_and_ends_the_streams(cli, training, simulator):
    alex = training()
    server = cli.serve("--no-sync", PUBLIC_URL="http://127.0.0.1:8080")
    ask = Assistant.with_key(server.url, [alex])

    with ThreadPoolExecutor() as threads, web.stream("GET", f"{server.url}/{ask.key}/sse"):
        with Hold(simulator, "/gear") as hold:
            call = threads.submit(ask.call, "intervals_get_raw", path=f"/athlete/{alex.account.id}/gear")
            assert hold.reached.wait(60)
            server.process.terminate()
            wait_until(lambda: not is_listening(server.url))

        assert call.result()["athlete"] == "alex"
        assert server.finish() == 0
    assert "PUBLIC_URL is not HTTPS on port 443" in server.log
    assert "ERROR" not in server.log
