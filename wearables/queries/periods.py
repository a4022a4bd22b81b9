"""An athlete's figures for a period, beside those for the period before."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.analysis.buckets import aggregate
from wearables.analysis.rolling import WEEK
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.metrics import FITNESS, VOLUME, Metric, Value
from wearables.queries import activities, any_metric, daily, events, own_fitness, readiness, roles, volume
from wearables.queries.derived import DERIVED
from wearables.queries.series import Series, minutes_later
from wearables.queries.training import Totals
from wearables.sync import demand


@dataclass(frozen=True)
class Periods:
    measured: Span
    summed: Span
    """Whole days only, since a day that is not over would read as a drop. It may have none."""

    @classmethod
    def of(cls, asked: Span, today: date, *, is_rolling: bool) -> "Periods":
        """A rolling period keeps its length: its sums start a day earlier, as the training before its nights did."""
        measured = Span(asked.start, min(asked.end, today))
        if measured.end < today:
            return cls(measured, measured)
        return cls(measured, Span(asked.start - DAY * is_rolling, today - DAY))


def before(span: Span) -> Span:
    """Part of a week is set against the same weekdays, since training follows the week."""
    shift = max(span.days, WEEK) * DAY
    return Span(span.start - shift, span.end - shift)


@dataclass(frozen=True)
class Figure:
    value: Value | None
    known_days: int
    days: int
    is_sound: bool
    """Enough of the period is known to compare it."""


@dataclass(frozen=True)
class Comparison:
    metric: Metric
    now: Figure
    before: Figure
    today_so_far: float | None
    """What a sum leaves out."""
    devices: tuple[str, ...] = ()
    """That measured the two periods."""

    @property
    def change(self) -> float | None:
        now, earlier = self.now.value, self.before.value
        if not (self.now.is_sound and self.before.is_sound) or len(self.devices) > 1:
            return None
        if now is None or earlier is None or isinstance(now, str) or isinstance(earlier, str):
            return None
        return minutes_later(now, earlier) if self.metric.aggregation == "clock" else now - earlier

    @property
    def change_pct(self) -> float | None:
        base = self.before.value
        return 100 * self.change / base if self.change is not None and base and not isinstance(base, str) else None


@dataclass(frozen=True)
class Report:
    periods: Periods
    comparisons: dict[str, Comparison]
    outcomes: Counter[events.Outcome | None]
    """Of the sessions planned on the summed days."""
    caveats: list[str]
    flagged_nights: int = 0


def refresh(everyone: Sequence[Authorised], keys: Sequence[str]) -> None:
    """One wait for all, where reading each athlete would wait once for each."""
    inputs = [each for key in keys for each in (DERIVED[key].inputs if key in DERIVED else [key])]
    wanted = []
    for who in everyone:
        training = roles.playing(who, "calendar") + roles.playing(who, "activities")
        wanted.append((who, daily.needs_of(who.connections, inputs) + training))
    if demand.wait_for_recent(wanted):
        for who in everyone:
            who.snapshot.reload()


def report(who: Authorised, keys: Sequence[str], periods: Periods, sport: str | None) -> Report:
    if periods.measured.days < 1:
        return Report(periods, {}, Counter(), ["the period has not begun"])
    # Read as one series, so that a change of device shows.
    whole = Span(min(before(periods.summed).start, before(periods.measured).start), periods.measured.end)
    try:
        with demand.without_waiting():
            series = any_metric.load(who, keys, whole, sport).series if keys else {}
    except UserError:
        series = {}
    calendar = roles.best(who, "calendar")
    done = activities.recorded_in(who, whole) if any(key in VOLUME for key in keys) else []
    today, comparisons = who.athlete.today(), {}
    for key, each in series.items():
        is_sum = each.metric.aggregation == "sum"
        span = periods.summed if is_sum else periods.measured
        totals = Totals(whole, today, done, each.numbers if key == "load" and not sport else {})
        short = totals.incomplete_days(key, sport) if key in VOLUME else set()
        so_far = each.values.get(today) if is_sum and today in whole else None
        comparisons[key] = Comparison(
            each.metric,
            _figure(each, span, short),
            _figure(each, before(span), short),
            None if isinstance(so_far, str) else so_far,
            tuple(each.by_device),
        )
    entries = events.entries(who, calendar, periods.summed) if calendar else []
    outcomes = Counter(entry.outcome for entry in events.sessions_in(entries, periods.summed, sport))
    caveats = _caveats(keys, comparisons)
    if stubs := sum(each.is_stub for each in done):
        caveats.append(f"withheld activities: {stubs}")
    if set(keys) & {*FITNESS, "monotony", "strain"} and roles.scored_here(who):
        scores = [each.score for each in done or activities.recorded_in(who, whole)]
        if any(each and each.is_estimated for each in scores):
            caveats.append("load rests on an estimated threshold")
    if set(keys) & set(FITNESS) - {"load"} and (
        first := own_fitness.warming_up_since(who, before(periods.measured).end)
    ):
        caveats.append(f"fitness starts from zero on {first}, so it is too low before, and a rise may be no gain")
    if "distance_km" in keys and not sport and len(kinds := volume.sports_with_distance(done)) > 1:
        caveats.append(f"distance_km adds up {', '.join(kinds)}")
    if glitches := [key for key, each in series.items() if each.impossible]:
        caveats.append(f"impossible {', '.join(glitches)} left out")
    return Report(periods, comparisons, outcomes, caveats, _flagged_nights(who, periods.measured))


def _flagged_nights(who: Authorised, span: Span) -> int:
    history = daily.without_notes(
        who, readiness.HISTORY_KEYS, Span(span.start - readiness.HISTORY_DAYS * DAY, span.end)
    )
    return sum(night.assessment.is_flagged for night in readiness.nights_in(who, span, history))


def _figure(series: Series, span: Span, understated: set[date]) -> Figure:
    values = series.values if series.metric.is_text else series.numbers
    days = [day for day in span if day in values]
    known, how = len(set(days) - understated), series.metric.aggregation
    value = aggregate([values[day] for day in days], how)
    if how == "sum":
        # A zero for the days that are known would read as a week of rest.
        return Figure(value if value or known == span.days else None, known, span.days, known == span.days)
    if how == "last":
        return Figure(value, known, span.days, bool(days) and (span.end - days[-1]).days <= max(1, span.days // 4))
    return Figure(value, known, span.days, 2 * known >= span.days)


def _caveats(keys: Sequence[str], comparisons: dict[str, Comparison]) -> list[str]:
    alike = defaultdict(list)
    for key in keys:
        found = comparisons.get(key)
        if found and found.now.days < 1:
            alike["has no whole day yet"].append(key)
        elif found is None or (found.now.value is None and found.before.value is None):
            alike["unknown"].append(key)
        elif len(found.devices) > 1:
            alike[f"not compared: the device changed ({', then '.join(found.devices)})"].append(key)
        elif not (found.now.is_sound and found.before.is_sound):
            words = f"known on {found.now.known_days} of {found.now.days} days, {found.before.known_days} before"
            alike[words].append(key)
    return [f"{', '.join(group)} {words}" for words, group in alike.items()]
