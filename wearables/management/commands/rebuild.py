from django.core.management.base import CommandParser

from wearables.management.base import BaseCommand
from wearables.management.selection import add_athlete_option, chosen_athletes
from wearables.models import Task
from wearables.sync.rebuilding import rebuild


class Command(BaseCommand):
    help = "Derive all figures again from the stored records. Needs no network."

    def add_arguments(self, parser: CommandParser) -> None:
        add_athlete_option(parser)

    def handle(self, *, athlete: str | None, **options: object) -> None:
        self.for_each(chosen_athletes(athlete), Task.Kind.REBUILD, rebuild)
