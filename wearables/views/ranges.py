"""The days that a page shows."""

from django.http import HttpRequest

from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.queries import extent

ALL, USUAL_RANGE, SHORTEST_DAYS = "all", "90", 30
RANGES = {"30": "30 days", USUAL_RANGE: "90 days", "365": "1 year", "1825": "5 years", ALL: "All"}


def chosen_range(request: HttpRequest, who: Authorised) -> tuple[str, Span]:
    """Unless one is asked for, the usual range, or all if that would be empty."""
    today, chosen = who.athlete.today(), request.GET.get("days", "")
    if chosen not in RANGES:
        chosen = USUAL_RANGE if extent.last_day(who) in Span.ending(today, int(USUAL_RANGE)) else ALL
    if chosen != ALL:
        return chosen, Span.ending(today, int(chosen))
    shortest = Span.ending(extent.last_day(who), SHORTEST_DAYS)
    return chosen, Span(min(extent.first_day(who), shortest.start), shortest.end)
