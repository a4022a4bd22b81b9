"""A file sent from the browser waits in DATA_DIR for its turn, and goes when its import ends."""

import os
import shutil
import uuid
from collections.abc import Mapping
from typing import IO

from django.db.models import Q

from wearables.access import CATEGORIES, Authorised, authorise
from wearables.basics.errors import UserError
from wearables.basics.text import clean
from wearables.models import Task
from wearables.tasks import queue
from wearables.tasks.running import Running
from wearables.transfer.archive import members_of
from wearables.transfer.importing import import_files

MOST_WAITING = 30


def enqueue(who: Authorised, file: IO[bytes], name: str, shared: Mapping[str, bool]) -> Task:
    if queue.unfinished().filter(user=who.user).count() >= MOST_WAITING:
        raise UserError(f"You have {MOST_WAITING} imports waiting, which is the limit: send this when one has ended.")
    path = queue.folder("uploads") / uuid.uuid4().hex
    try:
        file.seek(0)
        with path.open("wb") as kept:
            shutil.copyfileobj(file, kept)
            kept.flush()
            os.fsync(kept.fileno())
    except OSError as error:
        path.unlink(missing_ok=True)
        raise UserError(f"The server could not keep the file ({error.strerror}): free some space there.") from None
    return who.athlete.tasks.create(
        kind=Task.Kind.IMPORT,
        user=who.user,
        file_name=clean(name),
        upload=path.name,
        arguments={"shared": shared, "withheld": sorted(who.athlete.withheld)},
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
    with (queue.folder("uploads") / task.upload).open("rb") as file, members_of(file, task.file_name) as members:
        import_files(who, members, shared=shared, running=running)
