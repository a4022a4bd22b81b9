from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.utils import timezone

from tests.support.commands import wait_until
from tests.support.holding import Hold
from tests.support.mcp import column, notes
from tests.support.stored import snapshot
from tests.support.tasks import clear_cache
from wearables.lifecycle import erasing
from wearables.models import Activity, Connection, Coverage, Document
from wearables.simulator.oura import records
from wearables.sync import demand, lease
from wearables.sync.worker import Worker

SLEEP = "usercollection/sleep"


def make_old(ring):
    ten_minutes_ago = timezone.now() - timedelta(minutes=10)
    ring.connection.coverages.update(attempted_at=ten_minutes_ago, synced_at=ten_minutes_ago)


@pytest.mark.whole_history
def test_a_worker_killed_mid_sync_loses_nothing_and_another_finishes(ring, cli, simulator):
    alex = ring()
    for days_ago in range(300):
        alex.add_night(days_ago)
    simulator.oura.page_size = 40
    with Hold(simulator, SLEEP, after=5) as hold:
        first = cli.start("sync", "--watch")
        assert hold.reached.wait(60)
        first.process.kill()
        first.finish()

    # Two whole windows are stored, and nothing of the third, whose first page had arrived.
    assert alex.connection.days.count() == 14 + 90
    assert lease.claim(alex.connection.pk, "too early") is None
    Connection.objects.update(lease_until=timezone.now())
    cli("sync")

    finished = snapshot(alex.connection)
    assert len(finished["days"]) == 300
    clear_cache(alex.athlete)
    assert snapshot(alex.sync().connection) == finished


def test_a_lease_expires_by_itself(ring, clock):
    ring()
    assert lease.claim_next("first")
    assert lease.claim_next("second") is None

    clock.shift(timedelta(seconds=21))

    assert lease.claim_next("second")


def test_a_fetch_in_flight_does_not_bring_back_what_was_erased(ring, simulator):
    alex = ring()
    alex.add_night(0)
    hold = Hold(simulator, SLEEP)
    with Worker(), hold:
        assert hold.reached.wait(60)
        erasing.erase_connection(alex.connection)

    assert (Document.objects.count(), Coverage.objects.count()) == (0, 0)


def test_a_question_about_last_night_waits_for_a_fresh_sync(ring, assistant, monkeypatch):
    monkeypatch.setattr(demand, "WAIT_S", 60)
    alex = ring().sync()
    make_old(alex)
    alex.add_night(0, hours=8)

    with Worker():
        result = assistant(alex).call("get_sleep", days_back=1)

    assert column(result, "total_h") == {str(alex.day()): 8}


def test_questions_about_older_days_or_fresh_data_ask_for_no_sync(ring, assistant):
    alex = ring().sync()
    ask = assistant(alex)

    ask.call("get_sleep")
    make_old(alex)
    ask.call("get_sleep", end_date="-2d")
    assert alex.connection.requested_at is None

    ask.call("get_sleep", end_date="yesterday")
    assert alex.connection.requested_at is not None


def test_a_slow_provider_does_not_hold_back_the_stored_answer(ring, assistant, simulator, monkeypatch):
    monkeypatch.setattr(demand, "WAIT_S", 0.3)
    alex = ring()
    alex.add_night(1)
    make_old(alex.sync())

    with Worker(), Hold(simulator, SLEEP):
        result = assistant(alex).call("get_sleep", days_back=2)

    assert column(result, "total_h") == {str(alex.day(1)): 7}
    assert f"yet for {alex.day()}" in notes(result)


def test_serve_syncs_by_itself_unless_told_not_to(ring, cli, simulator):
    alex = ring()
    alex.add("daily_sleep", records.daily_sleep(alex.day(), 80))
    cli.serve("--no-sync")
    assert not Coverage.objects.exists()

    cli.serve()

    assert wait_until(alex.connection.days.first).values["sleep_score"] == 80


def test_a_provider_that_hangs_does_not_keep_the_other_from_syncing(ring, training, simulator):
    for name in ("alex", "bea", "cam"):
        ring(name)
    training("dev").add_activity(1)
    hold = Hold(simulator, SLEEP, times=3)

    with Worker(), hold:
        assert wait_until(Activity.objects.first, seconds=15).connection.athlete.name == "dev"
        assert hold.reached.wait(60)


def test_a_worker_backs_off_while_the_database_fails(transactional_db):
    worker, pauses = Worker(), []
    worker._stopping = SimpleNamespace(is_set=lambda: len(pauses) == 7, wait=pauses.append)

    def step():
        raise OperationalError

    worker._loop(step)

    assert pauses == [1, 2, 4, 8, 16, 30, 30]
