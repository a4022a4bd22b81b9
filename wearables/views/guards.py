"""Decorators through which a page gets its user, or an authorised athlete. It never sees an id."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any, cast

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from wearables.access import CATEGORIES, Authorised, authorise
from wearables.access.snapshot import is_outdated
from wearables.models import User

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def user_of_session(session_key: str | None) -> User | None:
    """For code that runs outside Django's middleware."""
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = get_user(request)
    return user if isinstance(user, User) else None


def signed_in(view: View) -> View:
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        return view(request, request.user, **arguments)

    return guarded


def role_needed(*roles: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @signed_in
        @wraps(view)
        def guarded(request: HttpRequest, user: User, **arguments: Any) -> HttpResponseBase:
            if user.role not in roles:
                raise PermissionDenied(f"Only {' or '.join(f'the {role}' for role in roles)} can do this.")
            return view(request, user, **arguments)

        return guarded

    return decorate


def athletes_on_pages(user: User, among: Q) -> list[Authorised]:
    return authorise(user, among, CATEGORIES, for_assistant=False).athletes


def theirs_to_do(who: Authorised) -> PermissionDenied:
    return PermissionDenied(f"{who.athlete} has an account of their own, so this is theirs to do.")


def missing(request: HttpRequest, who: Authorised, title: str, problem: str) -> HttpResponse:
    context = {"athlete": who.athlete, "title": title, "problem": problem}
    return render(request, "athletes/missing.html", context, status=404)


def about_athlete(allowed: Callable[[Authorised], bool] = lambda who: True) -> Callable[[View], View]:
    """Unknown and forbidden athletes both give 404."""

    def decorate(view: View) -> View:
        @signed_in
        @wraps(view)
        def guarded(request: HttpRequest, user: User, pk: int, **arguments: Any) -> HttpResponseBase:
            who = next(iter(athletes_on_pages(user, Q(pk=pk))), None)
            if who is None:
                raise Http404
            if not allowed(who):
                raise theirs_to_do(who)
            page = view(request, who, **arguments)
            is_torn = request.method == "GET" and is_outdated([who.snapshot])
            return guarded(request, pk=pk, **arguments) if is_torn else page

        return guarded

    return decorate
