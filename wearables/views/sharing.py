from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict

from wearables.access import Authorised
from wearables.access import sharing as choices
from wearables.models import User
from wearables.people import departures
from wearables.providers.intervals import lent_keys
from wearables.providers.registry import providers
from wearables.views.forms import finished, form_page, form_with, posted, sharing_choice, sharing_field
from wearables.views.guards import about_athlete

LIMITS = {
    "location": "Assistants may be granted location",
    "cycle": "Assistants may be granted menstrual cycle data",
    "stdio": "Assistants that the operator runs on the server itself may read this data",
}


class SharingForm(forms.Form):
    was_open = forms.CharField(required=False, widget=forms.HiddenInput)
    """What stood at Yes when the page was drawn. Saving an old page must not undo a later No."""
    were_coaches = forms.CharField(required=False, widget=forms.HiddenInput)
    """Nor withdraw a coach who has been added since."""

    def __init__(self, who: Authorised, data: QueryDict | None) -> None:
        super().__init__(data)
        self.who, athlete = who, who.athlete
        self.sources = choices.with_a_choice(athlete)
        self.field_of = {each.name: sharing_field(each) for each in self.sources} | {
            each: f"allows_{each}" for each in LIMITS
        }
        self.initial["was_open"] = " ".join(each for each in (*providers(), *LIMITS) if each not in athlete.withheld)
        for source in self.sources:
            field = self.fields[sharing_field(source)] = sharing_choice(source)
            field.initial = "yes" if choices.is_open(athlete, source) else "no"
            if relays := choices.relays_named(source.name):
                field.help_text = f"A No also covers what {source.in_prose} has sent to {relays}."
        for limit, label in LIMITS.items():
            self.fields[self.field_of[limit]] = forms.BooleanField(
                label=label, required=False, initial=limit not in athlete.withheld
            )
        for subject, name in self.field_of.items():
            if not choices.may_open(athlete, subject, who.user):
                self.fields[name].help_text = choices.who_may_open(athlete)
        if who.is_self:
            coaches = {coach.pk: coach.username for coach in athlete.coaches.filter(is_superuser=False)}
            self.initial["were_coaches"] = " ".join(map(str, coaches))
            if coaches:
                self.fields["coaches"] = forms.TypedMultipleChoiceField(
                    label="Coaches who may see my data",
                    choices=coaches,
                    coerce=int,
                    initial=list(coaches),
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                    help_text="Untick one to withdraw their access, and their assistants', at once. "
                    "If Intervals.icu is connected with their key, it stops syncing until you give your own.",
                )
            self.fields["new_coach"] = forms.CharField(
                label="Add a coach", required=False, help_text="Their username. The operator can always see your data."
            )

    def unticked_coaches(self) -> list[User]:
        if "coaches" not in self.cleaned_data:
            return []
        shown = self.data.get("were_coaches", self.initial["were_coaches"]).split()
        others = self.who.athlete.coaches.exclude(pk__in=self.cleaned_data["coaches"])
        return [coach for coach in others.filter(is_superuser=False) if str(coach.pk) in shown]

    def clean_new_coach(self) -> User | None:
        name = self.cleaned_data["new_coach"]
        coach = User.objects.filter(username__iexact=name, is_staff=True, is_active=True).first()
        if name and coach is None:
            raise forms.ValidationError("No coach has that username: ask them for it.")
        if coach and coach.is_superuser:
            raise forms.ValidationError(f"{coach} is an operator, who can always see your data: leave this empty.")
        return coach

    def clean(self) -> None:
        athlete = self.who.athlete
        for subject, name in self.field_of.items():
            if not (self.cleaned_data.get(name) and subject in athlete.withheld):
                continue
            if not choices.may_open(athlete, subject, self.who.user):
                self.add_error(name, choices.who_may_open(athlete))
            elif subject in self.cleaned_data.get("was_open", "").split():
                self.add_error(name, "This was set to No after you opened this page: open Sharing again.")


@contextmanager
def coaches_may_leave(request: HttpRequest) -> Iterator[None]:
    with lent_keys.taken_back() as disconnected:
        yield
    for connection in disconnected:
        messages.warning(
            request,
            f"Intervals.icu is disconnected for {connection.athlete}, as its key was not known to be their own, and "
            "a coach has lost access. The history stays: connect it again with their own key.",
        )


@about_athlete(lambda who: who.decides)
def sharing(request: HttpRequest, who: Authorised) -> HttpResponse:
    athlete, form = who.athlete, SharingForm(who, posted(request))
    if not form.is_valid():
        with_terms = [each for each in form.sources if each.terms]
        return form_page(request, form, f"Sharing: {athlete}", "Save", athlete=athlete, with_terms=with_terms)
    entered = form.cleaned_data
    with coaches_may_leave(request), transaction.atomic():
        choices.choose(athlete, {each: entered[name] for each, name in form.field_of.items()}, who.user)
        departures.leave(athlete, form.unticked_coaches())
        if entered.get("new_coach"):
            athlete.coaches.add(entered["new_coach"])
    return finished(request, "Saved. It applies from the next request.", athlete)


@about_athlete(lambda who: who.is_self and bool(who.user and who.user.is_staff))
def not_me(request: HttpRequest, who: Authorised) -> HttpResponse:
    """Undoes "This is me", which only a coach or an operator can tick."""
    assert who.user is not None
    athlete = who.athlete
    form = form_with(request, understood=forms.BooleanField(label=f"Make me {athlete}'s coach instead"))
    if not form.is_valid():
        intro = f"{athlete} will have no account until they are invited. {choices.without_account(athlete)}"
        return form_page(request, form, f"You are not {athlete}?", "This is not me", intro=intro, athlete=athlete)
    with transaction.atomic():
        athlete.coaches.add(who.user)
        choices.detach_account(athlete)
    return finished(request, f"You now coach {athlete}, who can be invited.", athlete)
