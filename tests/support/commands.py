import atexit
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from tests.support import leaks

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, str(ROOT / "manage.py")]
HIDDEN = ("DISPLAY", "WAYLAND_DISPLAY", "DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE")


@cache
def warm_command():
    """COMMAND, but quicker to start."""
    script, folder = ROOT / "tests/support/warm_start.py", tempfile.mkdtemp()
    address = Path(folder) / "socket"
    env = {name: value for name, value in os.environ.items() if name not in HIDDEN}
    server = subprocess.Popen([sys.executable, "-P", script, "serve", address], stdin=subprocess.PIPE, env=env)
    atexit.register(shutil.rmtree, folder)
    atexit.register(server.communicate)
    wait_until(address.exists)
    return [sys.executable, "-IS", str(script), str(address), COMMAND[1]]


@contextmanager
def set_up_for(env):
    """Meanwhile, commands with exactly this environment find Django set up."""
    *stand_in, address, script = warm_command()
    command = [*stand_in, address, stand_in[-1], "set-up", address, script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=Cli(env).env) as server:
        assert server.stdout.readline() == b"ready\n"
        yield


def database_url(name=None):
    from django.db import connection

    name = name or connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return f"{os.environ['TEST_DATABASE_URL'].rpartition('/')[0]}/{name}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(url.rpartition(":")[2]))) == 0


def program(*names):
    """The first that is on PATH."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(f"There is no {names[0]} on PATH")
    return path


def wait_until(condition, seconds=60):
    """The limit only keeps a broken test from hanging."""
    give_up_at, asked_at = time.monotonic() + seconds, time.monotonic()
    while not (value := condition()):
        assert time.monotonic() < give_up_at, "The awaited state never came."
        # Asking must not starve the work that it waits for: a server's tasks run at a low priority.
        time.sleep(min(max(0.05, 9 * (time.monotonic() - asked_at)), 1))
        asked_at = time.monotonic()
    return value


class Running:
    """A command in the background. `output` has both of its streams."""

    def __init__(self, command, env, cwd=None):
        self._folder = Path(tempfile.mkdtemp())
        with (self._folder / "out").open("w") as out, (self._folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                command, env=env, cwd=cwd, stdin=subprocess.PIPE, stdout=out, stderr=log, text=True
            )

    @property
    def log(self):
        return (self._folder / "log").read_text()

    @property
    def output(self):
        return (self._folder / "out").read_text() + self.log

    def expect(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, self.output
            return match

        return wait_until(found)

    def finish(self):
        return self.process.wait(60)

    def close(self):
        self.process.terminate()
        try:
            self.process.wait(15)
        finally:
            self.process.kill()
            self.process.stdin.close()
            leaks.logs.append(self.log)
            shutil.rmtree(self._folder)


class Cli:
    def __init__(self, env, command=None, cwd=None):
        self.env = {name: value for name, value in os.environ.items() if name not in HIDDEN}
        self.env |= {"BROWSER": "true"} | env
        self.command, self.cwd = command or warm_command(), cwd
        self._running = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for running in self._running:
            running.close()

    def run(self, *arguments, input="", **env):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env | env, cwd=self.cwd, input=input, capture_output=True, text=True, timeout=120
        )
        leaks.logs.append(done.stderr)
        return done

    def __call__(self, *arguments, **options):
        """Standard output of a command that must succeed."""
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def fails(self, *arguments, **options):
        """Standard error of a command that must fail cleanly."""
        done = self.run(*arguments, **options)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def start(self, *arguments, **env):
        return self.start_program(*self.command, *arguments, **env)

    def start_program(self, *command, **env):
        self._running.append(Running(list(map(str, command)), self.env | env, self.cwd or ROOT))
        return self._running[-1]

    def serve(self, *arguments, **env):
        """Daphne on a free port. The result has `url`."""
        port = free_port()
        running = self.start("serve", "--port", port, *arguments, **env)
        running.expect("Serving ")
        running.url = f"http://127.0.0.1:{port}"
        return running

    def stdio(self, *arguments):
        return StdioServerParameters(
            command=self.command[0], args=[*self.command[1:], "stdio", *arguments], env=self.env
        )
