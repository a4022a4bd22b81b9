"""Thresholds on the athlete's page."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict

from wearables.access import Authorised
from wearables.analysis.loads import Setting
from wearables.basics.errors import UserError
from wearables.people import thresholds
from wearables.queries import scoring
from wearables.queries.sport_settings import in_force
from wearables.views.forms import errors_on, finished, form_page, posted
from wearables.views.guards import about_athlete

HINTS = {"ftp": "In watts, for cycling.", "threshold_speed": "For running, as 4:30 a kilometre or 7:15/mi."}
DONE = "Loads, zones and fitness that are worked out here follow at once."


class ThresholdsForm(forms.Form):
    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data)
        for setting, label in thresholds.LABELS.items():
            self.fields[setting] = forms.CharField(label=label, required=False, help_text=HINTS.get(setting, ""))
            setattr(self, f"clean_{setting}", partial(self._read, setting))
        self.fields["since"] = forms.DateField(
            required=False,
            input_formats=["%Y-%m-%d"],
            widget=forms.DateInput({"type": "date"}),
            help_text="Without a day, a value holds for all history, in place of its earlier entries.",
        )
        self.values: dict[Setting, float | None] = {}

    def _read(self, setting: Setting) -> None:
        try:
            if text := self.cleaned_data[setting]:
                self.values[setting] = thresholds.read(setting, text)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None


def context_for(who: Authorised) -> dict[str, Any]:
    by_sport = in_force(who)
    given = {
        f"{scoring.NAMES[name]} {scoring.written(name, each.value, sport)}": None
        for sport, known in by_sport.items()
        for name, each in known.items()
        if each.origin in ("source", "file", "measured")
    }
    return {
        "given_thresholds": ", ".join(given),
        "thresholds_form": ThresholdsForm(),
        "entered_thresholds": thresholds.listed(who.athlete),
        "estimated_thresholds": scoring.estimates(by_sport.items()),
    }


@about_athlete()
def page(request: HttpRequest, who: Authorised) -> HttpResponse:
    if "remove" in request.POST:
        setting, _, since = request.POST["remove"].partition(" ")
        thresholds.remove(who.athlete, setting, since)
        return finished(request, f"Removed. {DONE}", who.athlete)
    form = ThresholdsForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            if not form.values:
                raise UserError("Nothing was entered: fill in at least one threshold.")
            thresholds.enter(who.athlete, form.values, form.cleaned_data["since"])
            return finished(request, f"Saved. {DONE}", who.athlete)
    return form_page(request, form, f"{who.athlete}'s thresholds", "Set thresholds", athlete=who.athlete)
