import logging
from contextlib import nullcontext

from django.conf import settings
from django.core.management.base import CommandParser

from config.operations.doctor.local import public_url_problem
from config.serving import launcher
from mcpgateway import access_log
from wearables.management.base import BaseCommand
from wearables.people import links
from wearables.sync.worker import Worker
from wearables.tasks import runner

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run the server and the sync worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (8000)")
        parser.add_argument("--no-sync", action="store_true", help="leave syncing to another process")

    def handle(self, *, host: str, port: int, no_sync: bool, **options: object) -> None:
        with launcher.listen(host, port) as listener, nullcontext() if no_sync else Worker():
            access_log.expire_entries()
            runner.wake()
            if problem := public_url_problem():
                logger.warning("%s", problem)
            setup_url = None if links.has_operator() else links.setup_url(only_if_first=True)
            launcher.run(listener, lambda: self.announce(setup_url))

    def announce(self, setup_url: str | None) -> None:
        link = f"\n\nOpen this link within an hour to create your account. It works once:\n\n  {setup_url}\n"
        self.say(f"Serving {settings.PUBLIC_URL} with the data in {settings.DATA_DIR}{link if setup_url else ''}")
