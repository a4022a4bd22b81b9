"""One athlete's day: its night, its verdict, and what came before it."""

from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.analysis.nights import NightRecord
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.models import Activity, JournalEntry
from wearables.queries import activities, causes, daily, feeds, journal, marks, readiness, roles, scoring, tags
from wearables.queries.gaps import Provenance
from wearables.queries.series import Daily
from wearables.queries.verdict import DAY_KEYS, Verdict, verdict_on

DAYS_BEFORE = 3
MOST_TAGS, MOST_NOTED = 30, 10
# Oura itself marks a contributor below this for attention.
WEAK_CONTRIBUTOR = 70


@dataclass(frozen=True)
class LeadUp:
    training: list[Activity] | None
    """None where there seems to be none, but those days are not synced."""
    tags: list[tuple[tags.Logged, date]] | None
    """Each with its evening. None without a source of tags or a journal."""
    noted_that_day: list[JournalEntry]
    """They came after the night, but may tell of it."""
    clock_shift_h: float


def night_record(who: Authorised, day: date, figures: Daily) -> NightRecord | None:
    """Its stages and curves, from the device that gave its bedtime. None where that gives only a night's totals."""
    if "bedtime" not in figures.series:
        return None
    feed = feeds.named(who, figures.series["bedtime"].as_of(day))
    if feed.provider.night:
        return feed.provider.night(feed.connection, day, feed.guest)
    if (home := feed.provider.collection_of("bedtime")) and home.night:
        documents = feed.connection.documents.filter(collection=home.name, day=day, superseded=False)
        return home.night([document.payload for document in documents])
    return None


def judged(who: Authorised, day: date) -> tuple[Verdict, Provenance]:
    if not who.connections:
        lacking = daily.no_source(who, ["avg_hrv"])
        if not journal.uses(who):
            raise UserError(lacking)
        nothing = Daily(Span(day, day), {}, Provenance([JournalEntry.SOURCE], notes=[lacking]))
        return verdict_on(who, day, nothing, nothing), nothing.provenance
    of_marks = marks.refreshed(who, Span(day, day))
    history, of_the_day = readiness.history_until(who, day), daily.load_if_any(who, DAY_KEYS, Span(day, day))
    history.provenance.add(of_marks)
    return verdict_on(who, day, history, of_the_day), history.provenance


def weakest(scores: dict[str, float]) -> dict[str, float]:
    return {key: score for score, key in sorted((v, k) for k, v in scores.items() if v < WEAK_CONTRIBUTOR)[:4]}


def lead_up(who: Authorised, day: date, provenance: Provenance) -> LeadUp:
    before = Span.ending(day - DAY, DAYS_BEFORE)
    training = logged = None
    if roles.playing(who, "activities"):
        found = activities.in_span(who, before)
        provenance.add(found.provenance)
        provenance.notes += activities.withheld_notes(found.recorded, "so training before this day is understated")
        # Where fitness is worked out here, its notes cover these days too.
        is_told = any(note.startswith(scoring.WORKED_OUT) for note in provenance.notes)
        provenance.notes += [] if is_told else scoring.notes(found.recorded)
        training = found.newest_first if found.newest_first or causes.training_is_synced(who, before) else None
    nights = daily.without_notes(who, ["bedtime", "wake_time", "utc_offset_h"], Span(before.start - DAY, day))
    if tags.can_be_read(who):
        provenance.add(tags.refreshed(who, Span(before.start, day)))
        logged = _tags_before(who, Span(before.start, day), nights)
    noted = [entry for entry in journal.entries(who, Span(day, day)) if entry.start_day == day]
    if len(logged or ()) > MOST_TAGS or len(noted) > MOST_NOTED:
        provenance.notes.append("Only the latest tags are listed: get_tags has them all.")
    offsets = list(nights.series["utc_offset_h"].numbers.values()) if "utc_offset_h" in nights.series else []
    shift_h = offsets[-1] - offsets[0] if offsets else 0
    return LeadUp(training, logged and logged[-MOST_TAGS:], noted[-MOST_NOTED:], shift_h)


def _tags_before(who: Authorised, span: Span, nights: Daily) -> list[tuple[tags.Logged, date]]:
    """An entry that only repeats a source's tag is left out."""
    dated = [(tag, causes.evening_of(tag.start_time, tag.start_day, nights)) for tag in tags.stored_in(who, span)]
    of_sources = {(causes.tag_key(tag.name), evening) for tag, evening in dated if not isinstance(tag, JournalEntry)}

    def repeats(tag: tags.Logged) -> bool:
        is_bare = isinstance(tag, JournalEntry) and tag.end_day == tag.start_day and not tags.comment_of(who, tag)
        return is_bare and (causes.tag_key(tag.name), tag.start_day) in of_sources

    return [(tag, evening) for tag, evening in dated if evening < span.end and not repeats(tag)]
