from django.core.management.base import CommandParser
from django.db.models import Q

from wearables.access import CATEGORIES, Authorised, authorise
from wearables.people.athletes import find_athlete


def add_athlete_option(parser: CommandParser) -> None:
    parser.add_argument("--athlete", metavar="NAME", help="only this athlete")


def chosen_athletes(name: str | None) -> list[Authorised]:
    among = Q() if name is None else Q(pk=find_athlete(name).pk)
    return authorise(None, among, CATEGORIES, for_assistant=False).athletes


def add_sharing_options(parser: CommandParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--share", action="store_const", const=True, help="assistants may read an Oura ring's data")
    choice.add_argument(
        "--no-share",
        action="store_const",
        const=False,
        dest="share",
        help="store all, but keep all from assistants",
    )
