import json
import re
import shutil
import sqlite3
import stat
import subprocess
import threading
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.db import connection

from tests.support.commands import ROOT, Cli, wait_until
from tests.support.database import fill_data_dir
from tests.support.files import read_zip, write_zip
from tests.support.mcp import Assistant, column
from tests.support.oauth import OAuthClient, Visitor
from tests.support.stored import database_bytes, snapshot
from tests.support.workouts import fit_file
from wearables.backups import postgresql
from wearables.models import Athlete, Connection
from wearables.storage import crypto


def test_a_backup_made_during_a_sync_restores_into_an_empty_folder(
    simulator, server, ring, coach, assistant, cli, empty_cli, tmp_path
):
    alex = ring()
    for days_ago in (1, 300):
        alex.add_night(days_ago, hours=7.5)
    alex.athlete.coaches.add(coach)
    ask, client = assistant(alex), OAuthClient.registered(server)
    tokens = client.connect(Visitor(server).sign_in("coach"), alex.athlete)
    reached, may_go_on = threading.Event(), threading.Event()
    simulator.fail("/sleep", lambda request: reached.set() or (may_go_on.wait(60) and None), after=1, times=1)
    syncing = cli.start("sync")
    assert reached.wait(60)

    done = cli.run("backup", tmp_path / "backup", "--passphrase", input="open sesame\n")
    may_go_on.set()
    assert (done.returncode, done.stderr, syncing.finish()) == (0, "", 0)
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o600
    assert b"secrets.json" not in (tmp_path / "backup").read_bytes()

    assert "not this backup's passphrase" in empty_cli.fails("restore", tmp_path / "backup", input="wrong\n")
    assert "revives the keys" in empty_cli("restore", tmp_path / "backup", input="open sesame\n")
    restored = empty_cli.serve("--no-sync", PUBLIC_URL=server)
    assert column(Assistant(restored.url, ask.key).call("get_sleep"), "total_h") == {str(alex.day(1)): 7.5}
    assert OAuthClient(restored.url, client.client_id).athletes(tokens) == ["alex"]
    assert "stop it first" in empty_cli.fails("restore", tmp_path / "backup", "--force", input="open sesame\n")
    empty_cli("sync")
    here, there = (each.call("get_sleep", days_back=365) for each in (ask, Assistant(restored.url, ask.key)))
    assert there["rows"] == here["rows"]
    assert there["stats"]["total_h"]["n"] == 2


def test_restore_checks_the_file_first_and_overwrites_only_when_told(migrated_cli, tmp_path):
    cli, path = migrated_cli, tmp_path / "backup.zip"
    cli("athlete", "add", "before")
    assert "not encrypted" in cli.run("backup", path).stderr
    assert "exists" in cli.fails("backup", path)
    cli("backup", tmp_path / "sealed", "--passphrase", input="secret")
    cli("athlete", "add", "after")
    files = read_zip(path)
    later = json.loads(files["manifest.json"]) | {"migrations": [["wearables", "9999_later"]]}
    (tmp_path / "cut").write_bytes(path.read_bytes()[:-100])
    (tmp_path / "sealed").write_bytes((tmp_path / "sealed").read_bytes()[:-1])
    write_zip(tmp_path / "torn", files | {"database": files["database"][:5000]})
    write_zip(tmp_path / "later", files | {"manifest.json": json.dumps(later)})

    for name, cause in {"cut": "damaged", "sealed": "damaged", "torn": "nothing", "later": "later version"}.items():
        assert cause in cli.fails("restore", tmp_path / name, "--force", input="secret")
    assert "add --force" in cli.fails("restore", path)
    assert "after" in cli("athlete", "list")

    assert "Restored 1 athlete " in cli("restore", path, "--force")
    assert "after" not in cli("athlete", "list")


def test_sqlite_is_backed_up_before_it_migrates_and_that_backup_replaces_a_ruined_file(other_cli):
    folder = Path(other_cli.env["DATA_DIR"])
    other_cli("athlete", "add", "alex")
    with closing(sqlite3.connect(folder / "wearables.sqlite3")) as database:
        database.executescript("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")

    serving = other_cli.serve()
    serving.process.terminate()
    serving.finish()

    (backup,) = (folder / "backups").iterdir()
    assert str(backup) in serving.output
    assert b"django_session" not in read_zip(backup)["database"]
    for path in folder.glob("wearables.sqlite3*"):
        path.write_bytes(b"ruined" * 1000)
    assert "Restored 1 athlete" in other_cli("restore", backup, "--force")


@pytest.fixture
def own_keys(settings, cli, tmp_path):
    """Other tests keep the keys that they started with."""
    settings.DATA_DIR = Path(
        shutil.copytree(settings.DATA_DIR, tmp_path / "keys", ignore=shutil.ignore_patterns("*.sqlite3*"))
    )
    cli.env["DATA_DIR"] = str(settings.DATA_DIR)


def test_rotation_waits_for_a_refresh_survives_a_kill_and_retires_the_old_key(own_keys, simulator, ring, training, cli):
    alex, bea = ring(), training("bea")
    alex.add_night(1)
    old_keys, beas = crypto.current_keys(), bea.connection.credentials
    simulator.oura.issuer.expire_access_tokens()
    reached, may_go_on = threading.Event(), threading.Event()
    simulator.fail("oauth-token", lambda request: reached.set() or (may_go_on.wait(60) and None), times=1)
    syncing = cli.start("sync", "--athlete", "alex")
    assert reached.wait(60)

    rotating = cli.start("rotate_secrets")
    wait_until(lambda: bea.connection.credentials != beas)
    rotating.process.kill()
    rotating.finish()
    assert crypto.unseal(alex.connection.credentials, old_keys)
    assert not crypto.unseal(bea.connection.credentials, old_keys)
    may_go_on.set()
    assert syncing.finish() == 0

    assert "Re-encrypted 2 credentials" in cli("rotate_secrets")
    assert len(crypto.current_keys()) == 1
    assert not any(crypto.unseal(each.credentials, old_keys) for each in Connection.objects.all())
    assert [each.sync().connection.fault for each in (alex, bea)] == ["", ""]


