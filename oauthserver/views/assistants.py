"""The page for connecting assistants, and for ending their access."""

from django.contrib import messages
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from oauthserver import identity, keys
from oauthserver.forms import KeyForm
from oauthserver.models import Grant
from wearables.access import visible_to
from wearables.models import Athlete, User
from wearables.views.guards import signed_in


def _in_use() -> QuerySet[Grant]:
    return Grant.objects.exclude(key=None, token_family=None).select_related("key", "user").order_by("-pk")


def _managed_by(user: User) -> QuerySet[Grant]:
    return _in_use() if user.is_superuser else _in_use().filter(user=user)


@signed_in
def assistants(request: HttpRequest, user: User) -> HttpResponse:
    form = KeyForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        choices = form.cleaned_data
        return _show_once(
            request,
            keys.create(choices["athletes"], categories=choices["categories"], label=choices["label"], user=user),
        )
    grants = _managed_by(user).prefetch_related(Prefetch("athletes", visible_to(user)))
    context = {
        "form": form,
        "url": identity.resource(),
        "is_public": identity.issuer().startswith("https://") and identity.issuer().count(":") == 1,
        "grants": grants,
        "reading_me": _in_use().filter(athletes__user=user).exclude(user=user),
    }
    return render(request, "assistants/list.html", context)


def _show_once(request: HttpRequest, key: keys.NewKey) -> HttpResponse:
    context = {"key": key, "base": f"{identity.issuer()}/{key.secret}", "url": identity.resource()}
    return render(request, "assistants/key.html", context)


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
    messages.success(request, f"{grant} is revoked, and can read nothing more.")
    grant.delete()
    return redirect("assistants")


@signed_in
@require_POST
def cut_off(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    athlete = get_object_or_404(Athlete, user=user)
    grant = get_object_or_404(athlete.grants, pk=pk)
    grant.athletes.remove(athlete)
    messages.success(request, f"{grant} can no longer read your data.")
    return redirect("assistants")
