from typing import cast

from django import forms
from django.http import QueryDict

from wearables.access import visible_to
from wearables.models import User

CATEGORY_LABELS = {
    "location": "Location: where workouts took place",
    "cycle": "Menstrual cycle: phases and period tags",
}


class GrantForm(forms.Form):
    """Whose data an assistant may read, and how much of it."""

    athletes = forms.TypedMultipleChoiceField(
        label="Whose data",
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Tick at least one athlete.",
            "invalid_choice": "Tick only athletes from this list.",
        },
    )
    categories = forms.MultipleChoiceField(
        label="Also share, unless the athlete forbids it",
        choices=CATEGORY_LABELS,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, user: User, data: QueryDict | None) -> None:
        self.visible = {athlete.pk: athlete.label for athlete in visible_to(user)}
        super().__init__(data, initial={"athletes": list(self.visible) if len(self.visible) == 1 else []})
        cast(forms.ChoiceField, self.fields["athletes"]).choices = list(self.visible.items())


class KeyForm(GrantForm):
    label = forms.CharField(
        label="Name", max_length=100, required=False, help_text="Where you will use it, such as “Laptop”."
    )
