import signal
from typing import Any

from django.core.management.base import CommandParser

from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.management.base import BaseCommand
from wearables.management.progress import shown_progress
from wearables.models import Task
from wearables.tasks import performing, queue


class Command(BaseCommand):
    help = "List imports and other long work, cancel one, or carry out what is queued."
    finishes_erases = False

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="a line for each task of the last week, its id first")
        actions.add_parser("cancel", help="stop one, so that nothing changes").add_argument(
            "id", type=int, metavar="ID"
        )
        actions.add_parser("run", help="carry out what is queued, as a server does by itself")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"do_{action}")(**options)

    def do_list(self, **options: Any) -> None:
        self.say("\n".join(map(_line, Task.objects.select_related("athlete"))) or "There are no tasks.")

    def do_cancel(self, id: int, **options: Any) -> None:
        task = Task.objects.filter(pk=id).first()
        if task is None:
            raise UserError(f"There is no task {id}: `{COMMAND} tasks list` shows their ids.")
        if not queue.cancel(task):
            why = "completes something that has taken effect" if task.kind in Task.BINDING else "has ended"
            raise UserError(f"That task {why}, so it cannot be cancelled.")
        self.say(f"{task}: {queue.CANCELLED}")

    def do_run(self, **options: Any) -> None:
        # A server that stops ends this process, which is no crash of the task's.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with shown_progress() as show:
            self.say("\n".join(map(_line, performing.drain(show))) or "Nothing is waiting.")


def _line(task: Task) -> str:
    share = f", {task.step_done:.0%}" if task.state == Task.State.RUNNING else ""
    return f"{task.pk}  {task.state}  {task}: {task.status}{share}"
