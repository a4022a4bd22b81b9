"""Daily metrics as a table of days or groups of days, with statistics from the days."""

from datetime import date
from typing import Any, Literal

from mcpgateway import results
from mcpgateway.registry import Result
from wearables.access import Authorised
from wearables.analysis import summary
from wearables.analysis.buckets import MOST_ROWS, Bucket, aggregate, bucket_of, default_bucket
from wearables.analysis.filtering import calendar_of
from wearables.analysis.shown import shown
from wearables.basics.days import DAY, Span
from wearables.metrics import Aggregation, Metric, Value
from wearables.queries import any_metric
from wearables.queries.series import Daily, Series, Stretch

Grouping = Bucket | Literal["weekday"]
Groups = dict[str, list[date]]
"""The days of each row, by its label."""

MOST_NAMED, MOST_STRETCHES = 4, 8
CHANGE_NOTE = (
    "The device changes in this range, and devices read differently: a step there is no change in the athlete. "
    "Compare only within one device; overall stats, and rows across the change, mix them."
)
AGGREGATION_WORDS = {"sum": "total", "min": "lowest", "max": "highest", "last": "last"}


def _column(series: Series, days: list[date]) -> list[Value | None]:
    metric, values = series.metric, map(series.values.get, days)
    if metric.precision == 0 and metric.aggregation != "clock":
        # What `shown` comes to, in the innermost loop of most answers.
        return [round(value) if isinstance(value, float) else value for value in values]
    return [shown(metric, value) for value in values]


def statistics(series: Series) -> Result:
    figures = _statistics(series)
    parts = {
        device: _statistics(each) for device, each in series.by_device.items() if series.stretches and each.numbers
    }
    if len(parts) < 2:
        return figures
    # A slope across a change of device would show the devices.
    figures.pop("trend_per_week", None)
    return figures | {"by_device": {device: {"n": own["n"], "mean": own["mean"]} for device, own in parts.items()}}


def _statistics(series: Series) -> Result:
    metric, numbers = series.metric, series.numbers
    if metric.aggregation == "clock":
        times = summary.unwrap_clock(numbers).values()
        figures = {"mean": summary.clock_mean(times), "earliest": min(times), "latest": max(times)}
        return {"n": len(numbers)} | {name: shown(metric, value) for name, value in figures.items()}
    values = numbers.values()
    finer = int(metric.precision == 0)
    # Over months, a slope too small to show at the metric's own precision adds up to a real change.
    long_range = (max(numbers) - min(numbers)).days > MOST_ROWS
    is_training = metric.aggregation == "sum" and not metric.accumulates
    whole_days = {day: value for day, value in numbers.items() if day not in series.so_far} if is_training else numbers
    slope = (summary.slope_by_weekday if is_training else summary.slope_per_week)(whole_days)
    return results.compact(
        {
            "n": len(values),
            "mean": shown(metric, summary.mean(values), finer),
            "min": shown(metric, min(values)),
            "max": shown(metric, max(values)),
            "total": shown(metric, sum(values)) if metric.aggregation == "sum" else None,
            "trend_per_week": shown(metric, slope, finer + long_range),
            "weekly_total_trend_per_week": shown(metric, 7 * slope) if is_training and slope is not None else None,
        }
    )


def sources_of(filled: list[Series]) -> Result:
    """Which metric came from which device, where they differ."""
    keys: dict[str, list[str]] = {}
    for series in filled:
        for source in dict.fromkeys(each.source for each in series.by_device.values()):
            keys.setdefault(source, []).append(series.metric.key)
    return results.compact({"sources": keys if len(keys) > 1 else None, "devices": _devices(filled)})


def _devices(filled: list[Series]) -> list[Result]:
    """Each stretch's device, where that changes or is not the source's own. Alike metrics share their fullest's."""
    alike: dict[tuple[str, ...], list[Series]] = {}
    for series in sorted(filled, key=lambda each: -len(each.values)):
        if series.stretches or series.guest:
            alike.setdefault(tuple(each.device for each in series.stretches) or (series.device,), []).append(series)
    found = []
    for fullest, *others in alike.values():
        whole = Stretch(Span(min(fullest.values), max(fullest.values)), fullest.source, fullest.device)
        is_all = len(others) + 1 == len(filled)
        keys = None if is_all else [each.metric.key for each in (fullest, *others)]
        for each in (fullest.stretches or (whole,))[-MOST_STRETCHES:]:
            stretch = {"device": each.device, "from": each.span.start, "to": each.span.end}
            found.append(results.compact(stretch | {"metrics": keys}))
    return found


def change_notes(filled: list[Series]) -> list[str]:
    most = max((len(series.stretches) for series in filled), default=0)
    latest = f" devices has the last {MOST_STRETCHES} stretches of {most}." if most > MOST_STRETCHES else ""
    return [CHANGE_NOTE + latest] if most else []


def daily_table(who: Authorised, daily: Daily, bucket: Grouping | None, *, name_empty: bool = True) -> Result:
    bucket = bucket or default_bucket(daily.span)
    days = daily.days_with_data
    groups = grouped(days, bucket)
    stats = {key: statistics(s) for key, s in daily.series.items() if s.numbers and len(days) > 1}
    result = table_of_groups(who, daily, groups, bucket, stats, name_empty=name_empty)

    def advice(newest_dropped: list[Any]) -> str:
        end = groups[newest_dropped[0]][-1]
        return f"The stats cover every day. For the rest, pass start_date={daily.span.start} and end_date={end}."

    return results.keep_latest(result, advice)


