from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from config import launcher
from wearables.management.base import BaseCommand
from wearables.models import Athlete
from wearables.program import COMMAND
from wearables.sync.worker import Worker


class Command(BaseCommand):
    help = "Run the server and the sync worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (8000)")
        parser.add_argument("--no-sync", action="store_true", help="leave syncing to another process")

    def handle(self, *, host: str, port: int, no_sync: bool, **options: Any) -> None:
        with launcher.listen(host, port) as listener, nullcontext() if no_sync else Worker():
            launcher.run(listener, self.announce)

    def announce(self) -> None:
        self.say(f"Serving {settings.PUBLIC_URL} with the data in {settings.DATA_DIR}")
        if not Athlete.objects.exists():
            self.say(f"There are no athletes yet. In another terminal: {COMMAND} athlete add NAME")
