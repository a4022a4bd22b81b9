"""What a list of activities adds up to, over every match and not the page, and what those sums lack."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from mcpgateway import results
from mcpgateway.registry import Result
from mcpgateway.tables import Grouping, grouped
from wearables.analysis import kinds
from wearables.analysis.summary import mean
from wearables.basics.text import counted
from wearables.models import Activity
from wearables.queries.activity_rows import KINDS
from wearables.queries.training import total

MOST_GROUPS = 8


def totals(
    activities: Sequence[Activity], rows: Sequence[Result], named: Sequence[str], withheld: Mapping[date, float]
) -> Result:
    """`withheld` is the load of each day's stubs."""
    if not activities:
        return {}
    of_stubs = [withheld.get(day) for day in {each.day for each in activities if each.is_stub}]
    found: Result = {
        "activities": len(activities),
        "moving_h": results.scaled(total(each.duration_s for each in activities), 3600, 2),
        "distance_km": results.scaled(total(each.distance_m for each in activities), 1000),
        "climb_m": results.rounded(total(each.climb_m for each in activities)),
        "load": results.rounded(total([*(each.load for each in activities), *of_stubs])),
        "withheld_load": results.rounded(total(of_stubs)),
    }
    # Kilometres ridden and swum do not add up to much, nor do those of two pairs of shoes.
    split = "gear" if "gear" in named else "type"
    metres = Counter[str]()
    for activity, row in zip(activities, rows, strict=True):
        metres[row.get(split) or "none"] += round(activity.distance_m or 0)
    if 1 < len(metres := +metres) <= MOST_GROUPS:
        found[f"distance_km_by_{split}"] = {name: results.scaled(m, 1000) for name, m in metres.most_common()}
    return results.compact(found)


def means(rows: Sequence[Result], keys: Sequence[str], fewest: int = 2) -> Result:
    """Of the figures that the caller named, with each activity counting once."""
    found = {}
    for key in keys:
        values = [row[key] for row in rows if row.get(key) is not None]
        if KINDS.get(key) is kinds.NUMBER and key != "year" and len(values) >= fewest:
            found[key] = {"n": len(values), "mean": results.rounded(mean(values), 2 if abs(mean(values)) < 10 else 1)}
    return found


def by_bucket(
    activities: Sequence[Activity],
    rows: Sequence[Result],
    keys: Sequence[str],
    withheld: Mapping[date, float],
    bucket: Grouping,
) -> list[Result]:
    """A record for each week, month, year or weekday that has a match."""
    on_day = defaultdict(list)
    for activity, row in zip(activities, rows, strict=True):
        on_day[activity.day].append((activity, row))
    records = []
    for label, days in grouped(sorted(on_day), bucket).items():
        some, their_rows = zip(*(pair for day in days for pair in on_day[day]), strict=True)
        sums = {
            key: value for key, value in totals(some, their_rows, (), withheld).items() if not isinstance(value, dict)
        }
        averages = {f"{key}_mean": each["mean"] for key, each in means(their_rows, keys, fewest=1).items()}
        records.append({bucket: label, **sums, **averages})
    columns = dict.fromkeys(key for record in records for key in record)
    return [columns | record for record in records]


def notes(
    activities: Sequence[Activity], rows: Sequence[Result], named: Sequence[str], apart: Sequence[Activity]
) -> list[str]:
    """`apart` are those that the training totals of other tools do not count."""
    known = [each for each in activities if not each.is_stub]
    with_distance = {each.sport for each in known if each.distance_m}
    with_climb = {each.sport for each in known if each.climb_m}
    lacking = {
        "all figures of {} (withheld) but for any withheld_load": len(activities) - len(known),
        "the load of {}": sum(each.load is None for each in known),
        "the time of {}": sum(not each.duration_s for each in known),
        "the distance of {}": sum(each.distance_m is None for each in known if each.sport in with_distance),
        "the climb of {}": sum(each.climb_m is None for each in known if each.sport in with_climb),
    }
    parts = [what.format(counted(count, "activity", "activities")) for what, count in lacking.items() if count]
    found = [f"totals lack {', and '.join(parts)}."] if parts else []
    if apart:
        hours = results.scaled(total(each.duration_s for each in apart), 3600, 2) or 0
        km = results.scaled(total(each.distance_m for each in apart), 1000) or 0
        found.append(
            f"totals include {counted(len(apart), 'workout')} that only the ring saw ({hours} h, {km} km), "
            "which get_metrics and get_training_summary keep apart."
        )
    for key in (key for key in named if KINDS[key] is kinds.PACE):
        units = sorted({row[key].partition("/")[2] for row in rows if row.get(key)})
        if len(units) > 1:
            found.append(f"These paces are per {' and per '.join(units)}: pass activity_type to keep to one sport.")
    return found
