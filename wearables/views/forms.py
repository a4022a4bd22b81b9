"""Fields and helpers that several pages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django import forms
from django.contrib import messages
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.choices import BaseChoiceIterator
from django.utils.html import format_html
from django.utils.safestring import SafeString

from wearables.access.sharing import first_with_terms
from wearables.basics.errors import UserError
from wearables.basics.zones import canonical_zone, zone_names
from wearables.models import Athlete
from wearables.people.athletes import NAME_LIMIT, free_name
from wearables.providers.base import Provider
from wearables.views.once import outcome


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def form_with(request: HttpRequest, **fields: forms.Field) -> forms.Form:
    form = forms.Form(posted(request), request.FILES or None)
    form.fields |= fields
    return form


def finished(
    request: HttpRequest, done: str, athlete: Athlete | None = None, warnings: Iterable[str | None] = ()
) -> HttpResponse:
    """On to the athlete's page, or else home, which says what was done."""
    messages.success(request, done)
    for warning in filter(None, warnings):
        messages.error(request, warning)
    return redirect("athlete", athlete.pk) if athlete else redirect("home")


def form_page(
    request: HttpRequest, form: forms.BaseForm, title: str, button: str, template: str = "form.html", **context: Any
) -> HttpResponse:
    return render(request, template, {"form": form, "title": title, "button": button, **context})


def message_page(request: HttpRequest, title: str, *paragraphs: str, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, "message.html", {"title": title, "paragraphs": paragraphs, **context}, status=status)


def link_page(request: HttpRequest, title: str, *paragraphs: str, link: str, **context: Any) -> HttpResponse:
    return outcome(message_page(request, title, *paragraphs, link=link, **context))


@contextmanager
def errors_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Shows a caller's mistake beside the field that it is about."""
    try:
        yield
    except UserError as error:
        form.add_error(field, str(error))


class SecretField(forms.CharField):
    """Never sent back to the browser, and not offered to its password manager."""

    widget = forms.PasswordInput(attrs={"autocomplete": "off", "spellcheck": "false"})


class NameField(forms.CharField):
    athlete_id: int | None = None
    """Whose name it is so far."""

    def __init__(self, **options: Any) -> None:
        help_text = "What you call them when you ask an assistant."
        super().__init__(max_length=NAME_LIMIT, help_text=help_text, **options)

    def clean(self, value: Any) -> str:
        name = super().clean(value)
        try:
            return free_name(name, self.athlete_id)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None


class LongSelect(forms.Select):
    """Django renders a template for each option, which for 600 zones costs as much as a year of charts."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        options = "".join(_option(str(key), str(label), key == (value or "")) for key, label in self.choices)
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, SafeString(options))


@cache
def _option(value: str, label: str, is_selected: bool) -> str:
    """An option without a value has its label for one, which halves the list."""
    return format_html(
        "<option{}>{}</option>", flatatt({"value": value != label and value, "selected": is_selected}), label
    )


class _Zones(BaseChoiceIterator):
    """Django would copy and check a list for every form."""

    def __iter__(self) -> Iterator[tuple[str, str]]:
        yield "", "Learn it from Intervals.icu or Garmin"
        yield from ((zone, zone.replace("_", " ")) for zone in zone_names())


class ZoneField(forms.ChoiceField):
    widget = LongSelect

    def __init__(self, **options: Any) -> None:
        super().__init__(label="Time zone", required=False, choices=_Zones(), **options)

    def to_python(self, value: Any) -> str:
        try:
            return canonical_zone(value) if value else ""
        except UserError as error:
            raise forms.ValidationError(str(error)) from None


def sharing_choice(source: Provider, *, required: bool = True) -> forms.TypedChoiceField:
    """It has no default."""
    return forms.TypedChoiceField(
        label=f"May assistants read {source.in_prose}'s data?",
        choices=[("yes", "Yes, share it with assistants"), ("no", "No, show it only on these pages")],
        coerce=lambda answer: answer == "yes",
        required=required,
        widget=forms.RadioSelect,
        error_messages={"required": f"Choose whether assistants may read {source.in_prose}'s data."},
    )


def sharing_field(source: Provider) -> str:
    return "shared" if source.name == first_with_terms() else f"shared_{source.name}"
