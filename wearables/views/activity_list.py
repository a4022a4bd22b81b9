"""An athlete's activities on their page, under the filter that `list_activities` takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import QueryDict

from wearables.access import Authorised
from wearables.analysis.filtering import Order, Term
from wearables.analysis.pace import clock
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.figures import Figures
from wearables.models import Activity
from wearables.queries import activity_figures, activity_rows, activity_search, one_activity, roles
from wearables.views.forms import errors_on
from wearables.views.wording import for_people, sport_name

PER_PAGE = 10
IN_EVERY_ROW = ("name", "type", "start", "day", "moving_min", "distance_km", "pace", "avg_watts", "load", "device")


class FilterForm(forms.Form):
    type = forms.CharField(required=False, max_length=60)
    where = forms.CharField(required=False, max_length=500)
    sort = forms.CharField(required=False, max_length=100)

    def read(self) -> tuple[list[Term], Order | None]:
        """What cannot be read becomes an error of its field."""
        terms: list[Term] = []
        order = None
        self.is_valid()
        with errors_on(self, "where"):
            terms, _, _ = activity_rows.read(self.cleaned_data.get("where"), None, [])
        with errors_on(self, "sort"):
            _, order, _ = activity_rows.read(None, self.cleaned_data.get("sort"), [])
        return terms, order


@dataclass
class Listing:
    form: FilterForm
    types: dict[str, str] = field(default_factory=dict)
    page: "Page[Any] | None" = None
    entries: list[Figures] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_filtered(self) -> bool:
        return any(self.form.data.get(name) for name in self.form.fields)


def of(who: Authorised, span: Span, query: QueryDict) -> Listing | None:
    """None without a source of activities."""
    if not roles.playing(who, "activities"):
        return None
    listing = Listing(form := FilterForm(query))
    terms, order = form.read()
    if wanted := form.cleaned_data.get("type"):
        listing.types[wanted] = sport_name(wanted)
    if form.errors:
        return listing
    try:
        found = activity_search.matching(who, span, wanted, terms, order)
    except UserError as error:
        form.add_error("where" if terms else "sort", str(error))
        return listing
    sports = {each.sport for each in found.among.recorded + found.among.detected if each.sport}
    listing.types = {sport: sport_name(sport) for sport in sorted({*sports, *listing.types})}
    listing.page = Paginator(range(len(found.activities)), PER_PAGE).get_page(query.get("page"))
    listing.entries = entries(who, [found.activities[place] for place in listing.page])
    asked = [key for key in found.named if key not in IN_EVERY_ROW]
    for place, entry in zip(listing.page, listing.entries, strict=True):
        entry["is_apart"] = entry["activity"] in found.apart
        entry["asked"] = [(key, str(cell)[:80]) for key in asked if (cell := found.rows[place].get(key)) is not None]
    listing.notes = for_people(found.provenance.notes, keeps_keys=True)
    return listing


def entries(who: Authorised, activities: Sequence[Activity]) -> list[Figures]:
    paces = one_activity.pace_units(who)
    return [_entry(each, activity_figures.summary(each, paces)) for each in activities]


def _entry(activity: Activity, row: Figures) -> Figures:
    return {
        "activity": activity,
        "row": row,
        "sport": sport_name(activity.sport),
        "time": clock(activity.duration_s) if activity.duration_s else "",
    }
