"""A day's verdict and its context, under the same keys in every tool."""

from datetime import date

from mcpgateway import results
from mcpgateway.registry import Result
from mcpgateway.results import rounded, scaled
from wearables.access import Authorised
from wearables.analysis.shown import shown
from wearables.analysis.week import WeeklyHrv
from wearables.basics.days import Span
from wearables.metrics import CATALOGUE
from wearables.models import JournalEntry
from wearables.queries import daily, events, one_day, readiness, stand_ins, tags
from wearables.queries.gaps import Provenance
from wearables.queries.verdict import Verdict

RATINGS = ("sleep_quality", "mood", "motivation", "soreness", "fatigue_rating", "stress_rating", "injury")


def weekly_hrv(hrv: WeeklyHrv | None) -> Result:
    """Always the same keys, so that it can be part of a table's row."""
    value, normal = (rounded(hrv.value, 1), hrv.normal) if hrv else (None, None)
    is_sdnn = hrv is not None and hrv.metric.key == "hrv_sdnn"
    return {
        "hrv_7d": None if is_sdnn else value,
        "hrv_sdnn_7d": value if is_sdnn else None,
        "hrv_7d_range": [rounded(normal.low, 1), rounded(normal.high, 1)] if normal else None,
        "hrv_7d_status": (hrv.position or "no baseline yet") if hrv else None,
    }


def week(verdict: Verdict) -> Result:
    has_figures = verdict.hrv is not None or verdict.sleep_debt_h is not None
    figures = {
        "nights_judged": verdict.judged_nights,
        "flagged_nights": verdict.flagged_days,
        "as_of": verdict.latest_night if has_figures and verdict.latest_night != verdict.day else None,
        **weekly_hrv(verdict.hrv),
        "sleep_debt_h": rounded(verdict.sleep_debt_h, 1),
        "sleep_need_h": None if verdict.sleep_debt_h is None else rounded(verdict.sleep_need_h, 2),
    }
    return results.compact(figures)


def of_day(verdict: Verdict) -> Result:
    night = verdict.night
    body = {
        "date": verdict.day,
        "recovery": verdict.recovery,
        "flag": verdict.is_flagged,
        "summary": verdict.summary,
        "stayed_normal": night.normal,
        "cycle_phase": {True: "luteal", False: "not luteal", None: None}[night.is_luteal],
        "possible_reason": readiness.CYCLE_REASON if night.may_be_cycle else None,
        "last_night": {signal.metric.key: _figures(signal) for signal in night.signals},
        "week": week(verdict),
    }
    said = [
        results.compact(
            {"mark": mark.kind, "name": mark.name, "from": mark.first_day, "to": mark.last_day or "ongoing"}
        )
        for mark in verdict.marks_today
    ]
    return results.compact(body) | {"marks": said}


def _figures(signal: readiness.Signal) -> Result:
    metric, baseline = signal.metric, signal.baseline
    figures: Result = {"value": shown(metric, signal.value), "unit": metric.unit, "source": signal.source}
    figures |= results.compact({"device": signal.guest})
    if baseline is None:
        return figures | {"status": "no baseline yet"}
    usual_range = [shown(metric, baseline.low), shown(metric, baseline.high)]
    return figures | {"usual": shown(metric, baseline.usual), "usual_range": usual_range, "status": signal.position}


def values_on(who: Authorised, day: date, keys: list[str], provenance: Provenance) -> Result:
    loaded = daily.load_if_any(who, [*stand_ins.as_measured(who, keys, only_alike=True), *RATINGS], Span(day, day))
    provenance.add(loaded.provenance)
    figures = results.compact(loaded.shown_on(day))
    ratings = {key: _rating(key, figures.pop(key)) for key in RATINGS if key in figures}
    return figures | results.compact({"own_ratings": ratings})


def _rating(key: str, value: object) -> str:
    steps = CATALOGUE[key].unit.split(", ")
    return next((step for step in steps if step.startswith(f"{value} ")), str(value)) + " (lower is better)"


def session(entry: events.Entry) -> Result:
    event = entry.event
    return results.compact(
        {
            "name": event.name,
            "type": event.sport,
            "race": event.category if event.category in events.RACES else None,
            "moving_min": scaled(entry.moving_s, 60, 0),
            "load": rounded(entry.load),
            "status": entry.outcome,
        }
    )


def _tag(who: Authorised, tag: tags.Logged, evening: date | None = None) -> Result:
    told: Result = {"name": tag.name, "evening_of": evening, "comment": tags.comment_of(who, tag)}
    if isinstance(tag, JournalEntry):
        told |= {"until": tag.end_day if tag.end_day > tag.start_day else None, "source": tag.SOURCE}
    return results.compact(told)


def lead_up(who: Authorised, found: one_day.LeadUp) -> Result:
    training = [
        results.compact(
            {
                "start": each.start_local[:16],
                "type": "withheld" if each.is_stub else each.sport,
                "moving_min": scaled(each.duration_s, 60, 0),
                "load": rounded(each.load),
            }
        )
        for each in (found.training or [])[:20]
    ]
    body: Result = {"training_before": "unknown: not synced" if found.training is None else training}
    if found.tags is not None:
        body["tags_before"] = [_tag(who, tag, evening) for tag, evening in found.tags]
    if found.noted_that_day:
        body["noted_that_day"] = [_tag(who, entry) for entry in found.noted_that_day]
    if shift := found.clock_shift_h:
        days = one_day.DAYS_BEFORE + 1
        body["travel"] = f"the local clock moved {shift:+g} h in the last {days} days, by travel or a clock change"
    return body
