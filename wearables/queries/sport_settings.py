"""Thresholds and gear, as activity files give them."""

from collections import defaultdict

from wearables.access import Authorised, guests
from wearables.analysis.loads import Thresholds
from wearables.analysis.sports import family
from wearables.basics.days import Span
from wearables.models import Activity
from wearables.queries import extent, heart_zones, one_activity, roles, thresholds
from wearables.queries.distinct import distinct_in

SPORTS = ("Ride", "Run", "Swim")


def sources(who: Authorised) -> list[str]:
    return [each.source for each in roles.scored_here(who)]


def in_force(who: Authorised) -> dict[str, Thresholds]:
    """By sport: today's, or for a sport with no recent file, those of its last day."""
    if not (roles.scored_here(who) or who.athlete.thresholds):
        return {}
    today, rows = who.athlete.today(), guests.readable_activities(who, who.connections).exclude(measured="")
    last_days = {family(sport): day for sport, day in rows.order_by("day").values_list("sport", "day")}
    found: dict[str, Thresholds] = {}
    zoned = device.by_family if (device := heart_zones.present(who)) else {}
    for sport in (*SPORTS, "Other"):
        last = last_days.get(family(sport), today if sport != "Other" else max(last_days.values(), default=today))
        then, now = (thresholds.history(who, [day]).all(sport, day) for day in (last, today))
        own = {**then, **now}
        is_wanted = sport == "Other" or family(sport) in last_days or {"ftp", "threshold_speed"} & set(own)
        if (own and is_wanted) or ("" if sport == "Other" else family(sport)) in zoned:
            found[sport] = own
    return found


def by_gear(who: Authorised) -> dict[str, list[Activity]]:
    """Imported activities, each counted once, by the gear that they name."""
    if not roles.scored_here(who):
        return {}
    ever = Span(extent.first_day(who), who.athlete.today())
    done = distinct_in(who, roles.scored_here(who), ever)
    found, particulars = defaultdict(list), one_activity.as_recorded(who, done)
    for activity in done:
        if gear := particulars[activity.pk].gear:
            found[who.screened(gear)].append(activity)
    return found
