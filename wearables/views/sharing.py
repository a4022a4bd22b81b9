from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from wearables.access import Authorised
from wearables.models import Connection, User
from wearables.providers.oura.oauth import TERMS_NOTICE, TERMS_URL
from wearables.views.forms import form_page, posted, sharing_choice
from wearables.views.guards import about_athlete

LIMITS = {
    "allows_location": "Assistants may be granted location",
    "allows_cycle": "Assistants may be granted menstrual cycle data",
    "allows_stdio": "Assistants that the operator runs on the server itself may read this data",
}


class SharingForm(forms.Form):
    def __init__(self, who: Authorised, data: QueryDict | None) -> None:
        super().__init__(data)
        athlete = who.athlete
        self.ring = athlete.connections.filter(provider=Connection.Provider.OURA).first()
        if self.ring:
            self.fields["shared"] = sharing_choice()
            self.initial["shared"] = "yes" if self.ring.shared else "no"
        for name, label in LIMITS.items():
            self.fields[name] = forms.BooleanField(label=label, required=False, initial=getattr(athlete, name))
        if who.is_self:
            coaches = {coach.pk: coach.username for coach in athlete.coaches.filter(is_superuser=False)}
            if coaches:
                self.fields["coaches"] = forms.TypedMultipleChoiceField(
                    label="Coaches who may see my data",
                    choices=coaches,
                    coerce=int,
                    initial=list(coaches),
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                    help_text="Untick one to withdraw their access, and their assistants', at once.",
                )
            self.fields["new_coach"] = forms.CharField(
                label="Add a coach", required=False, help_text="Their username. The operator can always see your data."
            )

    def clean_new_coach(self) -> User | None:
        name = self.cleaned_data["new_coach"]
        coach = User.objects.filter(username__iexact=name, is_staff=True, is_active=True).first()
        if name and coach is None:
            raise forms.ValidationError("No coach has that username: ask them for it.")
        return coach


@about_athlete(lambda who: who.decides)
def sharing(request: HttpRequest, who: Authorised) -> HttpResponse:
    athlete, form = who.athlete, SharingForm(who, posted(request))
    if not form.is_valid():
        terms = {"terms_notice": TERMS_NOTICE, "terms_url": TERMS_URL} if form.ring else {}
        return form_page(request, form, f"Sharing: {athlete}", "Save", athlete=athlete, **terms)
    choices = form.cleaned_data
    with transaction.atomic():
        for name in LIMITS:
            setattr(athlete, name, choices[name])
        athlete.save(update_fields=list(LIMITS))
        if form.ring:
            athlete.connections.filter(pk=form.ring.pk).update(shared=choices["shared"])
        if "coaches" in choices:
            athlete.coaches.remove(*athlete.coaches.filter(is_superuser=False).exclude(pk__in=choices["coaches"]))
        if choices.get("new_coach"):
            athlete.coaches.add(choices["new_coach"])
    messages.success(request, "Saved. It applies from the next request.")
    return redirect("athlete", athlete.pk)


@about_athlete(lambda who: who.is_self and bool(who.user and who.user.is_staff))
@require_POST
def not_me(request: HttpRequest, who: Authorised) -> HttpResponse:
    """Undoes "This is me", which only a coach or an operator can tick."""
    assert who.user is not None
    with transaction.atomic():
        who.athlete.coaches.add(who.user)
        who.athlete.user = None
        who.athlete.save(update_fields=["user"])
    messages.success(request, f"You now coach {who.athlete}, who can be invited.")
    return redirect("athlete", who.athlete.pk)
