"""A task's changes of state. Each is one conditional UPDATE, so any number of processes can compete."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone
from filelock import FileLock, Timeout

from wearables.basics.advice import unless_desktop
from wearables.models import Athlete, Connection, Task

LEASE = timedelta(seconds=20)
KEPT_FOR = timedelta(days=7)
MOST_ATTEMPTS = 5
# Until then, another machine may have them.
FILES_LOST_AFTER = timedelta(days=1)
# An upload is written before its task is.
STRAY_AFTER_S = 60
CANCELLED = "It was cancelled, so nothing changed."
INTERRUPTED = "Its command was stopped, so nothing changed."
GIVEN_UP = "It was cut short again and again, so nothing changed: " + unless_desktop(
    "the operator should check the server's memory.", "try again, and keep Claude Desktop open until it ends."
)


def folder(name: str) -> Path:
    path = Path(settings.DATA_DIR) / name
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def sign_of_life(holder: str) -> FileLock:
    """A kill frees it, so on its own machine nobody waits for a dead holder's lease to end."""
    return FileLock(folder("tasks") / holder)


def unfinished() -> QuerySet[Task]:
    return Task.objects.filter(state__in=Task.UNFINISHED)


def for_this_machine() -> list[Task]:
    """Unfinished, and not a command's own."""
    return [task for task in unfinished().filter(is_attended=False) if not task.upload or _upload(task).exists()]


def due() -> list[Task]:
    """Each athlete's next. Erases come first and imports last, and among those, whoever was served longest ago."""
    busy = set(Task.objects.filter(state=Task.State.RUNNING).values_list("athlete", flat=True)) - {None}
    waiting = [task for task in for_this_machine() if task.state == Task.State.QUEUED and task.athlete_id not in busy]
    firsts = {task.athlete_id: task for task in reversed(waiting)}
    served = Task.objects.filter(athlete__in=list(firsts)).exclude(state=Task.State.QUEUED).order_by()
    latest = dict(served.values_list("athlete").annotate(Max("held_until"))) if firsts else {}

    def place(task: Task) -> tuple[bool, bool, float, int]:
        served_at = at.timestamp() if (at := latest.get(task.athlete_id)) else 0
        return task.kind != Task.Kind.ERASE, task.kind == Task.Kind.IMPORT, served_at, task.pk

    return sorted(firsts.values(), key=place)


def claim(task: Task, holder: str) -> bool:
    with suppress(IntegrityError), transaction.atomic():
        waiting = Task.objects.filter(pk=task.pk, state=Task.State.QUEUED)
        held = {"holder": holder, "held_until": timezone.now() + LEASE, "attempts": F("attempts") + 1}
        return bool(waiting.update(state=Task.State.RUNNING, **held))
    return False


def end(task: Task, state: Task.State, outcome: list[str], **only_if: Any) -> bool:
    """Whether it was still unfinished. Its connections are freed, and its drafts left for removal."""
    if (has_ended := _let_go(task, only_if, state=state, outcome=outcome)) and task.upload:
        transaction.on_commit(lambda: shutil.rmtree(_upload(task), ignore_errors=True))
    return has_ended


def put_back(task: Task, *, was_killed: bool = False, **only_if: Any) -> None:
    """Only kills count towards giving it up."""
    attempts = {} if was_killed else {"attempts": 0}
    _let_go(task, only_if, state=Task.State.QUEUED, holder="", held_until=None, step="", step_done=0, **attempts)


@transaction.atomic
def _let_go(task: Task, only_if: dict[str, Any], **fields: Any) -> bool:
    if not unfinished().filter(pk=task.pk, **only_if).update(**fields):
        return False
    Connection.everything.filter(task=task.pk).update(task=None)
    return True


def cancel(task: Task) -> bool:
    return task.can_be_cancelled and end(task, Task.State.CANCELLED, [CANCELLED])


def stop_for_an_erase(athlete: Athlete, label: str) -> None:
    """They could bring back what is erased, and their drafts and reports hold some of it."""
    _ended(athlete.tasks.all()).delete()
    for task in unfinished().filter(athlete=athlete):
        if task.kind in (Task.Kind.REGROUP, Task.Kind.UNDO) and not task.is_attended:
            put_back(task)
        else:
            what = f"{athlete}'s {label} data" if label else f"{athlete}'s data"
            end(task, Task.State.CANCELLED, [f"{what} has just been erased, so this changed nothing: start it again."])


def _ended(tasks: QuerySet[Task]) -> QuerySet[Task]:
    # Until it is mended, a failed change of zone is what tells answers that their days follow the former one.
    return tasks.exclude(state__in=Task.UNFINISHED).exclude(kind=Task.Kind.REGROUP, state=Task.State.FAILED)


def retry_failed_regroups() -> None:
    """Once at each start, since the bundle's user cannot ask for a rebuild."""
    failed = Task.objects.filter(kind=Task.Kind.REGROUP, state=Task.State.FAILED)
    failed.update(state=Task.State.QUEUED, outcome=[], attempts=0, holder="", held_until=None, step="", step_done=0)


def recover() -> None:
    """After kills. It writes only where there is something to mend."""
    for task in unfinished().exclude(holder=""):
        if _is_held(task):
            continue
        if task.is_attended or task.attempts >= MOST_ATTEMPTS:
            end(task, Task.State.FAILED, [INTERRUPTED if task.is_attended else GIVEN_UP], holder=task.holder)
        else:
            put_back(task, was_killed=True, holder=task.holder)
        Path(sign_of_life(task.holder).lock_file).unlink(missing_ok=True)
    if (expired := _ended(Task.objects.filter(at__lt=timezone.now() - KEPT_FOR))).exists():
        expired.delete()
    for task in unfinished().filter(holder="", at__lt=timezone.now() - FILES_LOST_AFTER).exclude(upload=""):
        if not _upload(task).exists():
            end(task, Task.State.FAILED, ["Its files are lost, so nothing changed: send them again."], holder="")
    for path in folder("uploads").iterdir():
        with suppress(FileNotFoundError):
            written_at = max(each.stat().st_mtime for each in (path, *path.iterdir()))
            if written_at < time.time() - STRAY_AFTER_S and not unfinished().filter(upload=path.name):
                shutil.rmtree(path, ignore_errors=True)


def _is_held(task: Task) -> bool:
    sign = sign_of_life(task.holder)
    if not Path(sign.lock_file).exists():
        return task.held_until is not None and task.held_until > timezone.now()
    with suppress(Timeout), sign.acquire(blocking=False):
        return False
    return True


def _upload(task: Task) -> Path:
    return folder("uploads") / task.upload


def after_restoring() -> None:
    """Their files and their holders are not in a backup."""
    for task in unfinished():
        if task.kind in Task.BINDING:
            put_back(task)
        else:
            end(task, Task.State.CANCELLED, ["It had not finished when the backup was made, so nothing changed."])
