"""A task in the hands of the process that carries it out."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db import DatabaseError, connections
from django.utils import timezone

from wearables.basics.advice import RESTART, unless_desktop
from wearables.basics.errors import UserError
from wearables.models import Athlete, Task
from wearables.storage import discarding, outages
from wearables.storage.turns import unless_locked
from wearables.tasks import queue

Progress = Callable[[str, float], None]
"""Given what is being done, and how much of it is, from 0 to 1."""

BEAT_S = 0.5
SERVER_FAULT = "It failed on this server, so nothing changed: " + unless_desktop(
    "the operator should check the log.", f"{RESTART}, and try again."
)


class Stopped(UserError):
    """The task is no longer this process's to finish."""


def unwatched(step: str, done: float) -> None:
    """The `Progress` of work that nobody follows."""


class Running:
    def __init__(self, task: Task, holder: str, show: Progress) -> None:
        self.task, self._holder, self._show = task, holder, show
        self._row = queue.unfinished().filter(pk=task.pk, holder=holder)
        self._latest, self._is_lost = ("", 0.0), False

    def progress(self, step: str, done: float) -> None:
        """Raises Stopped soon after the task is cancelled."""
        self._latest = step, done
        self._show(step, done)
        if self._is_lost:
            raise self._stopped()

    def check(self) -> None:
        """In a transaction, this also keeps the task from being cancelled until that ends."""
        if not self._row.update(held_until=timezone.now() + queue.LEASE):
            raise self._stopped()

    def conclude(self, outcome: list[str]) -> None:
        """In the transaction that makes the work visible, so that it is neither done twice nor cancelled too late."""
        if not queue.end(self.task, Task.State.DONE, outcome, holder=self._holder):
            raise self._stopped()
        self.task.outcome = outcome

    def _stopped(self) -> Stopped:
        latest = Task.objects.filter(pk=self.task.pk).first()
        if latest is None:
            return Stopped("The athlete has just been erased, so nothing was stored.")
        return Stopped(latest.status if latest.outcome else "Another process has taken this over.")

    def _beat(self, is_over: threading.Event) -> None:
        while not is_over.wait(BEAT_S):
            try:
                self._is_lost = not self._row.exists()
                unless_locked(self._report)
            except DatabaseError:
                connections.close_all()
        connections.close_all()

    def _report(self) -> None:
        step, done = self._latest
        self._row.update(step=step[:200], step_done=done, held_until=timezone.now() + queue.LEASE)

    @contextmanager
    def seen_through(self) -> Iterator[None]:
        """However the work ends, the task says how."""
        is_over = threading.Event()
        beating = threading.Thread(target=self._beat, args=(is_over,), daemon=True)
        beating.start()
        try:
            yield
        except Exception as error:
            with suppress(DatabaseError):
                if not queue.end(self.task, Task.State.FAILED, [_explained(error)], holder=self._holder):
                    # Whatever it tripped over came of its draft being taken away.
                    raise self._stopped() from None
            raise
        except KeyboardInterrupt:
            if self.task.is_attended:
                queue.end(self.task, Task.State.CANCELLED, [queue.INTERRUPTED], holder=self._holder)
            else:
                queue.put_back(self.task, holder=self._holder)
            raise
        finally:
            is_over.set()
            beating.join()
            with suppress(DatabaseError):
                discarding.sweep()


def _explained(error: Exception) -> str:
    if isinstance(error, DatabaseError):
        return f"Nothing changed. {outages.explain(error)}"
    return str(error) if isinstance(error, UserError) else SERVER_FAULT


@contextmanager
def as_holder() -> Iterator[str]:
    holder = uuid.uuid4().hex
    sign = queue.sign_of_life(holder)
    with sign:
        yield holder
    Path(sign.lock_file).unlink(missing_ok=True)


@contextmanager
def attended(kind: Task.Kind, athlete: Athlete, show: Progress = unwatched, **fields: Any) -> Iterator[Running]:
    """A command's own task. It waits for any other of that athlete's, and needs no server."""
    with as_holder() as holder:
        held = {"holder": holder, "held_until": timezone.now() + queue.LEASE}
        task = Task.objects.create(kind=kind, athlete=athlete, is_attended=True, **held, **fields)
        running = Running(task, holder, show)
        with running.seen_through():
            while not queue.claim(task, holder):
                running.progress(f"Waiting for other work on {athlete}'s data", 0)
                time.sleep(BEAT_S)
                queue.recover()
            yield running
