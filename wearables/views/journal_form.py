"""The form of one journal entry."""

from typing import Any

from django import forms
from django.http import QueryDict

from wearables.basics.days import DAY, Span
from wearables.models import Athlete, JournalEntry
from wearables.people import journal
from wearables.views.forms import errors_on

# A page can stay open overnight, so these are worked out when they are sent.
DAYS_AGO = {"today": 0, "yesterday": 1}


def _day_field(label: str, *, required: bool, help_text: str = "") -> forms.DateField:
    advice = "Give a date, as year-month-day."
    return forms.DateField(
        label=label,
        required=required,
        help_text=help_text,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"required": advice, "invalid": advice},
    )


class EntryForm(forms.Form):
    # Neither has a maxlength, at which a browser would silently cut what is pasted.
    tag = forms.CharField(
        widget=forms.TextInput(
            {"list": "journal-tags", "autocapitalize": "none", "autocomplete": "off", "dir": "auto"}
        ),
        error_messages={"required": "Give a tag, such as alcohol or late meal."},
    )
    comment = forms.CharField(required=False, widget=forms.TextInput({"autocomplete": "off", "dir": "auto"}))
    day = _day_field("Day", required=True)
    last_day = _day_field("Last day", required=False, help_text="For something that lasts, such as a trip or a cold.")

    def __init__(self, athlete: Athlete, data: QueryDict | None = None, **initial: Any) -> None:
        self._today = athlete.today()
        if data is not None and (ago := DAYS_AGO.get(data.get("day", ""))) is not None:
            data = data.copy()
            data["day"] = str(self._today - ago * DAY)
        super().__init__(data, auto_id="journal-%s", initial={"day": self._today, **initial})

    def clean(self) -> None:
        entered = self.cleaned_data
        for field, read in (("tag", journal.read_tag), ("comment", journal.read_comment)):
            if field in entered:
                with errors_on(self, field):
                    entered[field] = read(entered[field])
        if "day" in entered:
            with errors_on(self, "day"):
                journal.check_first_day(entered["day"], self._today)
        if "day" in entered and "last_day" in entered:
            with errors_on(self, "last_day"):
                journal.check_length(self._days)

    @property
    def _days(self) -> Span:
        return Span(self.cleaned_data["day"], self.cleaned_data["last_day"] or self.cleaned_data["day"])

    @property
    def entered(self) -> tuple[str, Span, str]:
        return self.cleaned_data["tag"], self._days, self.cleaned_data["comment"]


def as_entered(entry: JournalEntry) -> dict[str, Any]:
    last_day = None if entry.end_day == entry.start_day else entry.end_day
    return {"tag": entry.name, "comment": entry.comment, "day": entry.start_day, "last_day": last_day}
