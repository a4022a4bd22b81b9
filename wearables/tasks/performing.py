"""Carries out the queued tasks that no command attends."""

import logging
from contextlib import suppress

from django.db import OperationalError
from django.utils.module_loading import import_string

from wearables.basics.errors import UserError
from wearables.models import Task
from wearables.tasks import queue
from wearables.tasks.running import Progress, Running, as_holder, unwatched

logger = logging.getLogger(__name__)

# They stand in higher layers.
PERFORMERS: dict[str, str] = {
    Task.Kind.IMPORT: "wearables.transfer.uploads.perform",
    Task.Kind.UNDO: "wearables.transfer.imports.perform_undo",
    Task.Kind.REGROUP: "wearables.sync.rebuilding.perform_regroup",
    Task.Kind.ERASE: "wearables.lifecycle.erasing.perform",
}


def drain(show: Progress = unwatched, kind: Task.Kind | None = None) -> list[Task]:
    """Until none is due. Returns those that it took, as they ended."""
    taken = []
    while task := next((each for each in queue.due() if kind in (None, each.kind)), None):
        with as_holder() as holder:
            if queue.claim(task, holder):
                taken.append(task.pk)
                _perform(Running(task, holder, show))
    return list(Task.objects.filter(pk__in=taken))


def _perform(running: Running) -> None:
    try:
        with suppress(UserError), running.seen_through():
            import_string(PERFORMERS[running.task.kind])(running)
    except OperationalError:
        raise
    except Exception:
        logger.exception("Task %s failed.", running.task.pk)
