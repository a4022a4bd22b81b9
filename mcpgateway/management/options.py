from django.core.management.base import CommandParser

from wearables.access import CATEGORIES


def add_local_grant_options(parser: CommandParser) -> None:
    parser.add_argument(
        "--athlete",
        dest="names",
        action="append",
        default=[],
        metavar="NAME",
        help="whose data to serve; repeat it for several (not needed with only one athlete)",
    )
    parser.add_argument("--allow", nargs="+", action="extend", choices=CATEGORIES, default=[])
