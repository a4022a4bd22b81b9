"""Change over time: along a range, between two periods, or at a date to be found."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from mcpgateway import results
from mcpgateway.analyses import outcomes
from mcpgateway.analyses.findings import report
from mcpgateway.analyses.wording import Asked, Kind, delay_of
from mcpgateway.dates import read_date, read_period
from mcpgateway.registry import Call, Result
from wearables.analysis import questions
from wearables.analysis.regression import Finding, Outcome
from wearables.basics.days import DAY, Span, intersect
from wearables.basics.errors import UserError
from wearables.queries.series import Series

USUAL_DAYS = 28
PERIODS = ("first_start", "first_end", "second_start", "second_end")
RANGE = ("days_back", "start_date", "end_date")


def trend(call: Call) -> Result:
    return _over(call, call.past_span, questions.trend, "trend")


def compare(call: Call) -> Result:
    ways = [sent[0] for way in (("change_date",), PERIODS, RANGE) if (sent := [n for n in way if n in call.sent])]
    if "change_date" in ways and call.sent.isdisjoint({*PERIODS, "start_date", "end_date"}):
        if "days_back" in call.sent:
            call.notes.append("days_back is ignored: days sets the length of each side.")
        return _around(call)
    if call.sent.intersection(PERIODS) and call.sent.isdisjoint({"change_date", "start_date", "end_date"}):
        call.notes.extend(
            f"{name} is ignored, since the periods are given." for name in ("days", "days_back") if name in call.sent
        )
        return _between(call)
    if len(ways) > 1:
        raise UserError(
            f"{ways[0]} and {ways[1]} ask different questions: pass change_date, or {', '.join(PERIODS)}, "
            "or only a range in which to search for the date."
        )
    return _search(call)


def _over(call: Call, span: Span, question: Callable[[Outcome], Finding], kind: Kind) -> Result:
    loaded = outcomes.load(call, span, lambda own: not questions.slope(Outcome(own.on_a_line)).shortfall)
    earlier = outcomes.earlier(call.who, loaded, questions.EARLIER_DAYS)
    setting = "At the end of the range against its start"
    asked = [
        Asked(series, question(replace(outcome, earlier=earlier.get(series.metric.key, {}))), setting, kind)
        for series, outcome in outcomes.of(call, loaded)
    ]
    return results.answer(call.who, {"period": results.period(span), "results": report(asked)}, loaded.provenance)


def _search(call: Call) -> Result:
    span = call.past_span
    if call["days"] and call.sent.isdisjoint(RANGE):
        span = Span.ending(span.end, call["days"])
        call.notes.append("With no change_date, days is the length of the range searched.")
    elif call["days"]:
        call.notes.append("days is ignored, since there is no change_date.")
    call.notes.append(
        "Every date was tried, and verdicts allow for that; passing a date found here as change_date would not. "
        "Only each metric's clearest step is given: narrow the range to look for another."
    )
    return _over(call, span, questions.search, "search")


def _around(call: Call) -> Result:
    today, days = call.who.athlete.today(), call["days"] or USUAL_DAYS
    change = read_date("change_date", call["change_date"], today)
    if change > today:
        raise UserError(f"change_date is in the future: for {call.who.athlete}, today is {today}.")

    def sides_of(series: Series) -> dict[str, Span]:
        first = change + delay_of(series.metric)
        return {"before": Span.ending(first - DAY, days), "after": Span(first, min(first + (days - 1) * DAY, today))}

    span = Span(change - days * DAY, min(change + days * DAY, today))
    loaded = outcomes.load(call, span, lambda own: _has_both(own, sides_of(own)))
    asked = []
    for series, outcome in outcomes.of(call, loaded):
        sides = sides_of(series)
        asked.append(Asked(series, questions.step(outcome, sides), f"After {change} against before", "step"))
    loaded.provenance.notes.append(outcomes.ASSOCIATION)
    body = {"change_date": change, "period": results.period(loaded.span), "results": report(asked)}
    return results.answer(call.who, body, loaded.provenance)


def _has_both(series: Series, periods: dict[str, Span]) -> bool:
    return not questions.step(Outcome(series.on_a_line), periods).shortfall


def _between(call: Call) -> Result:
    today = call.who.athlete.today()
    second = _period(call, "second", today, today)
    first = _period(call, "first", today, second.start - DAY)
    if shared := intersect([first], [second]):
        raise UserError(
            f"The periods overlap on {shared[0]}, and a day cannot count for both: the first is {first} and the second "
            f"{second}. End one before the other starts."
        )
    earlier, later = sorted((first, second))
    periods, setting = {"first": first, "second": second}, f"In {second} against {first}"
    loaded = outcomes.load(call, Span(earlier.start, later.end), lambda own: _has_both(own, periods))
    kind: Kind = "step" if (later.start - earlier.end).days <= questions.STEP_DAYS else "apart"
    asked = [
        Asked(series, questions.step(outcome, periods), setting, kind) for series, outcome in outcomes.of(call, loaded)
    ]
    if loaded.provenance.notes and later.start - earlier.end > DAY:
        loaded.provenance.notes.append("Missing days are also named between the periods, where they do not matter.")
    loaded.provenance.notes.append(outcomes.ASSOCIATION)
    body = {name: results.period(span) for name, span in periods.items()} | {"results": report(asked)}
    return results.answer(call.who, body, loaded.provenance)


def _period(call: Call, name: str, today: date, usual_end: date) -> Span:
    start_name, end_name = f"{name}_start", f"{name}_end"
    if not call[start_name]:
        raise UserError(f"{start_name} is missing: two periods need {', '.join(PERIODS)}.")
    start = read_period(start_name, call[start_name], today)
    if start.start > today:
        raise UserError(f"{start_name} is in the future: for {call.who.athlete}, today is {today}.")
    implied_end = start.end if start.days > 1 else usual_end
    end = read_date(end_name, call[end_name], today) if call[end_name] else implied_end
    if end < start.start:
        raise UserError(
            f"The {name} period would end on {end}, before its start, {start.start}: pass a later {end_name}."
        )
    if end > today:
        call.notes.append(f"The {name} period ends today, {today}: nothing later has been measured.")
    return Span(start.start, min(end, today))
