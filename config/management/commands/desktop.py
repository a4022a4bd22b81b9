import signal

from django.conf import settings

from config.desktop import options as extension
from config.desktop.access import DesktopAccess
from config.desktop.pages import Pages
from mcpgateway import access_log
from wearables.access import CATEGORIES
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.management.base import BaseCommand
from wearables.sync.worker import Worker


class Command(BaseCommand):
    help = "What the bundle runs: MCP on standard input and output, the pages on loopback, and the sync worker."

    def handle(self, **options: object) -> None:
        if not settings.DESKTOP:
            raise UserError(f"Start it as `{COMMAND} desktop`, which keeps its pages on this computer.")
        from config.desktop import running

        access = DesktopAccess(extension.chosen("athletes"), list(filter(extension.is_on, CATEGORIES)))
        pages = Pages(extension.port())
        with Worker():
            access_log.expire_entries()
            input_has_closed = running.run(access, pages, pages.claim())
        if not input_has_closed:
            # An ordinary exit would wait for the thread that is still reading it.
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTERM)
