"""What `analyze_effect` can take as a cause, as a value for each day on which it is known."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from wearables.access import Authorised
from wearables.analysis.sports import is_kind_of
from wearables.basics.days import DAY, Span, describe, intersect, merge, runs, subtract
from wearables.basics.text import quoted
from wearables.providers.registry import provider_of
from wearables.queries import activities, daily, journal, scoring, tags
from wearables.queries.gaps import Provenance, synced_days_of
from wearables.queries.series import Daily
from wearables.sync.demand import Needs

LATE_WORKOUT = "late_workout"
LATE_HOUR = 20
SMALL_HOURS_END_MIN = 4 * 60
SETTLING_MIN = 30
NOT_WORKOUTS = ("walking", "Walk", "houseWork", "yardwork")
UNTAGGED = "Untagged days count as days it did not happen, so forgetting to tag weakens the estimate."


@dataclass(frozen=True)
class Cause:
    name: str
    wording: str
    """Completes "Nights after ..."."""
    by_day: dict[date, float]
    is_yes_no: bool
    provenance: Provenance
    beside: list[dict[date, float]] = field(default_factory=list)
    """What goes with it and must be allowed for, by the night that follows."""
    part: str = "day"
    """The part of its date to which it belongs: day, night or morning. A bedtime is dated by its evening."""
    keys: frozenset[str] = frozenset()
    """The metrics that it is made of."""
    is_of_the_week: bool = False
    """It follows from the weekday alone."""
    picks_dates: bool = False
    """It measures nothing on its own date, so it marks the very dates to test, as a filter does."""


def _synced(who: Authorised, sources: Needs, span: Span) -> list[date]:
    return [day for run in intersect(synced_days_of(who, sources), [span]) for day in run]


def tag_key(name: str) -> str:
    plain = unicodedata.normalize("NFKD", re.sub(r"(?i)^tag[_ ](generic[_ ]|sleep[_ ])?", "", name)).casefold()
    # Symbols stay, since an emoji may be the whole tag, or all that tells two apart.
    kept = "".join(character for character in plain if unicodedata.category(character)[0] in "LNS")
    return kept.removesuffix("s") or plain.strip()


def own_tags(who: Authorised) -> Counter[str]:
    """By every spelling."""
    return Counter(name for name, _ in tags.uses(who))


def tagged_days(who: Authorised) -> Counter[str]:
    """On how many days each tag began, by its commonest spelling, however many sources have it."""
    uses = tags.uses(who)
    keys = {name: tag_key(name) for name, _ in Counter(name for name, _ in uses).most_common()}
    spelling = {key: name for name, key in reversed(keys.items())}
    return Counter(spelling[key] for key, _ in dict.fromkeys((keys[name], day) for name, day in uses))


def evening_of(stamp: str, day: date, nights: Daily) -> date:
    """What is logged after midnight but before sleep belongs to the evening before. Midnight itself means all day."""
    if not stamp:
        return day
    moment = datetime.fromisoformat(stamp)
    minute, day = moment.hour * 60 + moment.minute, moment.date()
    bedtime, woke = nights.number("bedtime", day), nights.number("wake_time", day)
    until = bedtime + SETTLING_MIN if bedtime is not None and woke is not None and bedtime < woke else 0
    return day - DAY if 0 < minute < min(max(until, SMALL_HOURS_END_MIN), woke or math.inf) else day


def _judged_days(who: Authorised, name: str, span: Span) -> tuple[dict[date, float], list[str]]:
    """The days on which a tag's absence says something, with notes. Only a source that has it can tell them."""
    rows, by_pk = tags.with_noes(who), {each.pk: each for each in who.connections}
    spellings = [each for each in rows.values_list("name", flat=True).distinct() if tag_key(each) == tag_key(name)]
    asked, logged, notes = set[date](), [], []
    for pk, collection in set(rows.filter(name__in=spellings).values_list("connection", "document__collection")):
        provider = provider_of(by_pk[pk])
        if provider.collections[collection].is_answered:
            answers = rows.filter(connection=pk, document__collection=collection, name__in=spellings)
            asked.update(answers.filter(start_day__range=(span.start, span.end)).values_list("start_day", flat=True))
            notes = ["Days on which the journal's question was not answered are left out, not counted as No."]
        else:
            logged.append((by_pk[pk], next(each for each in provider.in_role("tags") if not each.is_answered)))
    if logged:
        began = min(rows.filter(connection__in=dict(logged)).values_list("start_day", flat=True)) - DAY
        asked.update(day for day in _synced(who, logged, span) if day >= began)
        notes = [UNTAGGED]
        if began > span.start:
            notes.append(f"Days before {began} are left out, since nothing at all was tagged then.")
    uses = journal.uses(who)
    spellings = [each for each in {each for each, _ in uses} if tag_key(each) == tag_key(name)]
    if noted := [days for each, days in uses if each in spellings]:
        is_only_noted, today = not asked, who.athlete.today()
        past = Span(span.start, min(span.end, today))
        kept = journal.kept_days((days for _, days in uses), today)
        asked.update(day for run in intersect(merge(kept + noted), [past]) for day in run)
        notes = [UNTAGGED, *_journal_notes(subtract([past], runs(asked)), is_only_noted=is_only_noted)]
        if is_only_noted and asked and (noted[0].start - min(asked)).days > journal.LONGEST_PAUSE_DAYS:
            notes.append(f"This tag was first noted on {noted[0].start}: if it went unnoted before, start there.")
    return dict.fromkeys(sorted(asked), 0.0), notes


