"""Disconnecting, which keeps history, and erasing, which does not."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from wearables.access import Authorised
from wearables.basics.text import name_key
from wearables.lifecycle import connections, erasing
from wearables.models import Task
from wearables.tasks import runner
from wearables.transfer import imports
from wearables.views import tasks
from wearables.views.forms import finished, form_page, form_with
from wearables.views.guards import about_athlete, theirs_to_do


def _typed_name(request: HttpRequest, who: Authorised) -> forms.Form:
    def is_the_name(typed: str) -> None:
        if name_key(typed) != who.athlete.name_key:
            raise forms.ValidationError("That is not the name, so nothing was erased.")

    label, widget = f"Type {who.athlete} to confirm", forms.TextInput({"autocomplete": "off"})
    return form_with(request, confirmation=forms.CharField(label=label, validators=[is_the_name], widget=widget))


def _erase(who: Authorised, source: str = "") -> list[str]:
    warnings = erasing.take_away(who.athlete, source)
    erasing.finish_later(who.user)
    runner.wake()
    return warnings


@about_athlete()
def disconnect(request: HttpRequest, who: Authorised, provider: str) -> HttpResponse:
    connection = get_object_or_404(who.athlete.connections, provider=provider)
    if not who.may_disconnect(connection):
        raise theirs_to_do(who)
    form = form_with(request)
    if form.is_valid():
        warning = connections.disconnect(connection)
        return finished(request, f"{connection.label} is disconnected.", who.athlete, [warning])
    intro = "Syncing stops and the credentials are forgotten. What is already stored stays, and can still be read."
    title = f"Disconnect {connection.label} for {who.athlete}?"
    return form_page(request, form, title, "Disconnect", intro=intro, athlete=who.athlete)


@about_athlete(lambda who: who.may_erase)
def erase_connection(request: HttpRequest, who: Authorised, provider: str) -> HttpResponse:
    connection = get_object_or_404(who.athlete.connections, provider=provider)
    form = _typed_name(request, who)
    if form.is_valid():
        warnings = _erase(who, provider)
        return finished(request, f"Everything from {connection.label} is erased.", who.athlete, warnings)
    intro = (
        f"This removes the connection and everything stored from it, for good. Nothing changes at {connection.label}."
    )
    title = f"Erase {who.athlete}'s {connection.label} data?"
    points = erasing.remaining_copies(who.athlete, connection)
    return form_page(
        request, form, title, "Erase", intro=intro, points=points, athlete=who.athlete, is_destructive=True
    )


@about_athlete(lambda who: who.may_erase)
def erase_athlete(request: HttpRequest, who: Authorised) -> HttpResponse:
    form = _typed_name(request, who)
    if form.is_valid():
        warnings = _erase(who)
        return finished(request, "The athlete and all their data are erased.", warnings=warnings)
    intro = "This removes the athlete, their connections, data, journal, access log and athlete's account, for good."
    title, points = f"Erase {who.athlete}?", erasing.remaining_copies(who.athlete)
    return form_page(
        request, form, title, "Erase", intro=intro, points=points, athlete=who.athlete, is_destructive=True
    )


@about_athlete(lambda who: who.may_erase)
def undo_import(request: HttpRequest, who: Authorised, number: int) -> HttpResponse:
    chosen = get_object_or_404(who.athlete.imports, pk=number)
    form = form_with(request)
    if form.is_valid():
        return tasks.follow(who.athlete.tasks.create(kind=Task.Kind.UNDO, user=who.user, arguments={"import": number}))
    intro, *points = imports.consequences(chosen, done=False)
    title = f"Undo the import of {chosen}?"
    return form_page(request, form, title, "Undo", intro=intro, points=points, athlete=who.athlete, is_destructive=True)
