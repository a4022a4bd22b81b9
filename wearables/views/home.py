from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from wearables.access.snapshot import is_outdated
from wearables.basics.text import name_key
from wearables.models import Athlete, User
from wearables.people import departures, links
from wearables.providers.oura import oauth
from wearables.queries.roster import standings
from wearables.views import tasks
from wearables.views.card import Card
from wearables.views.guards import athletes_on_pages, signed_in

# More than these are no longer taken in at a glance.
MOST_CARDS = 6


@signed_in
def home(request: HttpRequest, user: User) -> HttpResponseBase:
    everyone, sought = athletes_on_pages(user, Q()), request.GET.get("name", "").strip()
    roster = standings([who for who in everyone if _is_called(who.athlete, name_key(sought))])
    has_assistant = (Athlete.objects.filter(grants__isnull=False) if user.is_superuser else user.grants).exists()
    steps = {"athlete": bool(roster), "source": any(each.connections for each in roster), "assistant": has_assistant}
    steps["assistant"] |= settings.DESKTOP
    invitations = links.invitations(standing.who.athlete for standing in roster)
    cards = [(Card(standing), invitations.get(standing.who.athlete.pk)) for standing in roster]
    needy = sum(bool(standing.reasons) for standing in roster)
    in_full = len(cards) if len(cards) <= MOST_CARDS else min(needy, MOST_CARDS)
    context = {
        "cards": cards[:in_full],
        "groups": {"Also need attention": cards[in_full:needy], "Nothing flagged": cards[max(in_full, needy) :]},
        "count": len(everyone),
        "needy": needy,
        "is_long": len(everyone) > MOST_CARDS,
        "sought": sought,
        "tasks": tasks.to_show(user),
        "departures": departures.recent(user),
        "first": roster[0].who.athlete if roster else None,
        "steps": None if sought or all(steps.values()) else steps,
        "needs_oura_app": user.is_superuser and not oauth.app_credentials(),
    }
    page = render(request, "home.html", context)
    return home(request) if is_outdated(standing.who.snapshot for standing in roster) else page


def _is_called(athlete: Athlete, part: str) -> bool:
    return part in athlete.name_key or part in name_key(athlete.display_name)
