import io
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from django.db import connections

from tests.support.commands import database_url
from tests.support.files import import_file, read_zip
from tests.support.stored import database_bytes
from wearables.basics.errors import UserError
from wearables.lifecycle import erasing
from wearables.models import Athlete, Connection, Document, Erasure
from wearables.transfer import tidy

pytestmark = pytest.mark.usefixtures("stored_directly")


@pytest.fixture
def alex(ring):
    person = ring("vanishing-name")
    for days_ago in range(3):
        person.add_night(days_ago)
    return person.sync()


@contextmanager
def elsewhere():
    """Runs functions in another thread, and so on another database connection."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit
        pool.submit(connections.close_all)


def test_an_export_is_of_one_moment(alex, operator, signed_in, monkeypatch):
    first_table = tidy.daily_metrics

    def erased_meanwhile(who):
        with elsewhere() as run:
            run(Connection.objects.all().delete).result()
        yield from first_table(who)

    monkeypatch.setattr(tidy, "daily_metrics", erased_meanwhile)
    reply = signed_in(operator).post(f"/athletes/{alex.athlete.pk}/export/")

    files = read_zip(io.BytesIO(reply.content))
    assert not Document.objects.exists()
    assert files["documents.jsonl"].count(b'"collection": "sleep"') == 3
    assert files["daily_metrics.csv"].count(b",total_h,") == 3
    assert int(reply.headers["content-length"]) == len(reply.content)


def test_an_export_fails_once_an_erase_has_begun(alex, operator, signed_in):
    Erasure.objects.create(connection=alex.connection)

    reply = signed_in(operator).post(f"/athletes/{alex.athlete.pk}/export/")

    assert (reply.status_code, "nothing was exported" in reply.text) == (409, True)


@pytest.mark.parametrize("erased", ["athlete", "ring"])
def test_an_import_brings_back_nothing_that_was_erased_while_it_was_read(alex, operator, signed_in, erased, tmp_path):
    (tmp_path / "export.zip").write_bytes(signed_in(operator).post(f"/athletes/{alex.athlete.pk}/export/").content)

    def erase(step, done):
        if Connection.objects.exists():
            erasing.erase_athlete(Athlete.objects.get()) if erased == "athlete" else erasing.erase_connection(
                alex.connection
            )

    with pytest.raises(UserError, match="just been erased"):
        import_file(alex.athlete, tmp_path / "export.zip", None, erase)

    assert (Athlete.objects.count(), Document.objects.count()) == (erased == "ring", 0)


def test_an_erase_rewrites_the_files_while_assistants_ask(alex, ring, assistant, cli):
    ask, done = assistant(ring("bea").sync()), threading.Event()

    def keep_asking():
        while not done.is_set():
            ask.call("get_sleep")

    with ThreadPoolExecutor(3) as pool:
        asking = [pool.submit(keep_asking) for _ in range(3)]
        try:
            cli("athlete", "remove", "vanishing-name", "--yes")
        finally:
            done.set()

    assert [each.result() for each in asking] == [None] * 3
    assert b"vanishing-name" not in database_bytes()


@pytest.mark.parametrize("killed", ["before the delete", "before the rewrite"])
def test_an_erase_that_was_cut_short_is_finished_by_the_next_command(alex, cli, monkeypatch, killed):
    def kill(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(erasing, "_delete" if killed == "before the delete" else "scrub_database", kill)
    with pytest.raises(KeyboardInterrupt):
        erasing.erase_athlete(alex.athlete)
    assert b"vanishing-name" in database_bytes()

    assert "vanishing-name" not in cli("athlete", "list")
    assert (b"vanishing-name" in database_bytes(), Erasure.objects.count()) == (False, 0)


@pytest.mark.skipif(not os.environ.get("TEST_DATABASE_URL"), reason="Needs a database server")
def test_a_transaction_in_another_database_puts_off_the_rewrite(alex, monkeypatch):
    monkeypatch.setattr(erasing, "PATIENCE_S", 0.2)
    with psycopg.connect(database_url("postgres")) as neighbour:
        neighbour.execute("SELECT pg_current_xact_id()")
        assert erasing.erase_athlete(alex.athlete) == [erasing.LEFT_BEHIND]

    monkeypatch.setattr(erasing, "PATIENCE_S", 60)
    assert (erasing.finish(), b"vanishing-name" in database_bytes()) == ([], False)
