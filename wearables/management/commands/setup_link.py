from typing import Any

from wearables import links
from wearables.management.base import BaseCommand


class Command(BaseCommand):
    help = "Print a link that creates an operator. It works once, within an hour, and replaces any earlier one."

    def handle(self, **options: Any) -> None:
        self.say(links.setup_url(only_if_first=False))
