"""`where` and `sort` over an athlete's days. Values come from the queries that tables use, so after sharing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from operator import contains, eq
from typing import Any

from wearables.access import Authorised
from wearables.analysis import filtering, kinds
from wearables.analysis.filtering import CALENDAR, Term
from wearables.analysis.kinds import Kind
from wearables.analysis.shown import shown
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.basics.text import quoted
from wearables.metrics import FITNESS, Metric, metric_for
from wearables.queries import any_metric, causes, tags
from wearables.queries.gaps import Provenance
from wearables.queries.keys import known_key
from wearables.queries.series import Daily, Series

EXAMPLE = "weekday=sat|sun and total_h<6.5"
PREVIOUS = "prev_"
"""Before a metric's key: its value on the day before."""
TAG = "tag"
AWAY = "away"
OFFSET = "utc_offset_h"
_SYNONYMS = {"date": "day", "tags": TAG, "day_of_week": "weekday"}
_BY_DAYLIGHT = (*FITNESS, "monotony", "strain", "eftp_w", "stress_summary")
_TAGS = replace(kinds.TEXT, example="=alcohol", rank=str, read=lambda name: (str, causes.tag_key(name)))


@dataclass
class DayRows:
    """A row for every day of a span, with the keys that a filter or a sort names."""

    rows: dict[date, dict[str, Any]]
    kind_of: dict[str, Kind] = field(default_factory=lambda: dict(CALENDAR))
    series: dict[str, Series] = field(default_factory=dict)
    provenance: Provenance = field(default_factory=Provenance)

    def judged(self, terms: Sequence[Term]) -> dict[date, bool]:
        verdicts = zip(self.rows, filtering.verdicts(self.rows.values(), terms, self.kind_of), strict=True)
        return {day: verdict for day, verdict in verdicts if verdict is not None}


def terms_of(who: Authorised, where: str) -> list[Term]:
    return [replace(term, key=key_of(who, term.key)) for term in filtering.parse_where(where, EXAMPLE)]


def key_of(who: Authorised, word: str) -> str:
    word = _SYNONYMS.get(word.lower(), word.lower())
    if word in (*CALENDAR, TAG, AWAY):
        return word
    advice = f" A filter also knows {', '.join(CALENDAR)}, {TAG} and {AWAY}, like {EXAMPLE}."
    return metric_key(who, word, advice)


def load(who: Authorised, keys: Sequence[str], span: Span, sport: str | None) -> Daily:
    """Catalogue metrics, each of its own date or of the day before."""
    own = [key for key in keys if not key.startswith(PREVIOUS)]
    loaded = any_metric.load(who, own, span, sport) if own else Daily(span, {}, Provenance())
    if earlier := [key.removeprefix(PREVIOUS) for key in keys if key not in own]:
        more = any_metric.load(who, earlier, Span(span.start - DAY, span.end - DAY), sport)
        loaded.series.update({PREVIOUS + key: _a_day_later(series) for key, series in more.series.items()})
        loaded.provenance.add(more.provenance)
    return loaded


def metric_key(who: Authorised, word: str, advice: str = "") -> str:
    word = word.lower()
    key = known_key(who, word.removeprefix(PREVIOUS), advice)
    return PREVIOUS + key if word.startswith(PREVIOUS) else key


def is_metric(key: str) -> bool:
    """One of the date itself."""
    return key not in (*CALENDAR, TAG, AWAY) and not key.startswith(PREVIOUS)


def is_of_the_night(metric: Metric) -> bool:
    """Or of the morning after it, and so before that date's training and tags."""
    return not (metric.accumulates or metric.aggregation == "sum" or metric.key in _BY_DAYLIGHT)