def grouped(days: list[date], bucket: Grouping) -> Groups:
    """In the calendar's order."""
    if bucket == "day":
        return {str(day): [day] for day in days}
    groups: Groups = {}
    for day in sorted(days, key=date.weekday) if bucket == "weekday" else days:
        label = bucket_of(day, "week").start if bucket == "week" else calendar_of(day)[bucket]
        groups.setdefault(str(label), []).append(day)
    return groups


def table_of_groups(
    who: Authorised, daily: Daily, groups: Groups, bucket: Grouping, stats: Result, *, name_empty: bool = True
) -> Result:
    """A row for each group, however large that makes the result."""
    filled = [series for series in daily.series.values() if series.values]
    keys = [series.metric.key for series in filled]
    body: Result = {"period": results.period(daily.span) | {"days_with_data": len(daily.days_with_data)}}
    units = {s.metric.key: s.metric.unit for s in filled if not s.metric.unit_is_evident}
    body |= results.compact({"stats": stats, "units": units}) | sources_of(filled)
    notes = []
    if bucket == "day":
        days = [day for (day,) in groups.values()]
        rows = list(map(list, zip(groups, *(_column(series, days) for series in filled), strict=True)))
        body |= {"columns": ["day", *keys], "rows": rows}
    else:
        rows = [[label, len(days), *(cell_of(s, days, bucket) for s in filled)] for label, days in groups.items()]
        whole = Span(daily.span.start, min([daily.span.end, *(day - DAY for s in filled for day in s.so_far)]))
        partial = [label for label, days in groups.items() if _is_partial(days[0], bucket, whole)]
        body |= {"columns": [bucket, "days_with_data", *keys], "rows": rows} | results.compact({"partial": partial})
        if bucket == "weekday":
            _add_means(body, filled, groups)
        notes = [_bucket_note(filled, bucket)] if rows else []
    if bucket != "weekday" and (projected := {day for series in filled for day in series.projected}):
        body["columns"].append("projected")
        for row, days in zip(rows, groups.values(), strict=True):
            row.append(days[-1] >= min(projected))
    if not filled:
        notes.append(_why_empty(who, daily))
    elif name_empty and (empty := [key for key, series in daily.series.items() if not series.values]):
        notes.append(f"No values in this range for {', '.join(empty)}.")

    return results.answer(who, body, daily.provenance, change_notes(filled) + notes)


def _add_means(table: Result, filled: list[Series], groups: Groups) -> None:
    """A range can hold five Saturdays and four Tuesdays, so their totals do not compare."""
    for series in (each for each in filled if each.metric.aggregation == "sum"):
        table["columns"].append(f"{series.metric.key}_mean")
        for row, days in zip(table["rows"], groups.values(), strict=True):
            values = [series.numbers[day] for day in days if day in series.numbers and day not in series.so_far]
            row.append(shown(series.metric, summary.mean(values), 1) if values else None)


def _why_empty(who: Authorised, daily: Daily) -> str:
    inventory = any_metric.inventory(who)
    elsewhere = [day for key in daily.series for day in inventory.get(key, ())]
    # The inventory is of all sports, so days of it within the range mean that a sport is what is lacking.
    if any(day in daily.span for day in elsewhere):
        elsewhere = []
    what = f" for {', '.join(daily.series)}" if 0 < len(daily.series) <= MOST_NAMED else ""
    earlier = max((day for day in elsewhere if day < daily.span.start), default=None)
    if earlier or elsewhere:
        nearest = f"latest before it is on {earlier}" if earlier else f"first is on {min(elsewhere)}"
        return f"No values in this range{what}: the {nearest}."
    return f"No values in this range{what}."


def _is_partial(day: date, bucket: Grouping, span: Span) -> bool:
    if bucket == "weekday":
        return False
    whole = bucket_of(day, bucket)
    return whole.start < span.start or whole.end > span.end


def _aggregation(metric: Metric, bucket: Grouping) -> Aggregation:
    """The last of all Sundays says nothing about Sundays."""
    return "mean" if bucket == "weekday" and metric.aggregation == "last" and not metric.is_text else metric.aggregation


def cell_of(series: Series, days: list[date], bucket: Grouping) -> Value | None:
    left_out = series.unfinished | series.projected if bucket == "weekday" else series.unfinished
    values = [series.values[day] for day in days if day in series.values and day not in left_out]
    return shown(series.metric, aggregate(values, _aggregation(series.metric, bucket)))


def _bucket_note(filled: list[Series], bucket: Grouping) -> str:
    exceptions = [
        f"{series.metric.key} is the {word}"
        for series in filled
        if (word := AGGREGATION_WORDS.get(_aggregation(series.metric, bucket)))
    ]
    rows = "Weeks start on Monday. Rows" if bucket == "week" else "Rows"
    if len({len(series.values) for series in filled}) > 1:
        exceptions.append("a column with a lower n rests on fewer days than a row's count")
    return f"{rows} are means of the days with data{''.join(f'; {each}' for each in exceptions)}."
