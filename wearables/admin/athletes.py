from typing import Any, cast

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from wearables.access import visible_to
from wearables.admin.base import RoleAdmin
from wearables.basics.text import clean
from wearables.models import Athlete, Connection, User
from wearables.providers.registry import apis, providers
from wearables.queries import remedies
from wearables.sync.derive import regroup_days
from wearables.views.forms import NameField, ZoneField, form_page, form_with
from wearables.views.guards import athletes_on_pages, user_of
from wearables.views.new_athlete import new_athlete
from wearables.views.syncing import start_sync


def _link(page: str, athlete_id: int, text: str) -> str:
    return format_html('<a href="{}">{}</a>', reverse(page, args=[athlete_id]), text)


class AthleteForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField()
    timezone = ZoneField()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        cast(NameField, self.fields["name"]).athlete_id = self.instance.pk

    def clean_display_name(self) -> str:
        return clean(self.cleaned_data["display_name"], 100)


class AthleteAdmin(RoleAdmin):
    form = AthleteForm
    list_display = ["name", "display_name", "zone", "account", "page"]
    list_select_related = ["user"]
    search_fields = ["name", "name_key", "display_name"]
    actions = ["sync_now"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Athlete]:
        return visible_to(user_of(request))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        shared = ["name", "display_name", "timezone", "preferred_source", "sleep_need_h"]
        return shared + (["coaches"] if user_of(request).is_superuser else [])

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """An athlete with an account chooses their own coaches."""
        return ["coaches"] if obj and obj.user_id else []

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return db_field.formfield(queryset=User.objects.filter(is_staff=True), widget=forms.CheckboxSelectMultiple)

    def save_model(self, request: HttpRequest, obj: Athlete, form: Any, change: bool) -> None:
        # Saving the whole row could undo a sharing choice that was made since it was read.
        obj.zone_is_proposed &= "timezone" not in form.changed_data
        obj.save(update_fields={"name_key", "zone_is_proposed", *form.changed_data} - {"coaches"})
        if "timezone" in form.changed_data:
            regroup_days(obj)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return cast(HttpResponse, new_athlete(request))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if (athlete := self.get_object(request, object_id)) is None:
            raise Http404
        return redirect("erase_athlete", athlete.pk)

    @admin.display(description="Time zone")
    def zone(self, athlete: Athlete) -> str:
        return athlete.zone.key

    @admin.display(description="Own account")
    def account(self, athlete: Athlete) -> str:
        return athlete.user.username if athlete.user else "None"

    @admin.display(description="Data")
    def page(self, athlete: Athlete) -> str:
        return _link("athlete", athlete.pk, "Open")

    @admin.action(description="Sync now")
    def sync_now(self, request: HttpRequest, chosen: QuerySet[Athlete]) -> None:
        start_sync(request, Connection.objects.filter(athlete__in=chosen))


class ConnectionAdmin(RoleAdmin):
    list_display = ["athlete", "provider", "condition", "sharing"]
    fields = ["athlete", "provider", "account_id", "condition", "stored_credentials", "sharing"]
    list_select_related = ["athlete"]
    search_fields = ["athlete__name"]
    ordering = ["athlete__name_key", "-provider"]
    actions = ["sync_now"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Connection]:
        return Connection.objects.filter(athlete__in=visible_to(user_of(request)))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        choices = {who.athlete.pk: who.athlete.label for who in athletes_on_pages(user_of(request), Q()) if who.decides}
        sources = {name: providers()[name].label for name in apis()}
        form = form_with(
            request,
            athlete=forms.ChoiceField(choices=choices, help_text="Athletes with an account connect their own."),
            provider=forms.ChoiceField(label="Source", choices=sources, widget=forms.RadioSelect),
        )
        if form.is_valid():
            return redirect(f"connect_{form.cleaned_data['provider']}", form.cleaned_data["athlete"])
        return form_page(request, form, "Add a connection", "Continue")

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if (connection := self.get_object(request, object_id)) is None:
            raise Http404
        return redirect("erase_connection", connection.athlete.pk, connection.provider)

    @admin.display(description="State", ordering="state")
    def condition(self, connection: Connection) -> str:
        return remedies.NEEDS_KEY.capitalize() if remedies.needs_key(connection) else connection.get_state_display()

    @admin.display(description="Assistants")
    def sharing(self, connection: Connection) -> str:
        return _link("athlete", connection.athlete.pk, "May read it" if connection.shared else "May not read it")

    @admin.display(description="Credentials")
    def stored_credentials(self, connection: Connection) -> str:
        if connection.provider not in apis():
            return "None."
        link = _link(f"connect_{connection.provider}", connection.athlete.pk, "Connect again")
        return format_html("{} {}", "Stored encrypted, and never shown." if connection.credentials else "None.", link)

    @admin.action(description="Sync now")
    def sync_now(self, request: HttpRequest, chosen: QuerySet[Connection]) -> None:
        start_sync(request, chosen)