def _journal_notes(left_out: list[Span], *, is_only_noted: bool) -> list[str]:
    rule = (
        "A day with no entry counts only while the journal was kept: from its first entry until "
        f"{journal.DAYS_AFTER_USE} days after its last, or into a pause of over {journal.LONGEST_PAUSE_DAYS} days."
    )
    rule += "" if is_only_noted else " Days that a source with this tag accounts for count too."
    return [f"{rule} Left out: {describe(left_out)}." if left_out else rule]


def tagged(who: Authorised, name: str, span: Span) -> Cause | None:
    spellings = [each for each, _ in own_tags(who).most_common() if tag_key(each) == tag_key(name)]
    if not spellings:
        return None
    around = Span(span.start, span.end + DAY)
    provenance = tags.refreshed(who, around)
    nights = daily.without_notes(who, ["bedtime", "wake_time"], around)
    by_day, notes = _judged_days(who, name, span)
    for tag in tags.stored_in(who, around, names=spellings):
        first = evening_of(tag.start_time, tag.start_day, nights)
        is_point = tag.end_day == tag.start_day and not tag.end_time
        last = first if is_point else evening_of(tag.end_time, tag.end_day or span.end, nights)
        by_day |= {day: 1.0 for day in Span(max(first, span.start), min(max(first, last), span.end)) if day in by_day}
    provenance.notes = [note for note in provenance.notes if note != tags.CYCLE_NOTE] + notes
    return Cause(spellings[0], f"the tag {quoted(spellings[0])}", by_day, True, provenance)


def training_is_synced(who: Authorised, span: Span) -> bool:
    return len(_synced(who, activities.counted_sources(who), span)) == span.days


def late_workouts(who: Authorised, span: Span, sport: str | None) -> Cause:
    found = activities.in_span(who, span)
    by_day = dict.fromkeys(_synced(who, activities.counted_sources(who), span), 0.0)
    loads: dict[date, float] = defaultdict(float)
    late = defaultdict(list)
    for activity in found.recorded + [each for each in found.detected if each.sport not in NOT_WORKOUTS]:
        start = datetime.fromisoformat(activity.start_local)
        day = (start - timedelta(minutes=SMALL_HOURS_END_MIN)).date()
        loads[day + DAY] += activity.load or 0
        end = start + timedelta(seconds=activity.elapsed_s or activity.moving_s or 0)
        if day in by_day and end > datetime.combine(day, time(LATE_HOUR)):
            late[day].append(activity.sport)
    for day, sports in late.items():
        if not sport or any(is_kind_of(each, sport) for each in sports):
            by_day[day] = 1.0
        else:
            del by_day[day]
    if sport:
        found.provenance.notes.append("Days with a late workout of another sport only are left out.")
    for activity in found.recorded:
        end_is_unknown = "time" in activity.ignored and not by_day.get(activity.day)
        if activity.is_stub or end_is_unknown:
            by_day.pop(activity.day, None)
    found.provenance.notes += activities.withheld_notes(found.recorded, "so their days are left out")
    if any(loads.values()):
        found.provenance.notes.append("The day's training load is allowed for, so this is about the hour alone.")
        found.provenance.notes += scoring.notes(found.recorded)
    kind = f" of type {quoted(sport)}" if sport else ""
    return Cause(
        LATE_WORKOUT, f"a workout{kind} that ended after {LATE_HOUR}:00", by_day, True, found.provenance, [loads]
    )
