"""What happens beside a large change, while it is being made to a copy."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.utils import timezone

from tests.support.files import import_file
from tests.support.mcp import column, notes
from tests.support.oauth import Visitor
from tests.support.stored import snapshot
from tests.support.tasks import clear_cache
from wearables.lifecycle import connections, erasing
from wearables.models import Connection, Document, Erasure, ImportPart, Task
from wearables.queries import stored
from wearables.simulator.oura import records
from wearables.storage import discarding
from wearables.sync import derive, drafts, lease, rebuilding
from wearables.tasks import performing
from wearables.tasks.running import attended

pytestmark = pytest.mark.usefixtures("drafted")


def once_at(step, action):
    waiting = [action]
    return lambda now, done: now.startswith(step) and waiting and waiting.pop()()


def test_every_table_that_belongs_to_a_connection_is_copied_and_discarded():
    owners = {Connection, *discarding.TABLES}
    models = apps.get_models(include_auto_created=True)

    belonging = {model for model in models if any(field.related_model in owners for field in model._meta.fields)}

    assert belonging - {Erasure} == set(discarding.TABLES)


def test_no_step_shows_part_of_an_import(alex, file, hours):
    seen = set()

    import_file(alex.athlete, file, show=lambda step, done: seen.add((step.split()[0], *hours())))

    assert seen == {(step, 8) for step in ("Reading", "Copying", "Storing", "Working")}
    assert hours() == [5, 5, 8]


def test_a_rebuilt_copy_is_the_original_with_its_imports_details_and_credentials(alex, file, training, assistant):
    rides = training(alex)
    ride = rides.add_activity(1)
    rides.add_event(0)
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(2, 20), "tag_generic_alcohol"))
    import_file(alex.sync(full=True).athlete, file)
    assistant(rides.sync()).call("get_activity_intervals", activity_id=ride["id"])

    def everything():
        return [
            (
                snapshot(each),
                Connection.objects.values().get(pk=each.pk) | {"id": None},
                {model: discarding.rows_of(model, each.pk).count() for model in discarding.TABLES},
                sorted(ImportPart.objects.filter(connection=each).values_list("whole", "documents__remote_id")),
            )
            for each in (alex.connection, rides.connection)
        ]

    before, old_pk = everything(), alex.connection.pk
    with attended(Task.Kind.REBUILD, alex.athlete) as running:
        rebuilding.rebuild(running)

    assert (everything(), alex.connection.pk != old_pk) == (before, True)
    assert all(any(each[2][model] for each in before) for model in discarding.TABLES)


def test_an_answer_that_an_import_overtakes_is_worked_out_again(alex, file, hours, monkeypatch):
    read, overtake = stored.days, once_at("", lambda: import_file(alex.athlete, file))
    monkeypatch.setattr(stored, "days", lambda *arguments: (overtake("", 0), read(*arguments))[1])

    assert hours() == [5, 5, 8]


def test_a_sync_waits_for_the_draft_and_loses_nothing(alex, file, hours):
    alex.add_night(0, 6)
    claims = []
    claim = once_at("Storing", lambda: claims.append(lease.claim(alex.connection.pk, "a worker")))

    import_file(alex.athlete, file, show=claim)

    assert (claims, hours()) == ([None], [5, 5, 8])
    alex.sync()
    assert hours() == [5, 5, 8, 6]


def test_a_disconnect_meanwhile_stands(alex, file, hours):
    import_file(alex.athlete, file, show=once_at("Storing", lambda: connections.disconnect(alex.connection)))

    assert (alex.connection.state, alex.connection.credentials, hours()) == ("disconnected", "", [5, 5, 8])


def test_tokens_that_are_being_renewed_are_waited_for(alex, file, monkeypatch):
    def renew(seconds):
        Connection.objects.update(refreshing_until=None, credentials="renewed")

    Connection.objects.update(refreshing_until=timezone.now() + timedelta(minutes=1))
    monkeypatch.setattr(drafts, "time", SimpleNamespace(sleep=renew))

    import_file(alex.athlete, file)

    assert alex.connection.credentials == "renewed"


def test_a_ring_that_is_connected_meanwhile_keeps_its_credentials_and_gets_the_import(alex, file, hours):
    alex.connection.delete()

    import_file(alex.athlete, file, show=once_at("Storing", alex.authorize))

    alex.sync()
    assert (hours(), Connection.everything.count()) == ([5, 5, 8], 1)


def test_clearing_the_cache_keeps_what_was_imported(alex, file, hours):
    import_file(alex.athlete, file)

    clear_cache(alex.athlete)

    assert set(Document.objects.values_list("origin", flat=True)) == {Document.Origin.EXPORT}
    alex.sync()
    assert hours() == [5, 5, 8]


def test_answers_say_so_until_heart_rate_follows_a_new_zone(held_back, alex, server, operator, assistant, monkeypatch):
    monkeypatch.setattr(derive, "MOST_DAYS_REGROUPED_AT_ONCE", 0)
    evening = alex.day(5)
    alex.account.heartrate_on = lambda day: [records.heartrate(alex.at(5, 20), 77)] if day == evening else []
    ask = assistant(alex.sync(full=True))

    Visitor(server).become(operator).post(alex.page, {"timezone": "Asia/Tokyo"})

    assert "zone" in notes(ask.call("get_heartrate", days_back=9))
    performing.drain()
    answer = ask.call("get_heartrate", days_back=9)
    assert (list(column(answer, "day")), "zone" in notes(answer)) == ([str(evening + timedelta(days=1))], False)


def test_an_erase_takes_the_copy_that_replaced_its_connection_meanwhile(alex, monkeypatch):
    def rebuild_meanwhile(connection):
        monkeypatch.setattr(connections, "revoke", lambda connection: None)
        with attended(Task.Kind.REBUILD, alex.athlete) as running:
            rebuilding.rebuild(running)

    monkeypatch.setattr(connections, "revoke", rebuild_meanwhile)

    erasing.erase_connection(alex.connection)

    assert (Connection.everything.count(), Document.objects.count()) == (0, 0)


def test_the_sync_command_waits_for_a_rebuild(alex, cli, hours):
    alex.add_night(0, 6)
    syncing = []

    def start_syncing():
        syncing.append(cli.start("sync", "--full"))
        syncing[0].expect("waiting for other work")

    with attended(Task.Kind.REBUILD, alex.athlete, once_at("Working", start_syncing)) as running:
        rebuilding.rebuild(running)

    assert (syncing[0].finish(), hours()) == (0, [8, 6])
