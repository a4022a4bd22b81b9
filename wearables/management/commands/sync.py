import signal
import sys
import threading
import time
from dataclasses import replace

from django.core.management.base import CommandParser

from wearables.access import Authorised
from wearables.access.snapshot import Snapshot
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.basics.text import counted
from wearables.management.base import BaseCommand
from wearables.management.selection import add_athlete_option, chosen_athletes
from wearables.models import Connection
from wearables.queries import remedies, status
from wearables.sync.manual import sync_now
from wearables.sync.worker import Worker


class Command(BaseCommand):
    help = "Fetch recent days and any missing history now."

    def add_arguments(self, parser: CommandParser) -> None:
        add_athlete_option(parser)
        parser.add_argument("--full", action="store_true", help="also read all stored history again")
        parser.add_argument("--watch", action="store_true", help="keep running as a stand-alone worker")

    def handle(self, *, athlete: str | None, full: bool, watch: bool, **options: object) -> None:
        if watch:
            if full:
                raise UserError("--full is a single pass: run it without --watch.")
            self.watch(chosen_athletes(athlete)[0].athlete.pk if athlete is not None else None)
            return
        work = [
            (who, connection)
            for who in chosen_athletes(athlete)
            for connection in who.connections
            if not connection.is_only_history
        ]
        if not work:
            hint = f"Nothing is connected: `{COMMAND} connect --help` shows how to add a source."
            if athlete is not None:
                raise UserError(hint)
            self.say(hint)
        problems = [f"{each}: {problem}" for who, each in work for problem in self.sync(who, each, full)]
        self.follow_new_zones()
        if problems:
            raise UserError("\n".join(problems))

    def watch(self, athlete_id: int | None) -> None:
        stop = threading.Event()
        for name in (signal.SIGINT, signal.SIGTERM):
            signal.signal(name, lambda *_: stop.set())
        with Worker(athlete_id=athlete_id):
            self.say("Syncing until stopped.")
            stop.wait()

    def sync(self, who: Authorised, connection: Connection, full: bool) -> list[str]:
        from rich.markup import escape
        from rich.progress import Progress

        started_at = time.time()
        if connection.task_id:
            self.say(f"{connection}: waiting for other work on its data.")
        with Progress(transient=True, disable=not sys.stdout.isatty()) as progress:
            task = progress.add_task(escape(str(connection)), total=1)
            sync_now(connection, full=full, report=lambda plan: progress.update(task, completed=plan.history_done))
        who = replace(who, snapshot=Snapshot(who.athlete))
        result = next((each for each in status.statuses(who) if each.connection.provider == connection.provider), None)
        if result is None:
            return ["It has just been erased."]
        connection = result.connection
        extent = f", {result.extent.first_day} to {result.extent.last_day}" if result.extent.days else ""
        self.say(f"{connection}: {counted(result.extent.days, 'day')} stored{extent}.")

        coverages = list(connection.coverages.all())
        if doubted := [coverage.collection for coverage in coverages if coverage.recheck_at]:
            self.say(f"  Records vanished upstream ({', '.join(doubted)}). They go if the next sync agrees.")
        seen_now = [c for c in coverages if any(entry["seen_at"] >= started_at for entry in c.unreadable)]
        trouble = remedies.problem(who, connection)
        return ([trouble] if trouble else []) + status.collection_faults(coverages) + status.unreadable_notes(seen_now)
