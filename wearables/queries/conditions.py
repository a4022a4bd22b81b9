"""A cause by its name: a tag, a metric, or a condition on days."""

import math
import re
import statistics
from collections.abc import Iterable
from datetime import date

from wearables.access import Authorised
from wearables.analysis import filtering
from wearables.analysis.questions import DOSE_NIGHTS
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.basics.text import counted, quoted
from wearables.metrics import CATALOGUE, CUSTOM_PREFIX, VOLUME, Metric, metric_for
from wearables.queries import activities, any_metric, causes, day_filter, devices, tags, volume
from wearables.queries.causes import LATE_WORKOUT, Cause
from wearables.queries.derived import DERIVED
from wearables.queries.keys import known_key
from wearables.queries.series import Daily, Series
from wearables.queries.training import Totals

BEDTIME = "bedtime"
_ASLEEP = re.compile(r"_h$|_score$|hr|^avg_|^sleep_reg|^(efficiency|latency|temp_|bedtime|wake_|spo2|breathing)")


def part_of_day(metric: Metric) -> str:
    if not day_filter.is_of_the_night(metric):
        return "day"
    return "night" if metric.key in CATALOGUE and _ASLEEP.search(metric.key) else "morning"


def incomplete_days(who: Authorised, span: Span, key: str, sport: str | None) -> set[date]:
    """Those on which a training total is too low: today, and any with a withheld activity or, for load, an unscored."""
    totals = Totals(span, who.athlete.today(), activities.in_span(who, span).recorded)
    return {totals.today, *(totals.incomplete_days(key, sport) if key == "load" else totals.withheld_loads)}


def drop_note_on_today(notes: list[str]) -> None:
    """Tables count today's training so far, and say so; tests leave it out."""
    notes[:] = [note for note in notes if not note.endswith(volume.SO_FAR)]


def cause_named(who: Authorised, name: str, span: Span, sport: str | None, least_days: int) -> Cause:
    """`least_days` is how long one device must have measured a metric for it to be tested as a cause."""
    if causes.tag_key(name) == causes.tag_key(LATE_WORKOUT):
        return causes.late_workouts(who, span, sport)
    tagged = causes.tagged(who, name, span)
    if not tagged and re.search("[<>=~]", name):
        return _condition(who, name, span, sport)
    try:
        key = known_key(who, "load" if causes.tag_key(name) == "trainingload" else name)
    except UserError:
        if tagged:
            return tagged
        own = ", ".join(f"{tag} ({count})" for tag, count in causes.tagged_days(who).most_common(25))
        listed = f"one of {who.athlete}'s tags: {own}" if own else f"a tag, though {who.athlete} has none yet"
        unread = [*tags.withheld_notes(who), *([] if "cycle" in who.categories else [tags.CYCLE_NOTE])]
        advice = unread if own else ["Tags can be noted in the journal on their page.", *unread]
        raise UserError(
            f"Unknown cause {quoted(name)}: pass late_workout, a metric such as load, a condition such as load>100, "
            + " ".join([f"or {listed}.", *advice])
        ) from None
    if tagged and not (key == name.lower() and key in CATALOGUE and _has_values(who, key, span)):
        return tagged
    measured = _measured(who, key, span, sport, least_days)
    if tagged:
        measured.provenance.notes.append(f"This is the metric {key}. For the tag of that name, pass tag={key}.")
    return measured


def _has_values(who: Authorised, key: str, span: Span) -> bool:
    try:
        return any(series.values for series in any_metric.load(who, [key], span).series.values())
    except UserError:
        return False


def _made_of(keys: Iterable[str]) -> frozenset[str]:
    return frozenset(each for key in keys for each in (key, *(DERIVED[key].inputs if key in DERIVED else ())))