KILLED_BEFORE_RENAMING = """
import os, runpy, signal, sys
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
sys.path.insert(0, os.getcwd())
runpy.run_module("manage", run_name="__main__")
"""


def test_what_a_kill_leaves_goes_with_the_next_command_and_work_under_way_stays(other_cli, tmp_path):
    cli, backup = other_cli, tmp_path / "backup.zip"
    cli("athlete", "add", "alex")
    cli("backup", backup)
    waiting = cli.start("backup", tmp_path / "slow.zip", "--passphrase")
    under_way = wait_until(lambda: set(tmp_path.rglob("*.partial")))
    cli("athlete", "list")
    assert set(tmp_path.rglob("*.partial")) == under_way
    waiting.process.stdin.close()
    waiting.finish()
    (tmp_path / "killed.py").write_text(KILLED_BEFORE_RENAMING)

    with Cli(cli.env, command=[*cli.command[:-1], str(tmp_path / "killed.py")], cwd=ROOT) as doomed:
        for command in (
            ["rotate_secrets"],
            ["restore", backup, "--force"],
            ["backup", tmp_path / "second.zip"],
            ["exportdata", "--athlete", "alex", "--output", tmp_path / "export.zip"],
        ):
            earlier = set(tmp_path.rglob("*.partial"))
            doomed.run(*command)
            left = set(tmp_path.rglob("*.partial"))
            assert (bool(left), left & earlier) == (True, set()), command
    cli("athlete", "list")

    assert [*tmp_path.rglob("*.partial"), *tmp_path.rglob("*.unfinished")] == []


def test_postgresqls_programs_get_every_option_and_a_script_that_runs(transactional_db, tmp_path, monkeypatch):
    if connection.vendor != "postgresql":
        pytest.skip("TEST_DATABASE_URL is not set")
    from psycopg.conninfo import conninfo_to_dict

    options = {"channel_binding": "disable", "target_session_attrs": "read-write", "application_name": "it's mine"}
    monkeypatch.setitem(connection.settings_dict, "OPTIONS", connection.settings_dict["OPTIONS"] | options)
    commands, run = [], subprocess.run
    header = "SET lock_timeout = 0;\nSET transaction_timeout = 0;\nSELECT 1;\n"

    def as_version_17(command, **details):
        commands.append(command)
        done = run(command, **details)
        if command[0] == "pg_restore":
            (tmp_path / "dump.sql").write_text(header)
        return done

    monkeypatch.setattr(subprocess, "run", as_version_17)
    postgresql.dump(tmp_path / "dump")
    postgresql.check(tmp_path / "dump")

    given = conninfo_to_dict(commands[0][commands[0].index("--dbname") + 1])
    assert (given.items() >= options.items(), "password" in given) == (True, False)
    with connection.cursor() as cursor:
        cursor.execute((tmp_path / "dump.sql").read_text())


def test_nothing_of_an_erased_athlete_stays_in_the_database_files(ring, training, assistant, cli):
    gone, staying = ring("vanishing-name"), ring("bea")
    rides = training(gone)
    for days_ago in range(40):
        gone.add_night(days_ago, average_breath=13.579)
        staying.add_night(days_ago, average_breath=16.802)
        rides.add_activity(days_ago, name="vanishing-ride")
    gone.sync(), staying.sync(), rides.sync()
    assistant(gone).call("get_sleep")
    # After a minute and its colon, the figure is a timestamp's seconds.
    marks, before = (b"vanishing-name", rb"(?<!\d:)13\.579", b"vanishing-ride"), snapshot(staying.connection)
    assert all(re.search(mark, database_bytes()) for mark in marks)
    left_by_a_kill = Path(cli.env["DATA_DIR"]) / "backup.partial"
    left_by_a_kill.mkdir()

    cli("athlete", "remove", "vanishing-name", "--yes")

    assert not left_by_a_kill.exists()
    assert [mark for mark in marks if re.search(mark, database_bytes())] == []
    assert b"16.802" in database_bytes()
    assert (Athlete.objects.count(), snapshot(staying.connection)) == (1, before)


def test_a_server_that_has_been_used_moves_from_sqlite_to_postgresql(empty_cli, shared_folder, tmp_path):
    if connection.vendor != "postgresql":
        pytest.skip("TEST_DATABASE_URL is not set")
    (tmp_path / "ride.fit").write_bytes(fit_file(datetime(2024, 3, 4, 9, tzinfo=UTC), watts=200))
    fill_data_dir(shared_folder, tmp_path / "small")
    with Cli(empty_cli.env | {"DATABASE_URL": "", "DATA_DIR": str(tmp_path / "small")}) as small:
        small("athlete", "add", "alex")
        small("importdata", tmp_path / "ride.fit", "--athlete", "alex")
        key = re.search(r"wmk_[\w-]+", small("key", "create", "alex"))[0]
        before = Assistant(small.serve("--no-sync").url, key).call("get_activity_streams", activity_id="latest")
        small("backup", tmp_path / "backup")

    empty_cli("restore", tmp_path / "backup")

    assert Assistant(empty_cli.serve("--no-sync").url, key).call("get_activity_streams", activity_id="latest") == before
