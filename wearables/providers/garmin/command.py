from typing import Any

from django.core.management.base import CommandParser

from wearables.management.base import AFTER_CONNECTING, BaseCommand, read_secret
from wearables.people.athletes import find_athlete
from wearables.providers.garmin import account


class Command(BaseCommand):
    help = "give your own Garmin Personal API key, at the prompt or on stdin"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.description = f"{account.ONLY_ITS_HOLDER} Make yours at {account.KEY_PAGE}."
        parser.add_argument("name", metavar="NAME", help="the athlete who is you")

    def handle(self, *, name: str, **options: Any) -> None:
        athlete = find_athlete(name)
        self.say(
            f"{account.ONLY_ITS_HOLDER} Go on only if you are {athlete}. Otherwise invite them from their page, "
            "and they enter it themself."
        )
        account.connect(athlete, read_secret(f"Your key (from {account.KEY_PAGE}): "))
        self.say(f"Connected {athlete} to Garmin. {AFTER_CONNECTING}")
