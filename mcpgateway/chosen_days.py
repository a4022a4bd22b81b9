"""A table of the days that a filter chooses, in the order asked for, beside the days that it leaves."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from mcpgateway import results, tables
from mcpgateway.registry import Result
from mcpgateway.tables import Grouping, Groups
from wearables.access import Authorised
from wearables.analysis import filtering, summary
from wearables.analysis.filtering import CALENDAR, Order, Term
from wearables.analysis.shown import shown
from wearables.basics.errors import UserError
from wearables.basics.text import counted
from wearables.queries import day_filter
from wearables.queries.day_filter import AWAY, PREVIOUS, TAG, DayRows, is_of_the_night
from wearables.queries.series import Daily, Series, minutes_later

NIGHT_NOTE = "A night is dated by the morning it ends: sun is Saturday night, and mon is Sunday night."


@dataclass(frozen=True)
class Choice:
    terms: list[Term]
    order: Order | None
    limit: int | None

    @classmethod
    def read(cls, who: Authorised, where: str | None, sort: str | None, limit: int | None) -> "Choice":
        order = filtering.parse_sort(sort, "total_h") if sort else None
        if order:
            order = replace(order, key="day" if order.key.lower() == "week" else day_filter.key_of(who, order.key))
            if order.key in (TAG, AWAY):
                raise UserError(f"Days cannot be sorted by {order.key}: use it in where, and sort like -total_h.")
        return cls(day_filter.terms_of(who, where) if where else [], order, limit)

    @property
    def keys(self) -> list[str]:
        return [term.key for term in self.terms] + ([self.order.key] if self.order else [])


def chosen_table(who: Authorised, daily: Daily, choice: Choice, bucket: Grouping, sport: str | None) -> Result:
    nights = any(is_of_the_night(series.metric) for series in daily.series.values())
    table = day_filter.rows_for(
        who, daily.span, choice.keys, choice.terms, loaded=daily, for_nights=nights, sport=sport
    )
    daily.provenance.add(table.provenance)
    verdicts, with_data = table.judged(choice.terms), daily.days_with_data
    matched = [day for day in with_data if verdicts.get(day)]
    groups = _in_order(tables.grouped(matched, bucket), table, choice.order, bucket)
    result = tables.table_of_groups(who, daily, groups, bucket, _statistics(daily, matched, choice))
    result["matched"] = len(matched)
    notes = _timing_notes(table, choice, bucket) if nights else []
    if choice.terms and with_data:
        notes += _filter_notes(table, choice.terms, verdicts, with_data, bucket)
    if matched and (others := _other_days(daily, table, choice.terms, verdicts)):
        result["other_days"] = others
        notes.append("stats are of the matched days. A difference of means can be chance: analyze_effect tests it.")
    for note in notes:
        results.add_note(result, note)
    return _cut(result, choice, bucket)


def _statistics(daily: Daily, days: list[date], choice: Choice) -> Result:
    parts = {key: series.within(set(days)) for key, series in daily.series.items()}
    stats = {key: tables.statistics(part) for key, part in parts.items() if part.numbers}
    # A slope through chosen days shows how they were chosen.
    for figures in stats.values() if choice.terms else ():
        figures.pop("trend_per_week", None)
        figures.pop("weekly_total_trend_per_week", None)
    return stats


def _other_days(daily: Daily, table: DayRows, terms: list[Term], verdicts: dict[date, bool]) -> Result | None:
    """Like with like: weekends after drinking stand beside the other weekends."""
    calendar = [term for term in terms if term.key in CALENDAR]
    frame = calendar if len(calendar) < len(terms) else []
    in_frame, with_data = table.judged(frame), set(daily.days_with_data)
    matched = {day for day in with_data if verdicts.get(day)}
    others = {day for day in with_data if verdicts.get(day) is False and in_frame[day]}
    if not others:
        return None
    unmet = f"not ({filtering.written(term for term in terms if term not in frame)})"
    stats = {
        key: _beside(series.within(others), series.within(matched))
        for key, series in daily.series.items()
        if not others.isdisjoint(series.numbers)
    }
    return results.compact({"which": " and ".join([*map(str, frame), unmet]), "days": len(others), "stats": stats})


def _beside(others: Series, matched: Series) -> Result:
    metric, figures = others.metric, tables.statistics(others)
    beside: Result = {name: figures[name] for name in ("n", "mean", "total") if name in figures}
    if not matched.numbers:
        return beside
    if metric.aggregation == "clock":
        later = minutes_later(summary.clock_mean(matched.numbers.values()), summary.clock_mean(others.numbers.values()))
        return beside | {"matched_later_by_min": round(later)}
    difference = summary.mean(matched.numbers.values()) - summary.mean(others.numbers.values())
    return beside | {"matched_minus_these": shown(metric, difference, int(metric.precision == 0))}


def _in_order(groups: Groups, table: DayRows, order: Order | None, bucket: Grouping) -> Groups:
    if order is None:
        return groups
    key, kind = order.key, table.kind_of[order.key]
    if bucket == "weekday" and key in CALENDAR and key != bucket:
        raise UserError(f"Weekdays cannot be sorted by {key}: sort by a metric, like -total_h.")

    def cell(label: str) -> Any:
        days = groups[label]
        if bucket == "day" or key in CALENDAR:
            return table.rows[days[0]][key]
        return tables.cell_of(table.series[key], days, bucket)

    # Of equals, the latest comes first.
    return {
        label: groups[label] for label in filtering.ordered(reversed(groups), cell, kind, descending=order.descending)
    }


def _timing_notes(table: DayRows, choice: Choice, bucket: Grouping) -> list[str]:
    notes = [NIGHT_NOTE] if "weekday" in (*choice.keys, bucket) else []
    if TAG in choice.keys:
        notes.append("tag is of the evening before each date, since a night is dated by its morning.")
    same_date = [key for key in table.series if not key.startswith(PREVIOUS)]
    if later := [key for key in same_date if not is_of_the_night(table.series[key].metric)]:
        notes.append(f"A date's {later[0]} comes after its night: for the night that follows use {PREVIOUS}{later[0]}.")
    return notes


def _filter_notes(
    table: DayRows, terms: list[Term], verdicts: dict[date, bool], with_data: list[date], bucket: Grouping
) -> list[str]:
    notes, matched = [], sum(verdicts.get(day, False) for day in with_data)
    if not matched:
        why = filtering.why_none([table.rows[day] for day in with_data], terms, table.kind_of)
        notes.append(f"No match among {counted(len(with_data), 'day')} with data. {why}")
    elif bucket != "day":
        notes.append(f"Rows count the matched days only, and a {bucket} with none has no row.")
    if unknown := sum(day not in verdicts for day in with_data):
        notes.append(f"{counted(unknown, 'day lacks', 'days lack')} a value that the filter needs, and cannot match.")
    if blank := sum(verdicts.values()) - matched:
        notes.append(f"{counted(blank, 'more day fits', 'more days fit')} the filter, with no value to show.")
    return notes


def _cut(result: Result, choice: Choice, bucket: Grouping) -> Result:
    rows = result["rows"]
    wanted = (rows if choice.order else rows[::-1])[: choice.limit]
    kept = results.fitting(wanted, result | {"rows": []})
    result["rows"] = kept if choice.order else kept[::-1]
    if len(kept) == len(rows):
        return result
    if "partial" in result:
        result["partial"] = [row[0] for row in result["rows"] if row[0] in result["partial"]]
    which = f"the {'first' if choice.order else 'latest'} {len(kept)} of {counted(len(rows), bucket)}"
    rest = " No more fit: narrow the dates, or pass bucket." if len(kept) < len(wanted) else ""
    return results.add_note(result, f"Showing {which}; stats cover them all.{rest}")
