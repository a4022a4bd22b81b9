import re

from tests.support.journal import note
from tests.support.stored import snapshot
from wearables.models import Athlete, DailyMetrics
from wearables.people.athletes import add_athlete


def test_athletes_are_added_edited_and_listed(cli):
    cli("athlete", "add", "Zoë", "--timezone", "europe/berlin", "--display-name", "[bold]Z[/bold]")

    assert "already an athlete" in cli.fails("athlete", "add", "ZOE\u0308")
    assert "Did you mean Asia/Tokyo" in cli.fails("athlete", "edit", "zoë", "--timezone", "Tokyo")
    assert "use one of Zoë" in cli.fails("athlete", "show", "zo")
    cli("athlete", "edit", "zoë", "--name", "王芳")
    assert re.search(r"王芳 +\[bold\]Z\[/bold\] +Europe/Berlin", cli("athlete", "list"))


def test_sharing_can_be_changed_and_removal_asks_first(ring, cli):
    alex = ring(shared=False)

    assert "api-agreement" in cli("athlete", "edit", "alex", "--share")
    assert alex.connection.shared
    assert "--yes" in cli.fails("athlete", "remove", "alex")
    cli("athlete", "remove", "alex", "--yes")
    assert not Athlete.objects.exists()


def test_removal_asks_first_where_there_is_only_a_journal(transactional_db, cli):
    note(sam := add_athlete("sam"), "alcohol", 1)

    assert "--yes" in cli.fails("athlete", "remove", "sam")
    assert sam.journal.exists()


def test_rebuild_needs_no_network_and_the_cache_refills(ring, cli, simulator):
    alex, kim = ring("alex"), ring("kim")
    for person in (alex, kim):
        person.add_night(1)
        person.add_night(2)
    before = snapshot(alex.sync().connection)
    kim.sync()
    DailyMetrics.objects.update(values={"total_h": 1})
    simulator.requests.clear()

    cli("rebuild")
    assert (snapshot(alex.connection), len(simulator.requests)) == (before, 0)
    assert re.search(rf"alex +Oura +sleep +2 +{alex.day(2)} +{alex.day(1)}", cli("cache", "--status"))

    cli("cache", "--clear", "--athlete", "alex")
    assert (alex.connection.days.count(), kim.connection.days.count()) == (0, 2)
    assert "2 days stored" in cli("sync", "--athlete", "alex")
    assert snapshot(alex.connection) == before
