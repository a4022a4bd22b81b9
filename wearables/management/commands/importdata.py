from pathlib import Path

from django.core.management.base import CommandParser

from wearables.management.base import BaseCommand
from wearables.management.progress import shown_progress
from wearables.management.selection import add_sharing_options, chosen_athletes
from wearables.models import Task
from wearables.providers.registry import providers
from wearables.tasks.running import attended
from wearables.transfer.archive import members_at, name_of
from wearables.transfer.importing import import_files


class Command(BaseCommand):
    help = (
        "Import FIT, TCX and GPX files, an archive of Strava's or Garmin's, an export of Apple Health, WHOOP or Oura, "
        "or one of this server."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="files, folders and ZIPs")
        parser.add_argument("--athlete", required=True, metavar="NAME", help="whose history it is")
        add_sharing_options(parser)

    def handle(self, *, paths: list[Path], athlete: str, share: bool | None, **options: object) -> None:
        (who,) = chosen_athletes(athlete)
        shared = {} if share is None else dict.fromkeys(providers(), share)
        with (
            shown_progress(also_in_logs=True) as show,
            attended(
                Task.Kind.IMPORT, who.athlete, show, file_name=name_of([each.resolve().name for each in paths])
            ) as running,
            members_at(*paths) as members,
        ):
            self.say("\n".join(import_files(who, members, shared=shared, running=running)))
