"""Long work that is asked for in the browser."""

import shutil
import threading

import pytest

from tests.support.browser import PHONE, fill, follow, press
from tests.support.commands import wait_until
from tests.support.files import import_file, write_csv
from tests.support.oauth import PASSWORD, Visitor
from tests.support.tasks import await_outcome, outcome, settle
from tests.wearables.views.test_phone import faults_of
from wearables.models import Connection, Document, Import, Task, User
from wearables.people.athletes import add_athlete
from wearables.tasks import performing, queue
from wearables.tasks.running import Running, attended


class Pause:
    """Holds each task at a step until the block ends."""

    def __init__(self, monkeypatch, at):
        self.reached, self._released = threading.Event(), threading.Event()
        progress = Running.progress

        def held(running, step, done):
            progress(running, step, done)
            if step.startswith(at):
                self.reached.set()
                self._released.wait(60)

        monkeypatch.setattr(Running, "progress", held)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._released.set()


@pytest.fixture
def visitor(server, alex, coach):
    alex.athlete.coaches.add(coach)
    return Visitor(server).become(coach)


def send(visitor, athlete, path, **form):
    return visitor.post(f"/athletes/{athlete.pk}/import/", form, files={"file": (path.name, path.read_bytes())})


def kept_uploads():
    return [task for task in Task.objects.exclude(upload="") if (queue.folder("uploads") / task.upload).exists()]


def test_an_import_shows_its_progress_outlives_its_tab_and_can_be_cancelled(
    drafted, server, browser, visitor, coach, alex, file, hours, monkeypatch
):
    page = browser.page_of(server, coach, viewport=PHONE)

    def upload():
        page.goto(alex.page + "import/")
        fill(page, {"File": file})
        press(page, "Import")

    with Pause(monkeypatch, "Working out"):
        upload()
        page.get_by_text("Working out the figures").wait_for()
        assert (faults_of(page), hours()) == ([], [8])
        press(page, "Cancel")
        assert "cancelled, so nothing changed" in page.get_by_role("alert").inner_text()
    settle()
    assert (hours(), Connection.everything.count(), Import.everything.count()) == ([8], 1, 0)

    with Pause(monkeypatch, "Copying") as pause:
        upload()
        assert pause.reached.wait(60)
        page.close()
        page = browser.page_of(server, coach)
        page.goto("/")
        assert page.locator("[data-task] progress").is_visible()
    page.get_by_text("Stored 2 new").wait_for()
    # While the import clears up, SQLite is locked, and the page would not wait to note that it was seen.
    settle()
    follow(page, "Import of sleepmodel.csv for alex")
    await_outcome(page)
    assert (hours(), kept_uploads()) == ([5, 5, 8], [])
    assert "sleepmodel" not in visitor.get("/").text


def test_imports_take_turns_in_order_and_a_cancelled_or_bad_one_stops_no_other(
    drafted, visitor, coach, alex, file, hours, tmp_path, monkeypatch
):
    others = [add_athlete(f"other{n}") for n in range(3)]
    coach.coached_athletes.add(*others)
    (later := tmp_path / "later").mkdir()
    corrected = write_csv(later, "sleep", [alex.add_night(2, 6)])
    (bad := tmp_path / "notes.csv").write_text("shopping,list\n")

    with Pause(monkeypatch, "Copying") as pause:
        replies = [send(visitor, alex.athlete, path) for path in (file, bad, corrected)]
        replies += [send(visitor, athlete, file, shared="yes") for athlete in others]
        assert pause.reached.wait(60)
        assert [task.state for task in Task.objects.all()] == ["running"] + ["queued"] * 5
        assert "Waiting its turn" in visitor.get(replies[-1].headers["location"]).text
        visitor.post(replies[-2].headers["location"] + "cancel/")
    settle()

    assert [task.state for task in Task.objects.all()] == ["done", "failed", "done", "done", "cancelled", "done"]
    assert [Document.objects.filter(connection__athlete=each).count() for each in others] == [2, 0, 2]
    visitor.post(replies[0].headers["location"] + "cancel/")
    assert "too late" in visitor.get(replies[0].headers["location"]).text
    assert "Stored 2" in outcome(visitor, replies[0])
    assert (hours(), kept_uploads()) == ([5, 6, 8], [])


