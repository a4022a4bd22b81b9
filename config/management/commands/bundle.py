from pathlib import Path

from django.core.management.base import CommandParser

from config.desktop import packing
from wearables import __version__
from wearables.basics.errors import UserError
from wearables.basics.program import IN_CHECKOUT, PROJECT_DIR
from wearables.management.base import BaseCommand
from wearables.storage.files import new_file


class Command(BaseCommand):
    help = "Build the extension for Claude Desktop. It holds the program, and no data or settings."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        default = f"wearables-mcp-{__version__}.mcpb"
        parser.add_argument("--output", metavar="FILE", type=Path, default=default, help=f"replaced ({default})")

    def handle(self, *, output: Path, **options: object) -> None:
        if not IN_CHECKOUT:
            raise UserError(
                "An installed package lacks requirements.txt, whose tested versions the bundle pins: "
                "run `./manage.sh bundle` in a copy of the repository."
            )
        if output.suffix != ".mcpb":
            raise UserError(f"Claude Desktop would not open {output}: give the name of a file that ends in .mcpb.")
        sources, untracked = packing.sources(PROJECT_DIR)
        with new_file(output, overwrite=True) as file:
            packing.write(file, PROJECT_DIR, sources)
        if untracked:
            self.say(f"Left out, as Git does not track them: {', '.join(untracked)}")
        self.say(f"Wrote {output}. Open it with Claude Desktop to install it.")