def _complete(who: Authorised, loaded: Daily, values: dict[date, float], sport: str | None) -> dict[date, float]:
    """`values` without the days on which any training total of `loaded` is too low."""
    unknown = {day for key in loaded.series if key in VOLUME for day in incomplete_days(who, loaded.span, key, sport)}
    drop_note_on_today(loaded.provenance.notes)
    if left_out := len(unknown.intersection(values) - {who.athlete.today()}):
        days = counted(left_out, "day has", "days have")
        loaded.provenance.notes.append(f"{days} a withheld or unscored activity: left out, not counted as rest.")
    return {day: value for day, value in values.items() if day not in unknown}


def _condition(who: Authorised, where: str, span: Span, sport: str | None) -> Cause:
    terms = day_filter.terms_of(who, where)
    keys, name = [term.key for term in terms], filtering.written(terms)
    own = [key for key in dict.fromkeys(keys) if day_filter.is_metric(key) and not key.startswith(day_filter.PREVIOUS)]
    parts = {part_of_day(metric_for(key)) for key in own}
    picks_dates = not own and set(keys) != {day_filter.TAG}
    part = next((each for each in ("day", "morning", "night") if each in parts), "night" if picks_dates else "day")
    shift = DAY * (part == "night" and BEDTIME in own)
    span = Span(span.start + shift, min(span.end + shift, who.athlete.today()))
    trained = any_metric.load(who, [key for key in own if key in VOLUME], span, sport) if {*own} & {*VOLUME} else None
    table = day_filter.rows_for(who, span, keys, terms, loaded=trained, for_nights=part != "day")
    by_day = {day - shift: float(matches) for day, matches in table.judged(terms).items()}
    if trained:
        by_day = _complete(who, trained, by_day, sport)
        table.provenance.add(trained.provenance)
    if mixed := [key for key, series in table.series.items() if series.stretches]:
        table.provenance.notes.append(f"The device of {', '.join(mixed)} changes, which can decide the condition.")
    if not any(by_day.values()):
        why = filtering.why_none(list(table.rows.values()), terms, table.kind_of)
        table.provenance.notes.append(f"No day meets the condition. {why}")
    if part != "day" and len(own) < len(set(keys)):
        table.provenance.notes.append("A night has the date and weekday of its morning, and the evening before's tags.")
    return Cause(
        name,
        f"a {part} with {name}",
        by_day,
        True,
        table.provenance,
        part=BEDTIME if shift else part,
        keys=_made_of(key.removeprefix(day_filter.PREVIOUS) for key in keys),
        is_of_the_week=set(keys) == {"weekday"},
        picks_dates=picks_dates,
    )


def _measured(who: Authorised, key: str, span: Span, sport: str | None, least_days: int) -> Cause:
    def is_enough(own: Series) -> bool:
        return len(own.numbers) > DOSE_NIGHTS and (max(own.numbers) - min(own.numbers)).days > least_days

    # A night is dated by its morning, but its bedtime belongs to the evening before.
    shift = DAY * (key == BEDTIME)
    span = Span(span.start + shift, min(span.end + shift, who.athlete.today()))
    loaded = devices.one_each(any_metric.load(who, [key], span, sport if key in VOLUME else None), is_enough)
    series = next(iter(loaded.series.values()), None)
    metric = series.metric if series else metric_for(key)
    if metric.is_text:
        raise UserError(f"{key} is text, not a number: pass a condition on it, like {key}=word.")
    values = {day - shift: value for day, value in series.on_a_line.items()} if series else {}
    values = _complete(who, loaded, values, sport)
    step, part = _round_step(statistics.pstdev(values.values()) if values else 0), part_of_day(metric)
    amount = f"{step:g} min later" if metric.aggregation == "clock" else f"{step:g} more"
    return Cause(
        key,
        f"a {part} with {amount} {key.removeprefix(CUSTOM_PREFIX)}",
        {day: value / step for day, value in values.items()},
        False,
        loaded.provenance,
        part=BEDTIME if shift else part,
        keys=_made_of([key]),
    )


def _round_step(spread: float) -> float:
    """A round amount near one standard deviation, which is a difference that the athlete really meets."""
    if not spread:
        return 1
    magnitude = 10.0 ** math.floor(math.log10(spread))
    return min((factor * magnitude for factor in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / spread)))
