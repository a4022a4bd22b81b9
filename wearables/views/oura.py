"""Connecting Oura in the browser."""

from dataclasses import asdict

from csp.decorators import csp_replace
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from wearables import crypto, links
from wearables.access import Authorised
from wearables.errors import UserError
from wearables.models import Link, User
from wearables.providers.oura import account, oauth
from wearables.sync import worker
from wearables.views.forms import SecretField, form_page, message_page, posted, sharing_choice
from wearables.views.guards import about_athlete, athletes_on_pages, role_needed, signed_in


def _address(request: HttpRequest, page: str) -> str:
    # Without PUBLIC_URL, the session may be on localhost or on 127.0.0.1, and Oura must return to the same.
    return (
        settings.PUBLIC_URL + reverse(page) if settings.PUBLIC_URL_IS_SET else request.build_absolute_uri(reverse(page))
    )


class AppForm(forms.Form):
    client_id = forms.CharField(label="Client ID", max_length=200)
    client_secret = SecretField(
        label="Client secret", max_length=500, help_text="Stored encrypted, and never shown again."
    )


@role_needed("operator")
def app(request: HttpRequest, user: User) -> HttpResponse:
    current = oauth.app_credentials()
    form = AppForm(posted(request), initial={"client_id": current.get("client_id")})
    if form.is_valid() and not oauth.app_is_in_settings():
        oauth.save_app(**form.cleaned_data)
        messages.success(request, "The Oura app is saved. Rings can now be connected from each athlete's page.")
        return redirect("home")
    to_register = {
        "Redirect URI": _address(request, "oura_callback"),
        "Scopes": " ".join(settings.OURA_SCOPES),
        "Privacy policy URL": _address(request, "privacy"),
        "Terms of service URL": _address(request, "terms"),
    }
    context = {"to_register": to_register, "is_saved": bool(current), "in_settings": oauth.app_is_in_settings()}
    return form_page(request, form, "Oura app", "Save", "oura_app.html", **context)


class ConnectForm(forms.Form):
    shared = sharing_choice()


@csp_replace({"form-action": None})  # The form leads to Oura, which redirects between its own hosts.
@about_athlete(lambda who: who.decides)
def connect(request: HttpRequest, who: Authorised) -> HttpResponse:
    athlete = who.athlete
    if not oauth.app_credentials():
        if who.user and who.user.is_superuser:
            return redirect("oura_app")
        advice = "Ask the server's operator to enter an Oura app. It takes a few minutes, once."
        return message_page(request, "Rings cannot be connected yet", advice, athlete=athlete)
    form = ConnectForm(posted(request))
    if form.is_valid():
        attempt = oauth.begin(_address(request, "oura_callback"))
        sealed = crypto.seal(asdict(attempt) | form.cleaned_data)
        links.store(Link.Kind.OURA_STATE, attempt.state, user=who.user, athlete=athlete, sealed=sealed)
        return redirect(attempt.url)
    intro = (
        f"At Oura, sign in as {athlete}, and leave every permission ticked. Oura connects whoever is already signed "
        "in to it in this browser, and does not tell us their name: if that is someone else, sign out there first."
    )
    terms = {"terms_notice": oauth.TERMS_NOTICE, "terms_url": oauth.TERMS_URL}
    return form_page(
        request, form, f"Connect Oura for {athlete}", "Continue to Oura", intro=intro, athlete=athlete, **terms
    )


@signed_in
def callback(request: HttpRequest, user: User) -> HttpResponse:
    link = links.find(request.GET.get("state", ""), Link.Kind.OURA_STATE)
    found = athletes_on_pages(user, Q(pk=link.athlete_id)) if link and link.user == user else []
    details = crypto.unseal(link.sealed) if link else None
    if link is None or details is None or not (found and found[0].decides):
        reason = "It is over 30 minutes old, or was started by someone else. Nothing changed."
        return message_page(
            request, "This answer from Oura cannot be used", reason, "Start again from the athlete's page.", status=400
        )
    athlete = found[0].athlete
    # Sending a code to Oura twice would revoke the tokens that it gave the first time.
    if not links.use(link):
        reason = (
            "The browser sent it twice, which does no harm. The athlete's page shows whether the ring is connected."
        )
        return message_page(request, "This answer from Oura was already used", reason, athlete=athlete)
    shared = details.pop("shared")
    try:
        connection = account.connect(athlete, oauth.Attempt(**details), request.GET.dict(), shared=shared)
    except UserError as error:
        return message_page(request, "The ring was not connected", str(error), athlete=athlete)
    worker.wake()
    if missing := account.not_permitted(connection):
        reason = f"Oura did not give permission for: {', '.join(missing)}. Everything else is syncing."
        advice = "To add them, connect again with every box ticked. The operator's Oura app must have those scopes too."
        return message_page(request, "Connected, with some data missing", reason, advice, athlete=athlete)
    messages.success(request, "The ring is connected. Recent nights arrive first, then the history.")
    return redirect("athlete", athlete.pk)
