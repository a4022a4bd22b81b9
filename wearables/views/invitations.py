"""Inviting an athlete to an account of their own, and what became of the invitation."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from wearables.access import Authorised
from wearables.models import Link
from wearables.people import departures, links
from wearables.views.accounts import AccountForm, enter, plainly, spent
from wearables.views.forms import finished, form_page, link_page, posted
from wearables.views.guards import about_athlete
from wearables.views.sharing import coaches_may_leave


@about_athlete(lambda who: who.athlete.user_id is None)
@require_POST
def invite(request: HttpRequest, who: Authorised) -> HttpResponse:
    assert who.user is not None
    athlete = who.athlete
    sent = links.invitations([athlete]).get(athlete.pk)
    pending = sent if sent and sent.is_pending else None
    if pending and request.POST.get("replaces", pending.id) != pending.id:
        messages.warning(request, f"No link was made, as {athlete} has been invited since that page was opened.")
        return redirect("athlete", athlete.pk)
    outcome = (
        "As the operator, you will still see their data, and they are told so."
        if who.user.is_superuser
        else "They also decide whether you see their data. If they say no, they leave your list."
    )
    paragraphs = [
        f"Send this link to {athlete} alone: whoever opens it can see their data. It works once, within 7 days.",
        f"They choose a password, and connect their own devices. {outcome}",
    ]
    if pending:
        paragraphs.insert(0, f"The earlier link, made on {pending.made_on}, no longer works.")
    url = links.invitation_url(athlete, who.user)
    return link_page(request, f"Invite {athlete}", *paragraphs, link=url, athlete=athlete)


@never_cache
def accept(request: HttpRequest, secret: str) -> HttpResponse:
    """It always makes a new account, whoever is signed in."""
    advice = "Ask your coach for a new invitation. If you already have an account, sign in."
    with coaches_may_leave(request), transaction.atomic():
        link = links.find(secret, Link.Kind.INVITATION)
        if link is None or link.used or link.athlete is None:
            return spent(request, advice)
        athlete = link.athlete
        form = plainly(AccountForm(posted(request)))
        if coaches := ", ".join(coach.username for coach in athlete.coaches.filter(is_superuser=False)):
            form.fields["agree"] = forms.ChoiceField(
                label=f"May your coach ({coaches}) see your data?",
                choices={"yes": "Yes, my coach may see my data", "no": "No, take me off their list"},
                widget=forms.RadioSelect,
                help_text="They are told if you say no. You can change this later.",
            )
        if link.user and link.user.is_superuser:
            form.fields["understood"] = forms.BooleanField(
                label=f"{link.user.username}, who runs this server, may see my data"
            )
        if form.is_valid():
            if not links.use(link):
                return spent(request, advice)
            athlete.user = form.save()
            athlete.save(update_fields=["user"])
            if coaches and form.cleaned_data["agree"] == "no":
                departures.leave(athlete, athlete.coaches.all(), at_invitation=True)
            enter(request, athlete.user)
            return finished(
                request,
                "Your account is ready. Next, connect a source or import files.",
                athlete,
            )
    intro = f"You are invited as {athlete.label}. The operator of this server can see all the data that it keeps."
    return form_page(request, form, "Create your account", "Create account", intro=intro)
