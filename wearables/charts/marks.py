"""What is marked along a chart of days. All of it comes by the queries that tools use, so after sharing."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from wearables.access import Authorised
from wearables.basics.days import DAY, Span
from wearables.charts.description import Mark
from wearables.queries import charts, daily, extent, readiness, tags
from wearables.queries.series import Series

# Each flag takes five baselines to work out.
FLAGGED_DAYS, MOST_TAGS, LONGEST_LABEL = 400, 400, 80
FLAGGING = [key for name, keys in readiness.SIGNALS.items() if name != "sleep" for key in keys]
Found = tuple[Any, date, date, str]


def of_days(who: Authorised, span: Span, series: Sequence[Series]) -> tuple[list[Mark], list[str]]:
    """With notes on what is left unmarked."""
    today = who.athlete.today()
    judged = Span(max(span.start, min(span.end, today) - (FLAGGED_DAYS - 1) * DAY), min(span.end, today))
    tagged, notes = list(_tags(who, span)), []
    found: list[Found] = [*_changes(series), *_flags(who, judged), *tagged[-MOST_TAGS:]]
    found += [("race", day, day, name or "Race") for day, name in charts.races_in(who, span).items()]
    if span.start < today < span.end:
        found.append(("today", today, today, "Today"))
    if judged.start > span.start and extent.has_nights(who):
        notes.append(f"Flags are marked from {judged.start} on.")
    if len(tagged) > MOST_TAGS:
        notes.append(f"Only the latest {MOST_TAGS} tags are marked.")
    marks: list[Mark] = [
        {
            "kind": kind,
            "at": max((first - span.start).days, 0),
            "until": (min(last, span.end) - span.start).days,
            "label": label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…",
        }
        for kind, first, last, label in dict.fromkeys(found)
    ]
    return marks, notes


def _changes(series: Sequence[Series]) -> Iterator[Found]:
    for stretch in (stretch for each in series for stretch in each.stretches[1:]):
        yield "device", stretch.span.start, stretch.span.start, f"Changed to {stretch.device}"


def _flags(who: Authorised, span: Span) -> Iterator[Found]:
    if span.days < 1:
        return
    before = Span(span.start - readiness.HISTORY_DAYS * DAY, span.end)
    for night in readiness.nights_in(who, span, daily.without_notes(who, FLAGGING, before)):
        if night.assessment.is_flagged:
            yield "flag", night.day, night.day, f"Flagged: {night.finding}"


def _tags(who: Authorised, span: Span) -> Iterator[Found]:
    for tag in tags.stored_in(who, span):
        comment = tags.comment_of(who, tag)
        last = tag.end_day or max(tag.start_day, who.athlete.today())
        yield "tag", tag.start_day, last, f"{tag.name}: {comment}" if comment else tag.name
