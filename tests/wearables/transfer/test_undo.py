import pytest

from tests.support.browser import follow, press, sign_in
from tests.support.files import import_file, write_csv
from tests.support.mcp import column
from tests.support.oauth import PASSWORD
from tests.support.people import Ring
from tests.support.tasks import await_outcome
from wearables.models import Connection, Document, Import
from wearables.people.athletes import add_athlete
from wearables.simulator.oura.account import Account

pytestmark = pytest.mark.usefixtures("stored_directly")


@pytest.fixture
def nights(transactional_db, tmp_path):
    """`nights(athlete, {days_ago: hours})` imports a file of them."""

    def imported(athlete, hours_by_day):
        ring = Ring(athlete, Account("file"))
        records = [ring.add_night(days_ago, hours) for days_ago, hours in hours_by_day.items()]
        import_file(athlete, write_csv(tmp_path, "sleep", records))

    return imported


def hours(ask, athlete):
    today = athlete.today()
    found = column(ask.call("get_sleep"), "total_h")
    return {(today - today.fromisoformat(day)).days: value for day, value in found.items()}


def test_an_undo_removes_what_that_import_alone_brought_and_says_what_is_lost(nights, cli, assistant):
    alex = add_athlete("alex", timezone="UTC")
    nights(alex, {5: 7, 4: 7, 3: 7})
    nights(alex, {5: 7, 4: 7, 3: 7})
    nights(alex, {4: 7, 3: 5, 2: 5})

    latest, first = cli("imports", "list", "--athlete", "alex").splitlines()
    assert "sleepmodel.csv: 3 records" in latest
    said = cli("imports", "undo", latest.split()[0])

    assert "Removed the 2 records" in said
    assert "cannot bring back the 1 earlier record" in said
    ask = assistant(alex)
    assert hours(ask, alex) == {5: 7, 4: 7}
    assert "There is no import" in cli.fails("imports", "undo", latest.split()[0])
    cli("imports", "undo", first.split()[0])
    assert (Connection.objects.count(), Document.objects.count()) == (0, 0)


def test_an_undo_on_the_page_leaves_synced_nights_alone(ring, nights, server, browser, operator, assistant):
    alex = ring()
    alex.add_night(1, 8)
    alex.sync()
    nights(alex.athlete, {2: 5, 1: 5})
    ask, page = assistant(alex), browser.page()
    assert hours(ask, alex.athlete) == {2: 5, 1: 8}

    page.goto(f"{server}/athletes/{alex.athlete.pk}/")
    sign_in(page, "operator", PASSWORD)
    follow(page, "Undo the import of sleepmodel.csv")
    assert "This removes the 2 records" in page.inner_text("main")
    press(page, "Undo")
    await_outcome(page)

    assert "Removed the 2 records" in page.inner_text("main")
    assert (hours(ask, alex.athlete), Import.objects.count()) == ({1: 8}, 0)


def test_undoing_the_wrong_export_frees_the_athlete_for_their_own_accounts(ring, training, cli, assistant, tmp_path):
    alex = ring()
    rides = training(alex)
    alex.add_night(1), rides.add_activity(1)
    alex.sync(), rides.sync()
    cli("exportdata", "--athlete", "alex", "--output", tmp_path / "alex.zip")
    bea = add_athlete("bea")
    import_file(bea, tmp_path / "alex.zip")

    cli("imports", "undo", bea.imports.get().pk)

    assert not bea.connections.exists()
    assert "no Oura connection" in assistant(bea).text("get_status")
    assert len(assistant(alex).call("list_activities")["rows"]) == 1
