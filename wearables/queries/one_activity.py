"""Finding one activity by its id or day, and what its source knows beyond its row."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

from django.db.models import Q

from wearables.access import Authorised, guests
from wearables.analysis import loads, zones
from wearables.analysis.kinds import WEEKDAYS
from wearables.analysis.sports import PaceUnits
from wearables.analysis.streams import is_coordinate
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.basics.text import quoted
from wearables.models import Activity, Connection, Document
from wearables.providers.activities import Particulars, Recording
from wearables.providers.registry import provider_of
from wearables.queries import gaps, heart_zones, impossible, roles, scoring, thresholds
from wearables.queries.activities import STUB_REMEDY, counted_once, in_span, none_in, recorded_rows, recorders
from wearables.sync import demand

MOST_COPIES = 20
WORDS = ("gear", "description")


def _day_named(text: str, today: date) -> date | None:
    """A weekday is the latest such day, and with "last" the latest before today."""
    word = text.lower().removesuffix("'s")
    if word in ("today", "yesterday"):
        return today - DAY * (word == "yesterday")
    if match := re.fullmatch(r"-([0-9]{1,4})d|([0-9]{1,4}) days? ago", word):
        return today - DAY * int(match[1] or match[2])
    name = word.removeprefix("last ")
    if len(name) > 2 and (places := [place for place, each in enumerate(WEEKDAYS) if each.startswith(name)]):
        return today - DAY * ((today.weekday() - places[0]) % 7 or 7 * (name != word))
    with suppress(ValueError):
        return date.fromisoformat(word) if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", word) else None
    return None


def own(who: Authorised, activity_id: str) -> tuple[Activity, Connection]:
    """Only what was synced from this athlete's own list. A coach's key would open other people's too."""
    activity_id = activity_id.rstrip("/").rpartition("/activities/")[2]
    for training in dict(recorders(who)):
        demand.refresh(who, training, *roles.collections(training, "activities", "calendar"))
    which, day = (
        Q(remote_id=activity_id) | (Q(known_as=activity_id) & ~Q(known_as="")),
        _day_named(activity_id, who.athlete.today()),
    )
    if is_by_date := bool(day or activity_id.lower() in ("latest", "last")):
        which = Q(start_local__startswith=str(day)) if day else Q()
    everything = roles.playing(who, "activities")
    for sources, readable in (
        (recorders(who), recorded_rows(who)),
        (everything, guests.readable_activities(who, dict(everything))),
    ):
        connections = {connection.pk: connection for connection, _ in sources}
        rows = readable.filter(which).select_related("document")
        # The latest may be a lesser source's copy of one that began a moment earlier.
        for activity in rows.order_by("-start_local")[:MOST_COPIES] if is_by_date else rows.order_by("is_stub", "pk"):
            that_day = counted_once(who, list(connections.values()), Span(activity.day, activity.day))
            filling = [each for each in that_day if each.fills_stub and activity.is_stub and activity not in that_day]
            if not is_by_date or activity in that_day:
                start = datetime.fromisoformat(activity.start_local)
                same = [each for each in that_day if each == activity] or filling or [activity]
                found = min(same, key=lambda each: abs(datetime.fromisoformat(each.start_local) - start))
                scoring.score(who, [found])
                found.name = who.screened(found.name)
                return found, connections[found.connection_id]
    nearest = f" {none_in(who, Span(day, day))}" if day else ""
    raise UserError(
        f"{who.athlete} has no synced activity {quoted(activity_id)}: take an id from list_activities.{nearest}"
    )


def choice_notes(who: Authorised, activity_id: str, chosen: Activity) -> list[str]:
    """Names the others, where `own` was given a day with several activities."""
    if not (day := _day_named(activity_id, who.athlete.today())):
        return []
    others = [each for each in in_span(who, Span(day, day)).newest_first if each.pk != chosen.pk]
    listed = ", ".join(
        f"{each.remote_id} ({each.sport or 'withheld'} at {each.start_local[11:16]})" for each in others[:8]
    )
    note = f"This is one of {len(others) + 1} activities on {day}. For another, pass its id: {listed}."
    return [note] if others else []


