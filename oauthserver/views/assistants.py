"""The page for connecting assistants, and for ending their access."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from oauthserver import grants, identity, keys
from oauthserver.forms import KeyForm
from oauthserver.models import Grant
from wearables.access import visible_to
from wearables.basics.text import counted
from wearables.models import Athlete, User
from wearables.views.guards import signed_in
from wearables.views.once import outcome


def _managed_by(user: User) -> QuerySet[Grant]:
    return grants.standing() if user.is_superuser else grants.standing().filter(user=user)


def _newest_first(user: User, listed: QuerySet[Grant]) -> list[tuple[Grant, str]]:
    zone = grants.zone_of(user)
    return [(grant, grants.dates(grant, zone)) for grant in listed.reverse()]


@signed_in
def assistants(request: HttpRequest, user: User) -> HttpResponse:
    form = KeyForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        choices = form.cleaned_data
        return _show_once(
            request,
            keys.create(choices["athletes"], categories=choices["categories"], label=choices["label"], user=user),
        )
    managed = _managed_by(user).prefetch_related(Prefetch("athletes", visible_to(user)))
    context = {
        "form": form,
        "url": identity.resource(),
        "is_desktop": settings.DESKTOP,
        "is_public": identity.issuer().startswith("https://") and identity.issuer().count(":") == 1,
        "grants": _newest_first(user, managed),
        "reading_me": _newest_first(user, grants.standing().filter(athletes__user=user).exclude(user=user)),
    }
    return render(request, "assistants/list.html", context)


def _show_once(request: HttpRequest, key: keys.NewKey) -> HttpResponse:
    context = {"key": key, "base": f"{identity.issuer()}/{key.secret}", "url": identity.resource()}
    return outcome(render(request, "assistants/key.html", context))


@signed_in
@require_POST
def rotate(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    """Never another user's key: its new holder would read under that user's name."""
    rotatable = _managed_by(user).filter(Q(user=user) | Q(user=None)).exclude(key=None)
    return _show_once(request, keys.rotate(get_object_or_404(rotatable, pk=pk)))


@signed_in
@require_POST
def revoke(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    grant = get_object_or_404(_managed_by(user), pk=pk)
    if left := grants.revoke(grant, grants.zone_of(user)):
        messages.warning(request, f"Connection {grant.pk} is revoked. {left}")
    else:
        messages.success(request, f"{grant} is revoked, and can read nothing more.")
    return redirect("assistants")


@signed_in
@require_POST
def cut_off(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    athlete = get_object_or_404(Athlete, user=user)
    grant = get_object_or_404(athlete.grants, pk=pk)
    ended = counted(grants.cut_off(athlete, grant), "connection")
    left = grants.still_reading(athlete, after=grant)
    messages.success(request, f"{grant} can no longer read your data: {ended} cut off. {left}")
    return redirect("assistants")
