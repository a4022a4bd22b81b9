from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from wearables.access.snapshot import is_outdated
from wearables.models import Athlete, User
from wearables.people import departures, links
from wearables.providers.oura import oauth
from wearables.queries.roster import standings
from wearables.views import tasks
from wearables.views.card import Card
from wearables.views.guards import athletes_on_pages, signed_in


@signed_in
def home(request: HttpRequest, user: User) -> HttpResponseBase:
    roster = standings(athletes_on_pages(user, Q()))
    has_assistant = (Athlete.objects.filter(grants__isnull=False) if user.is_superuser else user.grants).exists()
    steps = {"athlete": bool(roster), "source": any(each.connections for each in roster), "assistant": has_assistant}
    steps["assistant"] |= settings.DESKTOP
    invitations = links.invitations(standing.who.athlete for standing in roster)
    context = {
        "cards": [(Card(standing), invitations.get(standing.who.athlete.pk)) for standing in roster],
        "tasks": tasks.to_show(user),
        "departures": departures.recent(user),
        "steps": None if all(steps.values()) else steps,
        "needs_oura_app": user.is_superuser and not oauth.app_credentials(),
    }
    page = render(request, "home.html", context)
    return home(request) if is_outdated(standing.who.snapshot for standing in roster) else page
