"""What follows a cause. A night is dated by its morning, so it comes before its own date's training and tags."""

from collections import Counter

from mcpgateway import results
from mcpgateway.analyses import outcomes
from mcpgateway.analyses.findings import report
from mcpgateway.analyses.wording import Asked
from mcpgateway.registry import Call, Result
from wearables.analysis import questions
from wearables.analysis.regression import Outcome, Week
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.metrics import VOLUME
from wearables.queries import cycle
from wearables.queries.causes import LATE_WORKOUT, Cause
from wearables.queries.conditions import BEDTIME, cause_named, part_of_day
from wearables.queries.series import Series

ORDINALS = ("second", "third", "fourth", "fifth")
MOSTLY = 0.6


def effect(call: Call) -> Result:
    span, sent = call.past_span, call["lags"]
    around = Span(span.start - (1 if sent is None else max(sent, 1)) * DAY, span.end)
    least_days = questions.DOSE_DAYS_FOR_LAGS if (sent or 1) > 1 else questions.DOSE_DAYS
    cause = cause_named(call.who, call["cause"], around, call["sport_type"], least_days)

    def is_enough(own: Series) -> bool:
        lags = _lags(call, cause, part_of_day(own.metric))
        findings = questions.effect(Outcome(own.on_a_line), cause.by_day, is_yes_no=cause.is_yes_no, lags=lags)
        return not any(each.shortfall for each in findings)

    sport_is_used = cause.name == LATE_WORKOUT or not cause.keys.isdisjoint(VOLUME)
    loaded = outcomes.load(call, span, is_enough, sport_is_used=sport_is_used)
    is_cycle = any(
        word in cause.name.lower().replace("=", " ").split() for word in (*cycle.PERIOD_TAGS, "menstrual_phase")
    )
    week: Week = "none" if cause.is_of_the_week else "weekdays"
    asked, used = [], set()
    for series, outcome in outcomes.of(call, loaded, cause.beside, allow_for_cycle=not is_cycle):
        if series.metric.key in cause.keys:
            call.notes.append(f"{series.metric.key} is not tested, since it is part of the cause.")
            continue
        part = part_of_day(series.metric)
        lags = _lags(call, cause, part)
        findings = questions.effect(outcome, cause.by_day, is_yes_no=cause.is_yes_no, lags=lags, week=week)
        for lag, finding in enumerate(findings, min(lags, 1)):
            asked.append(Asked(series, finding, _setting(cause, part, lag), "effect", None if lags == 1 else lag))
            used |= {day - lag * DAY for day in span}
    if not asked:
        raise UserError(f"{cause.name} cannot be tested against itself: pass other metrics.")
    loaded.provenance.add(cause.provenance)
    call.notes.extend(_weekday_notes(cause))
    loaded.provenance.notes.append(outcomes.ASSOCIATION)
    call.notes[:] = dict.fromkeys(call.notes)
    times = {"days_with_cause": int(sum(cause.by_day.get(day, 0) for day in used))} if cause.is_yes_no else {}
    body = {"cause": cause.name, **times, "period": results.period(span), "results": report(asked)}
    return results.answer(call.who, body, loaded.provenance)


def _weekday_notes(cause: Cause) -> list[str]:
    """Like weekdays are compared, so a cause that fills one weekday leaves little to compare."""
    days = [day for day, value in cause.by_day.items() if value]
    if not cause.is_yes_no or cause.is_of_the_week or len(days) < questions.TAG_NIGHTS:
        return []
    weekday, count = Counter(f"{day:%A}" for day in days).most_common(1)[0]
    if count < MOSTLY * max(len(days), sum(f"{day:%A}" == weekday for day in cause.by_day)):
        return []
    return [
        f"The cause is hard to tell from the weekday, since it comes on most {weekday}s and few other days. A longer "
        "range helps, or a plain metric such as load as the cause, which uses every day."
    ]


def _follows_on_the_same_date(cause: Cause, part: str) -> bool:
    return (cause.part, part) in {("night", "morning"), ("night", "day"), ("morning", "day")}


def _lags(call: Call, cause: Cause, part: str) -> int:
    sent: int | None = call["lags"]
    if cause.part == BEDTIME:
        return sent or 1
    if cause.picks_dates:
        return sent or 0
    if _follows_on_the_same_date(cause, part):
        # For a plain metric the default has always been 1, and callers rely on it.
        lags = int(not cause.is_yes_no) if sent is None else sent
        if lags:
            call.notes.append(f"The {part} straight after a {cause.part} has the same date: pass lags=0 to test that.")
        return lags
    if sent == 0 and part != cause.part:
        call.notes.append(
            f"With lags=0 the {part} comes before the cause, so it cannot be its effect: lags=1 is the {part} after."
        )
    return 1 if sent is None else sent


def _setting(cause: Cause, part: str, lag: int) -> str:
    """Counts from the cause as a person would, and not in dates."""
    if cause.picks_dates:
        return f"On {part}s {f'dated {lag} after a date ' if lag else ''}with {cause.name}"
    is_own_night = cause.part == BEDTIME and part == "night"
    count = lag - is_own_night + _follows_on_the_same_date(cause, part)
    if count:
        return f"On {f'the {ORDINALS[count - 2]} {part}' if count > 1 else f'{part}s'} after {cause.wording}"
    if cause.part not in (part, BEDTIME):
        return f"On the {part} before {cause.wording}"
    return f"On {cause.wording}" if cause.wording.startswith(f"a {part} ") else f"On the day of {cause.wording}"
