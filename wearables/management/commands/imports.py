from typing import Any

from django.core.management.base import CommandParser

from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.lifecycle import erasing
from wearables.management.base import BaseCommand
from wearables.management.progress import shown_progress
from wearables.models import Import, Task
from wearables.people.athletes import find_athlete
from wearables.tasks.running import attended
from wearables.transfer import imports


class Command(BaseCommand):
    help = "List an athlete's imports, or undo one."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        listing = actions.add_parser("list", help="a line for each import, its id first")
        listing.add_argument("--athlete", required=True, metavar="NAME")
        actions.add_parser("undo", help="remove what one import brought").add_argument("id", type=int, metavar="ID")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"do_{action}")(**options)

    def do_list(self, athlete: str, **options: Any) -> None:
        found = imports.listed(find_athlete(athlete))
        for each in found:
            self.say(f"{each.id}  {each.name}: {each.description}")
        if not found:
            self.stderr.write("Nothing has been imported.", style_func=str)

    def do_undo(self, id: int, **options: Any) -> None:
        chosen = Import.objects.filter(pk=id).first()
        if chosen is None:
            raise UserError(f"There is no import {id}: `{COMMAND} imports list --athlete NAME` shows their ids.")
        with shown_progress() as show, attended(Task.Kind.UNDO, chosen.athlete, show) as running:
            self.say("\n".join([f"Undid the import of {chosen} for {chosen.athlete}.", *imports.undo(id, running)]))
        if warnings := erasing.finish():
            raise UserError(" ".join(warnings))
