"""What the benchmarks share: a server of their own in a temporary folder, with no way to a real provider."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wearables.simulator.server import environment_for

MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


@dataclass
class Site:
    folder: Path
    env: dict[str, str]

    def run(self, *arguments: object, stdin: str = "") -> str:
        command = [*MANAGE, *map(str, arguments)]
        return subprocess.run(command, env=self.env, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout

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
            "WEARABLES_MCP_IGNORE_DOTENV": "1",
        }
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        yield Site(Path(folder), inherited | environment_for(simulator_url) | own)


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

    def expect(self, what: str, is_met: bool) -> None:
        self.misses += not is_met
        self.say(f"{'ok  ' if is_met else 'MISS'} {what}")
