"""Whose data `stdio` may read. Whoever can start it can open the database, so it needs no key."""

from collections.abc import Callable

from django.db.models import Q

from wearables.access import Access, authorise
from wearables.athletes import find_athlete
from wearables.errors import UserError
from wearables.models import Athlete
from wearables.program import COMMAND

NOBODY = (
    f"There is no athlete yet. In a terminal, run `{COMMAND} athlete add NAME --timezone TZ`, "
    f"then `{COMMAND} connect oura NAME --share`."
)
REMOVED = "This server's athlete has been removed, or has withdrawn from stdio: restart it with --athlete NAME."


def only_athlete() -> list[int]:
    athletes = list(Athlete.objects.all()[:30])
    if len(athletes) > 1:
        names = ", ".join(athlete.name for athlete in athletes)
        raise UserError(f"There are several athletes: pass --athlete NAME, once for each to allow ({names}).")
    return [athlete.pk for athlete in athletes]


def local_access(names: list[str], categories: list[str]) -> Callable[[], Access]:
    """The choice is fixed once made, so a running server never drifts to someone else."""
    chosen = [find_athlete(name).pk for name in names] or only_athlete()

    def access() -> Access:
        if not chosen:
            chosen.extend(only_athlete())
        when_empty = REMOVED if chosen else NOBODY
        return authorise(
            None, Q(pk__in=chosen, allows_stdio=True), categories, for_assistant=True, when_empty=when_empty
        )

    return access
