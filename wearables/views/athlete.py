"""The athlete's page."""

from typing import Any, cast

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from wearables.access import Authorised, sharing
from wearables.basics.days import Span, describe, runs, subtract
from wearables.metrics import metric_key
from wearables.models import Athlete, Connection
from wearables.people import links
from wearables.people.athletes import edit_athlete
from wearables.providers.registry import providers
from wearables.queries import daily, roles, roster, stored
from wearables.queries.status import ConnectionStatus
from wearables.sync import demand, worker
from wearables.transfer import imports
from wearables.views import activity_list, journal, tasks, thresholds, trends
from wearables.views.card import Card
from wearables.views.forms import NameField, ZoneField, errors_on, finished, posted
from wearables.views.guards import about_athlete
from wearables.views.night_figures import NightFigures
from wearables.views.progress import progress_of
from wearables.views.ranges import RANGES, chosen_range
from wearables.views.syncing import start_sync
from wearables.views.transfer import FilesField


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField()
    timezone = ZoneField()

    class Meta:
        model = Athlete
        fields = ["name", "display_name", "timezone", "preferred_source", "sleep_need_h"]
        labels = {"display_name": "Full name"}
        help_texts = {"preferred_source": "For what several measure, such as HRV. Others fill in before and after it."}

    def __init__(self, athlete: Athlete, data: QueryDict | None) -> None:
        # A copy, since validating writes to it and the page still shows what is stored.
        super().__init__(data, instance=Athlete.objects.get(pk=athlete.pk))
        self._athlete = athlete
        cast(NameField, self.fields["name"]).athlete_id = athlete.pk
        for name, field in self.fields.items():
            field.show_hidden_initial = True
            field.disabled = data is not None and name not in data

    def store(self) -> bool:
        """Only what was changed on the page, so that an old page does not undo a later change."""
        changed = {
            name: value
            for name, value in self.cleaned_data.items()
            if self.data.get(name) != self.data.get(self.add_initial_prefix(name))
        }
        with errors_on(self, "name"):
            self._athlete.sleep_need_h = changed.pop("sleep_need_h", self._athlete.sleep_need_h)
            edit_athlete(self._athlete, prefer=changed.pop("preferred_source", None), **changed)
        return not self.errors


@about_athlete()
def page(request: HttpRequest, who: Authorised) -> HttpResponse:
    athlete = who.athlete
    form = PreferencesForm(athlete, posted(request))
    if form.is_valid() and form.store():
        return finished(request, "Saved.", athlete)
    chosen, span = chosen_range(request, who)
    (standing,) = roster.standings([who], shown=span)
    card = Card(standing)
    # One request for a sync of what is old, where each query would make its own.
    demand.wait_for_recent([(who, daily.needs_of(who.connections, roster.KEYS))])
    with demand.without_waiting():
        charted, listing = (
            trends.of(card, span, request.GET.get("metric", "")),
            activity_list.of(who, span, request.GET),
        )
    sources = _sources(who, standing.connections, span)
    context = {
        "who": who,
        "athlete": athlete,
        "tasks": tasks.to_show(who.user, athlete) if who.user else [],
        "form": form,
        "card": card,
        "standing": standing,
        "figures": standing.latest_night and NightFigures.of(who, standing.latest_night),
        "choices": [
            (each, sharing.relays_named(each.name), sharing.is_open(athlete, each))
            for each in sharing.with_a_choice(athlete)
        ],
        "calendar": next(
            (each for each in standing.connections if each.connection == roles.best(who, "calendar")), None
        ),
        "can_sync": any(each.state == Connection.State.CONNECTED for each in who.connections),
        "has_worker": worker.is_alive(),
        "invitation": links.invitations([athlete]).get(athlete.pk),
        "imports": imports.listed(athlete) if who.may_erase else [],
        "ranges": RANGES,
        "range": chosen,
        "span": span,
        "trends": charted,
        "urgent_sources": [source for source in sources if source["is_urgent"]],
        "other_sources": [source for source in sources if not source["is_urgent"]],
        "listing": listing,
        "files": FilesField().widget.render("file", None, {"id": "dropped", "required": True}),
        "journal": journal.card(request, who),
        **thresholds.context_for(who),
    }
    return render(request, "athletes/page.html", context)


@about_athlete()
@require_POST
def sync_now(request: HttpRequest, who: Authorised) -> HttpResponse:
    start_sync(request, who.connections)
    return redirect("athlete", who.athlete.pk)


def _sources(who: Authorised, statuses: list[ConnectionStatus], span: Span) -> list[dict[str, Any]]:
    found = {status.connection.provider: status for status in statuses}
    sources = []
    for name, provider in providers().items():
        if not (provider.api or name in found):
            continue
        source: dict[str, Any] = {
            "provider": name,
            "label": provider.label,
            "connect": provider.api and f"connect_{name}",
            "personal_key": provider.api and provider.api.personal_key,
        }
        source["is_urgent"] = not found
        if status := found.get(name):
            days = stored.days(who, status.connection, span)
            of_nights = any(each.has_bedtimes for each in provider.in_role("nights"))
            recorded = [day for day, values in days.items() if not of_nights or "total_h" in map(metric_key, values)]
            since = Span(max(span.start, status.extent.first_day or span.end), span.end)
            gaps = subtract([since], runs(recorded)) if status.extent.days and provider.in_role("nights") else []
            source |= {
                "status": status,
                "of_nights": of_nights,
                "gaps": describe(gaps),
                "progress": progress_of(status),
            }
            source["may_disconnect"] = who.may_disconnect(status.connection) and not status.connection.is_only_history
            source["is_urgent"] = status.state == "syncing" or bool(roster.sync_fault(status))
        sources.append(source)
    return sources