def own_with_detail(who: Authorised, activity_id: str) -> tuple[Activity, Connection]:
    activity, connection = own(who, activity_id)
    if activity.is_stub:
        raise UserError(f"That activity is withheld, so nothing is known of it. {STUB_REMEDY}")
    if not (provider := provider_of(connection)).streams:
        raise UserError(f"Only {provider.in_prose} recorded that workout, and it keeps no detail: use get_activity.")
    return activity, connection


def recording(who: Authorised, connection: Connection, activity: Activity) -> Recording:
    """Of one that `own_with_detail` gave."""
    read = provider_of(connection).streams
    assert read is not None
    found = read(connection, activity)
    streams = {
        name: each for name, each in found.streams.items() if "location" in who.categories or not is_coordinate(name)
    }
    return replace(found, streams=streams)


def provenance_of(who: Authorised, connection: Connection, activity: Activity) -> gaps.Provenance:
    provenance = gaps.explain(who, connection, Span(activity.day, activity.day), {activity.document.collection: None})
    provenance.notes += impossible.activity_notes([activity]) if activity.measured else []
    return provenance


def pace_units(who: Authorised) -> PaceUnits:
    known: PaceUnits | None = who.snapshot.worked_out.get("pace units")
    if known is None:
        found = (units(each) for each in who.connections if (units := provider_of(each).pace_units))
        known = who.snapshot.worked_out["pace units"] = next(found, PaceUnits())
    return known


def particulars(who: Authorised, wanted: Sequence[Activity]) -> dict[int, Particulars]:
    """By activity, for those whose source gives any."""
    return _with_zones(who, wanted, heart_zones.present(who))


def _with_zones(who: Authorised, wanted: Sequence[Activity], now: heart_zones.Present | None) -> dict[int, Particulars]:
    found, own = as_recorded(who, wanted), [each for each in wanted if each.measured]
    history = thresholds.history(who, (each.day for each in own)) if own else None
    return found | {each.pk: _zoned(history, each, found[each.pk], now) for each in own if history and each.pk in found}


def _zoned(
    history: thresholds.History, activity: Activity, more: Particulars, now: heart_zones.Present | None
) -> Particulars:
    known = history.all(activity.sport, activity.day, activity.measures)
    used = {name: known[name] for kind, name in loads.ZONED_BY.items() if name in known and more.histograms.get(kind)}
    ranges = loads.zones_of(used)
    ours = replace(
        more,
        ftp_w=known["ftp"].value if "ftp" in known else None,
        zones=ranges,
        zone_times_s={kind: loads.zone_times(kind, more.histograms[kind], each) for kind, each in ranges.items()},
        thresholds={name: each.value for name, each in known.items() if each.origin != "estimate"},
        hr_zones_from=heart_zones.OURS if now and "hr" in ranges else "",
    )
    theirs = heart_zones.in_place(now, activity, ours, known) if now else None
    activity.zoned_by = {name: each for name, each in used.items() if not (theirs and name == "threshold_hr")}
    return theirs or ours


def add_intensity_mixes(who: Authorised, activities: Sequence[Activity]) -> None:
    """To those whose zones are worked out here: by power, else heart rate, else pace.

    Never by a device's zones: its zone 3 is easy by one of its methods, and moderate by another.
    """
    found = _with_zones(who, own := [each for each in activities if each.measured], None)
    for activity in (each for each in own if each.pk in found):
        for kind, seconds in list(found[activity.pk].zone_times_s.items())[:1]:
            activity.intensity_basis, activity.intensity_mix_s = kind, zones.mix(seconds)
        activity.zoned_by = dict(list(activity.zoned_by.items())[:1])


def as_recorded(who: Authorised, wanted: Sequence[Activity]) -> dict[int, Particulars]:
    found: dict[int, Particulars] = {}
    with_copies = [each for activity in wanted for each in (activity, *activity.copies)]
    for connection in who.connections:
        ids = [each.pk for each in with_copies if each.connection_id == connection.pk and not each.is_stub]
        if ids and (read := provider_of(connection).particulars):
            documents = Document.objects.in_bulk(ids)
            found |= zip(documents, read(connection, [each.payload for each in documents.values()]), strict=True)
    for activity in (each for each in wanted if each.copies and each.pk in found):
        versions = [found[each.pk] for each in (activity, *activity.copies) if each.pk in found]
        gear, description = (next(filter(None, (getattr(each, key) for each in versions)), "") for key in WORDS)
        found[activity.pk] = replace(found[activity.pk], gear=gear or None, description=description)
    return found
