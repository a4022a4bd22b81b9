"""Connecting Garmin in the browser, which only the athlete themself can do."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from wearables.access import Authorised
from wearables.people import links
from wearables.providers.garmin import account
from wearables.queries import remedies
from wearables.sync import worker
from wearables.views.forms import SecretField, errors_on, finished, form_page, form_with
from wearables.views.guards import about_athlete

KEY_HELP = "It is tested first, stored encrypted, and only used to read."


@about_athlete()
def connect(request: HttpRequest, who: Authorised) -> HttpResponse:
    athlete = who.athlete
    if not who.is_self:
        return _offer_invitation(request, who)
    form = form_with(request, garmin_key=SecretField(label="Your Garmin Personal API key", help_text=KEY_HELP))
    if form.is_valid():
        with errors_on(form, "garmin_key"):
            account.connect(athlete, form.cleaned_data["garmin_key"], who.user)
            worker.wake()
            return finished(request, "Garmin is connected. Recent days come first, then all history.", athlete)
    context = {"athlete": athlete, "terms": account.ONLY_ITS_HOLDER, "key_page": account.KEY_PAGE}
    return form_page(request, form, "Connect Garmin", "Test and connect", "garmin/key.html", **context)


def _offer_invitation(request: HttpRequest, who: Authorised) -> HttpResponse:
    athlete = who.athlete
    context = {
        "title": f"Only {athlete} can connect Garmin",
        "athlete": athlete,
        "terms": account.ONLY_ITS_HOLDER,
        "invitation": links.invitations([athlete]).get(athlete.pk),
        "command": "" if settings.DESKTOP else remedies.connect_command(who, account.GARMIN).strip("`"),
    }
    is_offered = request.method == "GET" and not athlete.user_id
    return render(request, "garmin/invite.html", context, status=200 if is_offered else 403)


urlpatterns = [path("athletes/<int:pk>/connect/garmin/", connect, name="connect_garmin")]
