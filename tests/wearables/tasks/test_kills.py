"""A kill at each stage of each kind of task leaves all of its work or none, and nothing else."""

import signal

import pytest

from tests.support.commands import ROOT, Cli, wait_until
from tests.support.files import import_file
from tests.support.oauth import Visitor
from tests.support.stored import snapshot
from wearables.models import Connection, Document, Erasure, Import, Task
from wearables.tasks import queue

SCRIPT = str(ROOT / "tests/support/killed_at.py")


@pytest.fixture
def kill(cli, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    command = [*cli.command[:-1], SCRIPT]

    def run(stage, *arguments):
        with Cli(cli.env, command=command, cwd=ROOT) as doomed:
            done = doomed.run(*arguments, KILL_AT=stage, TMPDIR=str(scratch))
        assert done.returncode % 256 == -signal.SIGKILL % 256, (stage, done.stdout + done.stderr)
        assert list(scratch.iterdir()) == []

    return run


def test_an_import_by_the_command(alex, file, hours, kill, cli):
    before = snapshot(alex.connection)

    for stage in ("Reading", "Copying", "Storing", "Working out", "publishing"):
        kill(stage, "importdata", file, "--athlete", "alex")
        assert (hours(), snapshot(alex.connection), Import.objects.count()) == ([8], before, 0), stage

    assert cli("tasks", "list").count("Its command was stopped, so nothing changed") == 5
    alex.add_night(0, 6)
    alex.sync()
    assert hours() == [8, 6]
    assert "Stored 2 new" in cli("importdata", file, "--athlete", "alex")
    assert (Connection.everything.count(), Import.everything.count()) == (1, 1)
    assert Document.objects.count() == alex.connection.documents.count()


def test_an_import_that_is_killed_while_clearing_up_is_whole(alex, file, hours, kill, cli):
    kill("sweeping", "importdata", file, "--athlete", "alex")

    assert (hours(), Task.objects.get().state) == ([5, 5, 8], "done")
    cli("rebuild")
    assert Connection.everything.count() == 1


@pytest.mark.parametrize("command", [["rebuild"], ["cache", "--clear"], ["imports", "undo"]], ids=" ".join)
def test_other_commands(alex, file, hours, kill, command):
    import_file(alex.athlete, file)
    before, number = snapshot(alex.connection), [Import.objects.get().pk] if "undo" in command else []

    for stage in ("Working out", "publishing"):
        kill(stage, *command, *number)
        assert (hours(), snapshot(alex.connection)) == ([5, 5, 8], before), stage


def test_an_erase_is_finished_by_the_next_command(alex, kill, cli, assistant):
    kill("sweeping", "disconnect", "oura", "alex", "--erase")

    assert assistant(alex).result("get_sleep")["isError"]
    assert Erasure.objects.exists()
    cli("athlete", "list")
    assert (Erasure.objects.count(), Connection.everything.count(), Document.objects.count()) == (0, 0, 0)


@pytest.fixture
def uploaded(held_back, server, alex, file, operator):
    Visitor(server).become(operator).post(alex.page + "import/", files={"file": (file.name, file.read_bytes())})
    return queue.folder("uploads") / Task.objects.get().upload


def test_an_upload_outlives_kills_and_is_finished_by_the_next_server(uploaded, hours, kill, cli):
    for stage in ("Reading", "Storing", "publishing"):
        kill(stage, "tasks", "run")
        assert hours() == [8], stage

    cli.serve("--no-sync")

    wait_until(lambda: not uploaded.exists() and Connection.everything.count() == 1)
    assert (hours(), Import.objects.count()) == ([5, 5, 8], 1)


def test_an_upload_that_kills_every_process_is_given_up(uploaded, kill, cli):
    Task.objects.update(attempts=queue.MOST_ATTEMPTS - 1)

    kill("Reading", "tasks", "run")

    assert "Nothing is waiting" in cli("tasks", "run")
    assert ("cut short again and again" in cli("tasks", "list"), uploaded.exists()) == (True, False)


def test_a_server_that_stops_is_no_crash(uploaded, cli):
    Task.objects.update(attempts=queue.MOST_ATTEMPTS - 1)

    with Cli(cli.env, command=[*cli.command[:-1], SCRIPT], cwd=ROOT) as stopped:
        assert "Traceback" not in stopped.run("tasks", "run", KILL_AT="Storing", KILL_WITH="SIGTERM").stderr

    assert Task.objects.get().state == "queued"
    assert "Stored 2 new" in cli("tasks", "run")