def test_one_athlete_has_one_task_at_a_time_and_a_command_can_cancel_another(alex, file, cli, hours):
    with attended(Task.Kind.REBUILD, alex.athlete) as running:
        first, second = (cli.start("importdata", file, "--athlete", "alex") for _ in range(2))
        for each in (first, second):
            each.expect("Waiting for other work on alex")
        assert "nothing changed" in cli("tasks", "cancel", Task.objects.last().pk)
        wait_until(lambda: 1 in (first.process.poll(), second.process.poll()))
        assert hours() == [8]
        running.conclude([])

    assert (sorted([first.finish(), second.finish()]), hours()) == ([0, 1], [5, 5, 8])
    assert "has ended" in cli.fails("tasks", "cancel", running.task.pk)
    assert "There is no task" in cli.fails("tasks", "cancel", 10**30)


def test_a_no_that_is_given_while_an_import_waits_outranks_its_yes(held_back, visitor, coach, file, cli):
    bea = add_athlete("bea")
    bea.coaches.add(coach)
    send(visitor, bea, file, shared="yes")

    cli("athlete", "edit", "bea", "--no-share")
    performing.drain()

    bea.refresh_from_db()
    assert (bea.connections.get().documents.count(), bea.connections.get().shared) == (2, False)


@pytest.mark.parametrize("change", ["coach withdrawn", "account made"])
def test_a_task_needs_the_right_to_it_when_its_turn_comes(held_back, visitor, alex, file, hours, account_for, change):
    import_file(alex.athlete, file)
    visitor.post(f"{alex.page}imports/{Import.objects.get().pk}/undo/")
    send(visitor, alex.athlete, write_csv(file.parent, "sleep", [alex.add_night(4, 9)]))

    account_for(alex.athlete) if change == "account made" else alex.athlete.coaches.clear()

    assert [task.state for task in performing.drain()] == ["failed"] * 2
    assert alex.connection.days.count() == 3


def test_only_those_who_could_have_asked_see_or_cancel_a_task(held_back, server, visitor, alex, file, account_for):
    own = Visitor(server).become(account_for(alex.athlete))
    stranger = Visitor(server).become(User.objects.create_user("other", password=PASSWORD, is_staff=True))
    address = send(own, alex.athlete, file).headers["location"]

    for outsider in (visitor, stranger):
        assert [outsider.get(address + query).status_code for query in ("", "?progress")] == [404, 404]
        outsider.post(address + "cancel/")
        assert file.name not in outsider.get("/").text + outsider.get(alex.page).text

    assert (Task.objects.get().state, file.name in own.get(alex.page).text) == ("queued", True)


def test_an_erase_cancels_what_waits_takes_its_file_and_cannot_be_cancelled(held_back, visitor, alex, file):
    send(visitor, alex.athlete, file)
    upload = queue.folder("uploads") / Task.objects.get().upload

    visitor.post(alex.page + "erase/", {"confirmation": "alex"})

    assert not upload.exists()
    visitor.post(f"/tasks/{Task.objects.get().pk}/cancel/")
    assert ([task.state for task in performing.drain()], Document.objects.count()) == (["done"], 0)


def test_an_undo_outlives_the_erase_of_another_source_and_goes_before_imports(
    held_back, visitor, coach, alex, file, hours, training
):
    import_file(alex.athlete, file)
    training(alex)
    coach.coached_athletes.add(bea := add_athlete("bea"), cam := add_athlete("cam"))
    for athlete in (bea, bea, cam):
        send(visitor, athlete, file, shared="yes")
    visitor.post(f"{alex.page}imports/{Import.objects.get().pk}/undo/")
    visitor.post(alex.page + "erase/intervals/", {"confirmation": "alex"})

    performing.drain()

    in_order = Task.objects.exclude(athlete=None).order_by("held_until").values_list("athlete__name", "state")
    assert (list(in_order), hours()) == ([(name, "done") for name in ("alex", "bea", "cam", "bea")], [8])


def test_a_task_whose_files_are_lost_ends(held_back, visitor, alex, file):
    send(visitor, alex.athlete, file)
    shutil.rmtree(queue.folder("uploads") / Task.objects.get().upload)
    Task.objects.update(at=Task.objects.get().at - queue.FILES_LOST_AFTER)

    queue.recover()

    assert "send them again" in Task.objects.get().status
