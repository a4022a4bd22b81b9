"""The page of one night, dated by waking."""

from contextlib import suppress
from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wearables.access import Authorised
from wearables.basics.days import DAY, Span
from wearables.basics.text import quoted
from wearables.charts.night import night_chart
from wearables.queries import activities, charts, one_day, roles, tags
from wearables.views import activity_list, journal
from wearables.views.card import RECOVERY, tiles
from wearables.views.guards import about_athlete, missing
from wearables.views.night_figures import NightFigures
from wearables.views.wording import for_people, hours, under_headline

EARLIEST = date(1970, 1, 1)


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return day if str(day := date.fromisoformat(text)) == text and day >= EARLIEST else None
    return None


@about_athlete()
def page(request: HttpRequest, who: Authorised, day: str) -> HttpResponse:
    today, woke = who.athlete.today(), _day(day)
    if woke is None:
        problem = f"{quoted(day)} is not a day from {EARLIEST.year} on: write it like {today}."
    elif woke > today:
        problem = f"The night that ends on {woke} is still to come. For {who.athlete}, today is {today}."
    elif not who.connections:
        problem = f"{who.athlete} has no source of nights yet: connect or import one on their page."
    else:
        noted = {"journal": journal.card(request, who, evening=woke - DAY)}
        return render(request, "athletes/night.html", _context(who, woke) | noted)
    return missing(request, who, "No such night", problem)


def _context(who: Authorised, day: date) -> dict[str, object]:
    verdict, provenance = one_day.judged(who, day)
    figures = NightFigures.of(who, day)
    record, before = one_day.night_record(who, day, figures.loaded), one_day.lead_up(who, day, provenance)
    # A tap on a day's load leads here too.
    later = activities.in_span(who, Span(day, day)).newest_first if roles.playing(who, "activities") else []
    chart = None
    if record:
        device = charts.devices_of(who, figures.loaded.series["bedtime"].as_of(day))
        chart = night_chart(record, who.athlete.zone, device)
    return {
        "who": who,
        "athlete": who.athlete,
        "day": day,
        "previous": day - DAY if day > EARLIEST else None,
        "next": day + DAY if day < who.athlete.today() else None,
        "verdict": verdict,
        "headline": RECOVERY[verdict.recovery].removesuffix(" today"),
        "grounds": under_headline(verdict.recovery, verdict.summary),
        "readings": tiles(verdict.night.signals),
        "figures": figures,
        "chart": chart,
        "parts": record.parts if record and len(record.parts) > 1 else [],
        "naps": [
            (f"{nap.start:%Y-%m-%d %H:%M} to {nap.end:%H:%M}", hours(nap.asleep_s / 3600) if nap.asleep_s else "")
            for nap in (record.naps if record else [])
        ],
        "before": before,
        "days_before": one_day.DAYS_BEFORE,
        "training": activity_list.entries(who, before.training or []),
        "later": activity_list.entries(who, later),
        "tags": [(tag.name, tags.comment_of(who, tag), evening) for tag, evening in reversed(before.tags or [])],
        "notes": for_people([*(record.notes if record else ()), *figures.loaded.provenance.notes, *provenance.notes]),
    }
