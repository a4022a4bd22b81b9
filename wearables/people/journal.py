"""Writing in an athlete's journal. `wearables.queries.journal` reads it."""

from collections.abc import Iterable
from datetime import date

from django.db import transaction
from django.utils import timezone

from wearables.access import sharing
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.basics.text import clean, name_key
from wearables.models import Athlete, JournalEntry

LONGEST_TAG, LONGEST_COMMENT, MOST_DAYS = 60, 500, 366
EARLIEST_DAY = date(2000, 1, 1)


def read_tag(text: str) -> str:
    if name := _within(text, LONGEST_TAG, "A tag", "put the rest in the comment"):
        return name
    raise UserError("Give a tag, such as alcohol or late meal.")


def read_comment(text: str) -> str:
    return _within(text, LONGEST_COMMENT, "A comment", "shorten it, or make two entries")


def _within(text: str, limit: int, what: str, remedy: str) -> str:
    line = clean(text, len(text) + 1)
    if len(line) > limit:
        raise UserError(f"{what} can have {limit} characters, and this has {len(line):,}: {remedy}.")
    return line


def check_first_day(day: date, today: date) -> None:
    # Someone who has flown east can be a day ahead of their own zone.
    if not EARLIEST_DAY <= day <= today + DAY:
        problem = f"before {EARLIEST_DAY.year}" if day < EARLIEST_DAY else f"still to come (today is {today})"
        raise UserError(f"{day} is {problem}: check the date.")


def check_length(days: Span) -> None:
    if days.days < 1:
        raise UserError(f"The last day is before the first, {days.start}: correct it, or leave it empty for one day.")
    if days.days > MOST_DAYS:
        raise UserError(
            f"An entry can span {MOST_DAYS} days, and this has {days.days:,}: check the years, or split it."
        )


@transaction.atomic
def add(athlete: Athlete, name: str, days: Span, comment: str = "") -> tuple[JournalEntry, bool]:
    """With whether it is new. It is not if an entry says as much already."""
    sharing.lock(athlete)
    for entry in athlete.journal.filter(start_day__lte=days.start, end_day__gte=days.end):
        if name_key(entry.name) == name_key(name) and comment in ("", entry.comment):
            return entry, False
    return athlete.journal.create(name=name, comment=comment, start_day=days.start, end_day=days.end), True


def change(athlete: Athlete, number: int, name: str, days: Span, comment: str) -> bool:
    """Returns whether the athlete has such an entry."""
    fields = {"name": name, "comment": comment, "start_day": days.start, "end_day": days.end}
    return bool(athlete.journal.filter(pk=number).update(**fields, edited_at=timezone.now()))


def take(athlete: Athlete, exported: Iterable[JournalEntry]) -> int:
    """Of two versions of an entry, the later stays. Returns how many were new or changed. Call it under the lock."""
    here = {entry.uid: entry for entry in athlete.journal.all()}
    said, new, changed = set(map(_content, here.values())), [], 0
    for entry in {each.uid: each for each in exported}.values():
        entry.athlete = athlete
        if _content(entry) in said:
            continue
        if entry.uid not in here:
            new.append(entry)
        elif entry.edited_at > here[entry.uid].edited_at:
            entry.pk = here[entry.uid].pk
            entry.save(force_update=True)
            changed += 1
    return changed + len(JournalEntry.objects.bulk_create(new, batch_size=500))


def _content(entry: JournalEntry) -> tuple[str, str, date, date]:
    return name_key(entry.name), entry.comment, entry.start_day, entry.end_day
