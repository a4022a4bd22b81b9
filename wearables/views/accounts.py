"""Signing in, setting up, and passwords."""

from typing import Any

from csp.decorators import csp_replace
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from wearables.models import Athlete, Link, User
from wearables.people import links
from wearables.views import old_pages
from wearables.views.forms import finished, form_page, link_page, message_page, posted
from wearables.views.guards import role_needed, signed_in

PASSWORD_HELP = "At least 10 characters, and not a common one."


class SignInForm(AuthenticationForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        plainly(self)


@csp_replace({"form-action": None})  # Signing in can lead on to a client's callback, which this would block.
def sign_in(request: HttpRequest) -> HttpResponse:
    context = {"is_unclaimed": not User.objects.exists(), "is_desktop": settings.DESKTOP}
    view = LoginView.as_view(authentication_form=SignInForm, extra_context=context)
    response: Any = view(request)
    if old_pages.UNSENT in request.GET and request.method == "POST" and request.user.is_authenticated:
        messages.warning(request, old_pages.SIGNED_OUT)
    return response  # type: ignore[no-any-return]


def plainly(form: forms.BaseForm) -> Any:
    for name, field in form.fields.items():
        if "password" in name or name == "username":
            field.help_text = PASSWORD_HELP if name.endswith("1") else ""
        if form.is_bound:
            # The first error takes the focus.
            field.widget.attrs.pop("autofocus", None)
    return form


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]


def spent(request: HttpRequest, advice: str) -> HttpResponse:
    if request.user.is_authenticated:
        advice = f"You are signed in as {request.user.get_username()}. If the link was not for that account: {advice}"
    return message_page(
        request, "This link no longer works", "It has expired, been used, or been replaced.", advice, status=404
    )


def enter(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


@never_cache
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    with transaction.atomic():
        link = links.find(secret, *links.SETUP_KINDS)
        form = plainly(AccountForm(posted(request), instance=User(is_superuser=True, is_staff=True)))
        if link is None or link.used or (form.is_valid() and not links.use(link)):
            if settings.DESKTOP:
                return spent(request, "Sign in if you have made your account. If not, ask Claude again for a new link.")
            return spent(request, "Whoever runs the server can make another with its setup_link command.")
        if form.is_valid():
            enter(request, form.save())
            return redirect("home")
    intro = "You will be this server's operator, who can see every athlete on it."
    return form_page(request, form, "Create your account", "Create account", intro=intro)


@role_needed("operator")
@require_POST
def reset_link(request: HttpRequest, operator: User, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    if not user.is_active:
        messages.error(request, f"No link was made, as {user.username} is deactivated: tick Active and save first.")
        return redirect("admin:wearables_user_change", user.pk)
    url = links.reset_url(user)
    if user == operator:
        operator.refresh_from_db()
        update_session_auth_hash(request, operator)
    athlete = Athlete.objects.filter(user=user).first()
    whose = f"{user.username}, the account of the athlete {athlete.label}," if athlete else user.username
    return link_page(
        request,
        f"Password link for {user.username}",
        f"{whose} is now signed out everywhere. Send this link to them alone. It works once, within a day.",
        "Using it also ends their assistants' connections and keys.",
        link=url,
    )


@never_cache
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    advice = "Ask the server's operator for a new one."
    with transaction.atomic():
        link = links.find(secret, Link.Kind.RESET)
        if link is None or link.used or link.user is None:
            return spent(request, advice)
        form = plainly(SetPasswordForm(link.user, posted(request)))
        if form.is_valid():
            if not links.use(link):
                return spent(request, advice)
            # Whoever had the old password may have connected an assistant with it.
            link.user.grants.all().delete()
            enter(request, form.save())
            return redirect("home")
    return form_page(request, form, f"Choose a password for {link.user.username}", "Set password")


@signed_in
def change_password(request: HttpRequest, user: User) -> HttpResponse:
    form = plainly(PasswordChangeForm(user, posted(request)))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        return finished(request, "Your password is changed, and other browsers are signed out.")
    return form_page(request, form, "Change your password", "Change password", intro=f"Signed in as {user.username}.")
