"""Files sent from the browser wait in DATA_DIR for their turn, and go when their import ends."""

import os
import shutil
import uuid
from collections.abc import Mapping, Sequence
from typing import IO

from django.db.models import Q

from wearables.access import CATEGORIES, Authorised, authorise
from wearables.basics.errors import UserError
from wearables.basics.text import clean
from wearables.models import Task
from wearables.tasks import queue
from wearables.tasks.running import Running
from wearables.transfer.archive import members_at, name_of
from wearables.transfer.importing import import_files

MOST_WAITING = 30


def enqueue(who: Authorised, files: Sequence[tuple[str, IO[bytes]]], shared: Mapping[str, bool]) -> Task:
    """`files` come with their names, which are kept off the disk."""
    if queue.unfinished().filter(user=who.user).count() >= MOST_WAITING:
        raise UserError(f"You have {MOST_WAITING} imports waiting, which is the limit: send this when one has ended.")
    path, names = queue.folder("uploads") / uuid.uuid4().hex, [clean(name, 255) for name, _ in files]
    try:
        path.mkdir()
        for number, (_, file) in enumerate(files):
            file.seek(0)
            with (path / str(number)).open("wb") as kept:
                shutil.copyfileobj(file, kept)
                kept.flush()
                os.fsync(kept.fileno())
    except OSError as error:
        shutil.rmtree(path, ignore_errors=True)
        raise UserError(f"The server could not keep the file ({error.strerror}): free some space there.") from None
    return who.athlete.tasks.create(
        kind=Task.Kind.IMPORT,
        user=who.user,
        file_name=name_of(names),
        upload=path.name,
        arguments={"names": names, "shared": shared, "withheld": sorted(who.athlete.withheld)},
    )


def asker_of(task: Task) -> Authorised:
    """As they stand now that its turn has come."""
    found = authorise(task.user, Q(pk=task.athlete_id), CATEGORIES, for_assistant=False).athletes
    if not found:
        raise UserError("The access of whoever asked for this has ended, so nothing changed.")
    return found[0]


def perform(running: Running) -> None:
    task, who = running.task, asker_of(running.task)
    if not who.decides:
        raise UserError(f"{who.athlete} now has an account, so nothing was stored: importing is theirs to do.")
    closed_since = who.athlete.withheld.difference(task.arguments["withheld"])
    shared = {source: answer and source not in closed_since for source, answer in task.arguments["shared"].items()}
    folder, names = queue.folder("uploads") / task.upload, task.arguments["names"]
    with members_at(*(folder / str(number) for number in range(len(names))), names=names) as members:
        import_files(who, members, shared=shared, running=running)
