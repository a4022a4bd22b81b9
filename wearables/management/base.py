"""What all commands share: a ready database, plain output, and one-sentence failures."""

import getpass
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from django.conf import settings
from django.core.management import base
from django.db import DatabaseError, connection
from filelock import ReadWriteLock, Timeout

from wearables.access import Authorised
from wearables.backups import choices
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.lifecycle import erasing
from wearables.maintenance.schema import migrate_if_needed
from wearables.management.progress import shown_progress
from wearables.models import Task
from wearables.storage import leftovers, outages, spool
from wearables.storage.turns import unless_locked
from wearables.tasks import performing, queue
from wearables.tasks.running import Running, attended

NOTHING = "Nothing is stored."
AFTER_CONNECTING = f"A running server starts syncing by itself. To fetch now: {COMMAND} sync"


def read_secret(prompt: str) -> str:
    """Never from an argument, which other users and the shell's history could see."""
    return getpass.getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline()


def read_passphrase(prompt: str) -> str:
    return read_secret(prompt).rstrip("\r\n")


def _hold_data_dir(*, alone: bool) -> AbstractContextManager[object]:
    lock = ReadWriteLock(settings.DATA_DIR / "running.lock")
    try:
        return lock.acquire_write(timeout=1) if alone else lock.acquire_read()
    except Timeout:
        raise UserError("A server, worker or stdio client is using this DATA_DIR: stop it first.") from None


class BaseCommand(base.BaseCommand):
    requires_system_checks = []
    replaces_database = False
    migrates = True
    finishes_erases = True
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            with _hold_data_dir(alone=self.replaces_database):
                leftovers.remove()
                if self.migrates and not self.replaces_database:
                    migrate_if_needed()
                    choices.keep()
                    queue.recover()
                    unless_locked(spool.flush)
                    if self.finishes_erases:
                        erasing.finish_interrupted()
                super().execute(*args, **options)
        except UserError as error:
            if options["traceback"]:
                raise
            sys.exit(str(error))
        except DatabaseError as error:
            if options["traceback"]:
                raise
            if outages.explain(error) == outages.DISK:
                sys.exit(outages.DISK)
            reason = str(error).partition("\n")[0]
            fix = "the space left in DATA_DIR" if connection.vendor == "sqlite" else "that PostgreSQL runs"
            sys.exit(f"The database failed ({reason}): check DATABASE_URL, and {fix}.")

    def say(self, text: str) -> None:
        self.stdout.write(text + "\n")
        self.stdout.flush()

    def for_each(self, chosen: list[Authorised], kind: Task.Kind, work: Callable[[Running], list[str]]) -> None:
        if not (with_data := [who.athlete for who in chosen if who.connections]):
            self.say(NOTHING)
        for athlete in with_data:
            with shown_progress() as show, attended(kind, athlete, show) as running:
                self.say("\n".join(work(running)))

    def follow_new_zones(self) -> None:
        """There may be no server to do what a change of zone has queued."""
        with shown_progress() as show:
            for task in performing.drain(show, Task.Kind.REGROUP):
                if task.state == Task.State.FAILED:
                    raise UserError(f"{task} failed. {task.outcome[-1]} Then run `{COMMAND} rebuild`.")

    def table(self, headings: Sequence[str], rows: Sequence[Sequence[object]], *, if_empty: str) -> None:
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        if not rows:
            self.say(if_empty)
            return
        table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
        for row in rows:
            # Plain strings would be read as rich's markup.
            table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
        Console(width=None if sys.stdout.isatty() else 1000).print(table)

    def confirm(self, what: str, name: str, *, already: bool) -> None:
        """Erasing needs the athlete's name typed, or --yes."""
        if already:
            return
        if not sys.stdin.isatty():
            raise UserError(f"This erases {what} for good: add --yes to go ahead.")
        if input(f"This erases {what} for good. Type {name} to go ahead: ").strip() != name:
            raise UserError("That is not the name, so nothing was erased.")
