"""The page of one activity."""

from dataclasses import dataclass, field
from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wearables.access import Authorised
from wearables.analysis.pace import clock
from wearables.basics.errors import NotFetched, UserError
from wearables.basics.figures import Figures
from wearables.charts import route
from wearables.charts.activity import activity_chart
from wearables.models import Activity, Connection, Event
from wearables.providers.activities import Interval, Recording
from wearables.providers.registry import provider_of
from wearables.queries import activities, activity_figures, events, extent, impossible, one_activity, readiness
from wearables.sync import demand
from wearables.views import activity_tables as tables
from wearables.views.card import tiles
from wearables.views.guards import about_athlete, missing
from wearables.views.wording import for_people, sport_name

# The figures are not kept waiting longer for a provider. Trying again waits as long as a tool does.
FIRST_WAIT_S = 2.5


@dataclass
class Recorded:
    recording: Recording | None = None
    laps: list[Interval] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lap_notes: list[str] = field(default_factory=list)
    may_come: bool = False
    """A request failed, and the next may not."""


@about_athlete()
def page(request: HttpRequest, who: Authorised, activity_id: str) -> HttpResponse:
    try:
        if not activity_id.isprintable():
            raise UserError
        activity, connection = one_activity.own(who, activity_id)
    except UserError:
        return missing(request, who, "No such activity", f"{who.athlete} has no such activity: pick one on their page.")
    provenance = one_activity.provenance_of(who, connection, activity)
    provenance.notes += activities.withheld_notes([activity], "so only the start is known")
    provenance.notes += impossible.activity_notes([activity])
    of_the_file = impossible.file_notes([activity])
    body = activity_figures.in_full(who, activity, connection, provenance)
    with demand.within(2 * demand.DETAIL_DEADLINE_S if "wait" in request.GET else FIRST_WAIT_S):
        found = _recorded(who, connection, activity)
    unit, event = one_activity.pace_units(who).of(activity.sport), events.plan_for(who, connection, activity)
    time = [("Time", clock(activity.duration_s), "")] if activity.duration_s else []
    are_detected = bool(provider_of(connection).intervals)
    lap_name = "Interval" if are_detected else "Lap"
    around = activity_figures.NIGHTS_AROUND if extent.has_nights(who) else {}
    context = {
        "athlete": who.athlete,
        "activity": activity,
        "sport": sport_name(activity.sport),
        "source": connection.label,
        "body": body,
        "leading": time + tables.figures(body, tables.LEADING),
        "further": tables.figures(body, tables.FURTHER),
        "zones": tables.zones(body),
        "event": event,
        "against_plan": tables.against_plan(event, activity) if event else [],
        "recorded": found,
        "chart": found.recording and activity_chart(found.recording, activity.sport, unit, found.laps, lap_name),
        "route": found.recording and route.outline(found.recording),
        "laps": tables.laps(found.laps, activity, unit, _steps(who, connection, activity, event, found.laps)),
        "laps_are_detected": are_detected,
        "nights": [_night(who, name, activity.day + later) for name, later in around.items()],
        "notes": for_people(note for note in provenance.notes if note not in of_the_file),
        "file_fault": of_the_file and impossible.FAULTS[activity.measures.fault],
    }
    return render(request, "athletes/activity.html", context)


def _recorded(who: Authorised, connection: Connection, activity: Activity) -> Recorded:
    provider, found = provider_of(connection), Recorded()
    if activity.is_stub:
        return found
    if not provider.streams:
        return Recorded(notes=[f"Only {provider.in_prose} recorded this workout, and it keeps no streams or laps."])
    try:
        found.recording = one_activity.recording(who, connection, activity)
        found.notes += found.recording.notes
        if read := provider.intervals or provider.laps:
            found.laps, notes = read(connection, activity)
            found.lap_notes = for_people(notes)
    except UserError as error:
        found.notes.append(f"Its {'laps' if found.recording else 'streams and laps'} are not shown. {error}")
        found.may_come = isinstance(error, NotFetched) and connection.state == Connection.State.CONNECTED
    found.notes = for_people(found.notes)
    return found


def _steps(
    who: Authorised, connection: Connection, activity: Activity, event: Event | None, laps: list[Interval]
) -> dict[int, Figures]:
    pair = provider_of(connection).planned_steps
    return pair(event, activity, laps, one_activity.pace_units(who).for_any(activity.sport)) if pair and event else {}


def _night(who: Authorised, name: str, day: date) -> Figures:
    is_to_come = day > who.athlete.today()
    signals = (
        [] if is_to_come else readiness.signals_on(day, readiness.as_preferred(who, readiness.history_until(who, day)))
    )
    return {
        "title": f"The {name.replace('_', ' ')}",
        "day": day,
        "is_to_come": is_to_come,
        "readings": tiles(each for each in signals if each.name in ("sleep", "HRV", "pulse")),
    }
