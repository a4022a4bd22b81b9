"""Whose data the bundle may read. Athletes are added on its pages while it runs, so it looks afresh at each call."""

from django.conf import settings
from django.db.models import Q

from wearables.access import Access, authorise
from wearables.basics.text import quoted
from wearables.models import Athlete
from wearables.people import links
from wearables.people.athletes import athlete_named


def _first_steps() -> str:
    if links.has_operator():
        return (
            f"There is no athlete yet. Ask the user to open {settings.PUBLIC_URL}/ on this computer, add an athlete, "
            "and connect a source or import an export. Then ask again."
        )
    link = links.setup_url(only_if_first=True)
    return (
        f"Nobody is set up yet. Give the user this link to open on this computer: {link} "
        "(it works once, within an hour). There they create an account, add an athlete, and connect a source or "
        "import an export. Then ask again."
    )


class DesktopAccess:
    def __init__(self, names: str, categories: list[str]) -> None:
        self._names, self._categories = names, categories
        self.first: list[int] = []
        """Those whom it found first. Once they have all gone, it does not drift to someone else."""

    def __call__(self) -> Access:
        if not self.first and not Athlete.objects.exists():
            return Access([], _first_steps())
        among = Q(allows_stdio=True)
        if self._names and not self.first:
            # A name can hold a comma.
            names = [self._names] if athlete_named(self._names) else self._names.split(",")
            named = {name.strip(): athlete_named(name.strip()) for name in names if name.strip()}
            if unknown := [name for name, athlete in named.items() if athlete is None]:
                return _nobody(
                    f"No athlete is named {quoted(unknown[0])}: correct Athletes in the extension's settings"
                )
            self.first[:] = [athlete.pk for athlete in named.values() if athlete]
        if self._names:
            among &= Q(pk__in=self.first)
        access = authorise(None, among, self._categories, for_assistant=True)
        found = [who.athlete.pk for who in access.athletes]
        if not self.first:
            self.first[:] = found
        if not self.first:
            return _nobody("No athlete lets assistants on this computer read their data: each decides under Sharing")
        if set(self.first).isdisjoint(found):
            return _nobody(
                "This session's athlete has been removed, or has withdrawn from assistants on this computer: "
                "restart Claude Desktop to read someone else"
            )
        return access


def _nobody(reason: str) -> Access:
    return Access([], f"{reason}. The pages are at {settings.PUBLIC_URL}/")
