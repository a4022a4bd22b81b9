"""Adding an athlete. It stands in for the admin's own view, which would hold a transaction while the key is tested."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from wearables.athletes import NAME_LIMIT, add_athlete
from wearables.errors import UserError
from wearables.models import Athlete, User
from wearables.views.forms import ZoneField, errors_on, form_page, posted
from wearables.views.guards import role_needed
from wearables.views.intervals import AthleteKeyForm


class NewAthleteForm(AthleteKeyForm):
    name = forms.CharField(max_length=NAME_LIMIT, help_text="What you will call them when you ask an assistant.")
    display_name = forms.CharField(label="Full name", max_length=100, required=False)
    timezone = ZoneField(
        widget=forms.Select({"data-propose-zone": ""}), help_text="Where they live. It decides what “today” is."
    )
    is_me = forms.BooleanField(label="This is me", required=False)

    field_order = ["name", "display_name", "timezone", "is_me"]


@role_needed("operator", "coach")
def new_athlete(request: HttpRequest, user: User) -> HttpResponse:
    form = NewAthleteForm(posted(request))
    form.fields["intervals_key"].required = False
    if Athlete.objects.filter(user=user).exists():
        del form.fields["is_me"]
    if form.is_valid():
        entered = form.cleaned_data.copy()
        details = {name: entered[name] for name in ("name", "display_name", "timezone")}
        has_key = bool(entered["intervals_key"] or entered["intervals_id"])
        if not has_key or form.test_key(Athlete(**details), is_own=bool(entered.get("is_me"))):
            with errors_on(form, "name"):
                with transaction.atomic():
                    athlete = add_athlete(**details)
                    athlete.coaches.add(user)
                    Athlete.objects.filter(pk=athlete.pk).update(user=user if entered.get("is_me") else None)
                with errors_on(form, "intervals_key"):
                    return _connect_or_undo(request, form, athlete) if has_key else _added(request, athlete)
    return form_page(request, form, "Add an athlete", "Add athlete", "athletes/new.html")


def _added(request: HttpRequest, athlete: Athlete) -> HttpResponse:
    messages.success(request, f"{athlete} is added.")
    return redirect("athlete", athlete.pk)


def _connect_or_undo(request: HttpRequest, form: NewAthleteForm, athlete: Athlete) -> HttpResponse:
    try:
        return form.connect(request, athlete)
    except UserError:
        athlete.delete()
        raise
