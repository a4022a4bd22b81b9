"""Training as daily metrics. A rest day is zero, and a day of which nothing is known is missing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date

from django.db.models import Min

from wearables.access import Authorised, guests
from wearables.analysis.sports import is_kind_of
from wearables.basics.days import Span, describe, intersect, merge, runs, subtract
from wearables.basics.text import counted, quoted
from wearables.metrics import CATALOGUE, Value
from wearables.models import Activity
from wearables.queries import activities, gaps, impossible, scoring
from wearables.queries.series import Daily, Series
from wearables.sync.demand import Needs
from wearables.sync.unreadable import days_by_caveat

SO_FAR = "counts what is done so far."
OVER_GROUND = ("run", "ride", "walk", "hike")


def _scaled(value: float | None, divisor: float, activity: Activity, expected_of: Sequence[str]) -> float | None:
    """A lifting session covers no distance, but a run without one covered some."""
    if value is not None:
        return value / divisor
    return None if any(is_kind_of(activity.sport, kind) for kind in expected_of) else 0.0


FIGURES: dict[str, Callable[[Activity], float | None]] = {
    "distance_km": lambda each: _scaled(each.distance_m, 1000, each, (*OVER_GROUND, "swim")),
    "moving_h": lambda each: each.duration_s / 3600 if each.duration_s else None,
    "climb_m": lambda each: _scaled(each.climb_m, 1, each, OVER_GROUND),
    "sessions": lambda each: 1.0,
    "load": lambda each: each.load,
}


def figure(key: str, activity: Activity) -> float | None:
    """What it adds to its day's total. None where that is unknown."""
    return None if activity.is_stub or key in (activity.impossible or ()) else FIGURES[key](activity)


def load(who: Authorised, keys: Sequence[str], span: Span, sport: str | None = None) -> Daily:
    today = who.athlete.today()
    past = Span(min(span.start, today), min(span.end, today))
    found = activities.in_span(who, past)
    provenance, sources = found.provenance, activities.counted_sources(who)
    main = sources[0][0]
    # As in the training summary, what a device only guessed is kept apart from recorded training.
    done, apart = (found.recorded, found.detected) if activities.is_recorded(who) else (found.detected, [])
    done, apart = [each for each in done if each.day in span], [each for each in apart if activities.is_of(each, sport)]
    chosen = [each for each in done if each.is_stub or activities.is_of(each, sport)]
    covered = intersect(_covered(who, sources, past, provenance), [span])
    if sport and all(each.is_stub for each in chosen) and not _has_ever_done(who, sources, sport, provenance):
        chosen, covered = [], []

    series, lacking = {}, defaultdict(list)
    for key in keys:
        values, unknown = _by_day(key, chosen, covered)
        series[key] = Series(CATALOGUE[key], main.source, values, so_far=frozenset([today]))
        if unrecorded := [each for each in unknown if not each.is_stub and key not in (each.impossible or ())]:
            lacking[len(unrecorded), describe(runs(each.day for each in unrecorded), most=2)].append(key)

    notes = provenance.notes
    if sport and covered:
        types = ", ".join(sorted({each.sport for each in chosen} - {""}))
        notes.append(f"Counted in {', '.join(keys)}: {types or f'nothing, as no {quoted(sport)} is in this range'}.")
    elif "distance_km" in keys and len(kinds := sports_with_distance(chosen)) > 1:
        notes.append(f"distance_km adds up {', '.join(kinds)}: pass sport_type for one sport.")
    stub_days = describe(runs(each.day for each in chosen if each.is_stub), most=2)
    notes += activities.withheld_notes(
        chosen, f"so totals of {', '.join(keys)} are too low, and {stub_days} cannot count as rest"
    )
    notes += impossible.activity_notes(chosen) + (scoring.notes(chosen) if "load" in keys else [])
    notes += [
        f"{counted(count, 'activity has', 'activities have')} no {', '.join(group)} ({when}): totals lack that, "
        "and a day with nothing else is missing, not zero."
        for (count, when), group in lacking.items()
    ]
    if apart:
        notes.append(activities.detected_note(apart))
    if any(today in each for each in covered):
        notes.append(f"{today} {SO_FAR}")
    if span.end > today:
        notes.append(f"Days to come have no {', '.join(keys)}: get_events has the plan.")
    provenance.sources, provenance.notes = [each.source for each in dict(sources)], list(dict.fromkeys(notes))
    return Daily(span, series, provenance)


def sports_with_distance(done: Sequence[Activity]) -> list[str]:
    """VirtualRide is left out beside Ride, which covers it."""
    sports = sorted({each.sport for each in done if each.distance_m})
    return [each for each in sports if not any(other != each and is_kind_of(each, other) for other in sports)]


def _by_day(key: str, chosen: list[Activity], covered: list[Span]) -> tuple[dict[date, Value], list[Activity]]:
    """Each day's sum of what is known, and the activities of which it is not."""
    sums: dict[date, float] = defaultdict(float)
    unknown = []
    for activity in chosen:
        if (value := figure(key, activity)) is None:
            unknown.append(activity)
        else:
            sums[activity.day] += value
    days = {day for span in covered for day in span} | set(sums)
    days -= {activity.day for activity in unknown if not sums.get(activity.day)}
    return {day: sums.get(day, 0.0) for day in sorted(days)}, unknown


def _covered(who: Authorised, sources: Needs, span: Span, provenance: gaps.Provenance) -> list[Span]:
    """The days on which no activity means rest."""
    rows = activities.counted_rows(who)
    firsts = dict(rows.values_list("connection").annotate(Min("day")))
    if not firsts:
        provenance.notes.append("No activity is stored, so no day counts as rest.")
    elif (first := min(firsts.values())) > span.start:
        provenance.notes.append(f"The first stored activity is on {first}: earlier days are missing, not rest.")
    synced, unreadable = [], []
    for connection, home in (each for each in sources if each[0].pk in firsts):
        (coverage,) = who.snapshot.coverages(connection, [home.name])
        # A fetch runs ahead of the day on which it is made.
        last = home.open_day(coverage, who.athlete.zone) or span.end
        synced += intersect(gaps.synced_days(connection, home, coverage), [Span(firsts[connection.pk], last)])
        unreadable += days_by_caveat(coverage).get("", [])
    return subtract(intersect(merge(synced), [span]), unreadable)


def _has_ever_done(who: Authorised, sources: Needs, sport: str, provenance: gaps.Provenance) -> bool:
    """A misspelt sport must not read as a run of rest days."""
    types = set(guests.readable_activities(who, dict(sources)).values_list("sport", flat=True).distinct()) - {""}
    if any(is_kind_of(each, sport) for each in types):
        return True
    others = f": pass sport_type as one of {', '.join(sorted(types))}" if types else ""
    provenance.notes.append(f"No activity of type {quoted(sport)} is stored{others}.")
    return False


def inventory(who: Authorised) -> dict[str, list[date]]:
    """For each figure that some activity has, the days on which it is known."""
    sources = activities.counted_sources(who)
    done = list(activities.counted_rows(who))
    if not done:
        return {}
    covered = _covered(who, sources, Span(min(each.day for each in done), who.athlete.today()), gaps.Provenance())
    found = {key: _by_day(key, done, covered)[0] for key in FIGURES if key != "load"}
    return {key: list(values) for key, values in found.items() if any(values.values())}
