from django.core.management.base import CommandParser
from django.db.models import Count, Max, Min, Sum
from django.db.models.functions import Length

from wearables.management.base import NOTHING, BaseCommand
from wearables.management.selection import add_athlete_option, chosen_athletes
from wearables.models import Task
from wearables.sync.rebuilding import clear_cache


class Command(BaseCommand):
    help = "Show what is stored, or forget what can be fetched again."

    def add_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--status", action="store_true", help="show what is stored (the default)")
        action.add_argument("--clear", action="store_true", help="forget what can be fetched again")
        add_athlete_option(parser)

    def handle(self, *, athlete: str | None, clear: bool, **options: object) -> None:
        chosen = chosen_athletes(athlete)
        if clear:
            self.for_each(chosen, Task.Kind.CLEAR, clear_cache)
            return
        rows = [
            (connection.athlete, connection.label, *row, f"{size / 1e6:.1f}")
            for who in chosen
            for connection in who.connections
            for *row, size in connection.documents.filter(superseded=False)
            .values_list("collection")
            .annotate(Count("pk"), Min("day"), Max("day"), size=Sum(Length("body")))
            .order_by("collection")
        ]
        self.table(("Athlete", "Source", "Collection", "Records", "From", "To", "MB"), rows, if_empty=NOTHING)