def rows_for(
    who: Authorised,
    span: Span,
    keys: Sequence[str],
    terms: Sequence[Term],
    *,
    loaded: Daily | None = None,
    for_nights: bool = False,
    sport: str | None = None,
) -> DayRows:
    """What is `loaded` is not read again. `for_nights` gives each day the tags of the evening before."""
    table = DayRows({day: filtering.calendar_of(day) for day in span})
    metrics = [OFFSET if key == AWAY else key for key in keys if key not in CALENDAR and key != TAG]
    table.series = dict(loaded.series) if loaded else {}
    more = load(who, [key for key in dict.fromkeys(metrics) if key not in table.series], span, sport)
    table.series |= more.series
    table.provenance.add(more.provenance)
    for key in metrics:
        series = table.series.setdefault(key, Series(metric_for(key.removeprefix(PREVIOUS)), "", {}))
        cells = _cells(series)
        table.kind_of[key] = kind_for(series.metric, cells.values())
        for day, row in table.rows.items():
            row[key] = cells.get(day)
    if AWAY in keys:
        _add_away(who, table)
    if TAG in keys:
        _add_tags(who, table, span, [term for term in terms if term.key == TAG], for_nights)
    return table


def _a_day_later(series: Series) -> Series:
    values = {day + DAY: value for day, value in series.values.items() if day not in series.unfinished}
    stretches = tuple(replace(each, span=Span(each.span.start + DAY, each.span.end + DAY)) for each in series.stretches)
    metric = replace(series.metric, key=PREVIOUS + series.metric.key)
    return Series(metric, series.source, values, device=series.device, guest=series.guest, stretches=stretches)


def _cells(series: Series) -> dict[date, Any]:
    """Half a day's steps would pass for a lazy day, and a day with its training still to come for rest."""
    unknown = series.unfinished | {day for day in series.so_far if not series.values.get(day)}
    return {day: shown(series.metric, value) for day, value in series.values.items() if day not in unknown}


def kind_for(metric: Metric, cells: Iterable[Any]) -> Kind:
    if metric.aggregation == "clock":
        return kinds.clock_around(cells)
    return kinds.TEXT if metric.is_text else kinds.NUMBER


def _add_away(who: Authorised, table: DayRows) -> None:
    zone = who.athlete.zone
    table.kind_of[AWAY] = kinds.FLAG
    table.provenance.notes.append(f"away means waking by another clock than that of {zone.key}.")
    for day, offset_h in table.series[OFFSET].numbers.items():
        # Either will do on the night that the clocks change.
        at_home = {datetime.combine(day, time(hour), zone).utcoffset() for hour in (0, 12)}
        table.rows[day][AWAY] = timedelta(hours=offset_h) not in at_home


def _add_tags(who: Authorised, table: DayRows, span: Span, terms: list[Term], for_nights: bool) -> None:
    shift = DAY * for_nights
    evenings = Span(span.start - shift, span.end - shift)
    table.kind_of[TAG] = _TAGS
    own = {causes.tag_key(name): name for name, _ in causes.own_tags(who).most_common()}
    if not own:
        table.provenance.add(tags.refreshed(who, evenings))
        table.provenance.notes.append("Nothing has been tagged, so no day can be judged by its tags.")
        return
    fitting = {
        (term, value): [key for key in own if (contains if term.operator == "~" else eq)(key, causes.tag_key(value))]
        for term in terms
        for value in term.values
    }
    named = sorted(set[str]().union(*fitting.values()))
    if len(named) > filtering.MOST_VALUES:
        raise UserError("That filter fits too many tags: name them in full, like tag=alcohol.")
    # Any tag tells which days can be judged.
    found = {key: cause for key in named or list(own)[:1] if (cause := causes.tagged(who, own[key], evenings))}
    for key, cause in found.items():
        table.provenance.add(cause.provenance)
        for day, is_on in cause.by_day.items():
            row = table.rows[day + shift]
            row[TAG] = row.get(TAG, frozenset()) | ({key} if is_on else set())
    # A journal can answer one question on a day and not another.
    for keys in fitting.values():
        for day in evenings:
            answers = [found[key].by_day.get(day) for key in keys if key in found]
            if None in answers and not any(answers):
                table.rows[day + shift].pop(TAG, None)
    if unused := [value for (_, value), keys in fitting.items() if not keys]:
        names = ", ".join(quoted(name) for name in list(own.values())[:15])
        table.provenance.notes.append(
            f"No tag is called {' or '.join(map(quoted, unused))}: the commonest are {names}."
        )
        if "cycle" not in who.categories:
            table.provenance.notes.append(tags.CYCLE_NOTE)
