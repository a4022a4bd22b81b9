"""What the benchmarks share: a server of their own in a temporary folder, with no way to a real provider."""

import json
import os
import platform
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from wearables.simulator.people import Person
from wearables.simulator.server import environment_for

MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]


urlopen_directly = build_opener(ProxyHandler({})).open


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def memory_mb(process: "subprocess.Popen[bytes]") -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


class Client:
    """As little as can speak MCP, since it shares the cores with the server."""

    def __init__(self, port: int, key: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self._headers = {
            "Authorization": f"Bearer {key}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": "2025-11-25",
        }

    def request(self, method: str, params: dict[str, Any] | None = None) -> tuple[int, bytes]:
        """The status is 0 where the server did not answer."""
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}).encode()
        try:
            self._connection.request("POST", "/mcp", body, self._headers)
            reply = self._connection.getresponse()
            return reply.status, reply.read()
        except (OSError, HTTPException):
            self._connection.close()
            return 0, b""

    def call(self, tool: str, **arguments: object) -> dict[str, Any]:
        """Raises Refused for anything but an answer."""
        status, body = self.request("tools/call", {"name": tool, "arguments": arguments})
        result = json.loads(body).get("result") if status == 200 else None
        if result is None or result.get("isError"):
            raise Refused(f"{status} {result['content'][0]['text'] if result else body.decode()}")
        return dict(json.loads(result["content"][0]["text"]))


class Refused(Exception):
    pass


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


@dataclass
class Site:
    folder: Path
    env: dict[str, str]
    port: int = field(default_factory=free_port)
    processes: "list[subprocess.Popen[bytes]]" = field(default_factory=list)

    def run(self, *arguments: object, stdin: str = "") -> str:
        command = [*MANAGE, *map(str, arguments)]
        return subprocess.run(command, env=self.env, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout

    def start(self, *arguments: object) -> "subprocess.Popen[bytes]":
        """In the background, until the site ends. All such commands share `log`."""
        with self.log.open("ab") as log:
            process = subprocess.Popen([*MANAGE, *map(str, arguments)], env=self.env, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def serve(self, *arguments: object) -> "subprocess.Popen[bytes]":
        process = self.start("serve", "--port", self.port, *arguments)
        while process.poll() is None:
            with suppress(OSError), urlopen_directly(f"http://127.0.0.1:{self.port}/healthz"):
                return process
            time.sleep(0.1)
        raise RuntimeError(self.log.read_text())

    @property
    def log(self) -> Path:
        return self.folder / "log"

    def connect(self, person: Person) -> None:
        """Adds one of the simulator's athletes, as a person at the command line would."""
        name = person.name
        self.run("athlete", "add", name, "--timezone", person.zone)
        self.run("connect", "intervals", name, stdin=f"sim-key-{person.name}")
        if not person.has_ring:
            return
        env = self.env | {"OURA_REDIRECT_URI": f"http://localhost:{free_port()}/callback", "BROWSER": "true"}
        command = [*MANAGE, "connect", "oura", name, "--share"]
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as waiting:
            assert waiting.stdout is not None
            url = next(found[0] for line in waiting.stdout if (found := re.search(r"http\S+response_type\S+", line)))
            urlopen_directly(f"{url}&account={person.name}").close()
            waiting.stdout.read()

    def key(self, *names: str) -> str:
        return str(re.findall(r"wmk_[\w-]+", self.run("key", "create", *names))[0])

    def measure(self, *arguments: object) -> Cost:
        started = time.perf_counter()
        with subprocess.Popen(
            [*MANAGE, *map(str, arguments)], env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{arguments[0]} failed")
        return Cost(time.perf_counter() - started, usage.ru_maxrss / (1024 if sys.platform == "linux" else 1024**2))


@contextmanager
def site(simulator_url: str = "http://127.0.0.1:9", database_url: str = "") -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        own = {
            "DATA_DIR": f"{folder}/data",
            "DATABASE_URL": database_url,
            "PUBLIC_URL": "",
            "GRANT_REQUESTS_PER_MINUTE": "1000000",
            "WEARABLES_MCP_IGNORE_DOTENV": "1",
        }
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        server = Site(Path(folder), inherited | environment_for(simulator_url) | own)
        try:
            yield server
        finally:
            for process in server.processes:
                process.kill()
                process.wait()


class Scorecard:
    """Prints each figure beside its target, and remembers the misses for the exit status."""

    def __init__(self) -> None:
        self.misses = 0
        self.say(f"Python {platform.python_version()} on {os.cpu_count()} cores, {platform.machine()}")

    def say(self, text: str) -> None:
        sys.stdout.write(text + "\n")
        sys.stdout.flush()

    def at_most(self, what: str, value: float, target: float, unit: str) -> None:
        self.expect(f"{what}: {value:,.2f} {unit} (at most {target:g})", value <= target)

    def at_least(self, what: str, value: float, target: float, unit: str) -> None:
        self.expect(f"{what}: {value:,.0f} {unit} (at least {target:g})", value >= target)

    def expect(self, what: str, is_met: bool) -> None:
        self.misses += not is_met
        self.say(f"{'ok  ' if is_met else 'MISS'} {what}")
