"""The journal's entries as lines of this server's export."""

from collections.abc import Iterator
from typing import Annotated, Self
from uuid import UUID

from django.utils import timezone
from pydantic import AfterValidator, AwareDatetime, model_validator

from wearables.basics.days import DAY, Span
from wearables.models import Athlete, JournalEntry
from wearables.people import journal
from wearables.providers.records import Day, Shape


class ExportedEntry(Shape):
    uid: UUID
    name: Annotated[str, AfterValidator(journal.read_tag)]
    comment: Annotated[str, AfterValidator(journal.read_comment)]
    start_day: Day
    end_day: Day
    edited_at: AwareDatetime

    @model_validator(mode="after")
    def _has_possible_days(self) -> Self:
        # Today, in whichever zone is furthest ahead.
        journal.check_first_day(self.start_day, timezone.now().date() + DAY)
        journal.check_length(Span(self.start_day, self.end_day))
        return self

    def as_entry(self) -> JournalEntry:
        return JournalEntry(**self.model_dump() | {"edited_at": min(self.edited_at, timezone.now())})


def lines(athlete: Athlete) -> Iterator[str]:
    for row in athlete.journal.order_by("start_day", "pk").values(*ExportedEntry.model_fields):
        yield ExportedEntry.model_construct(**row).model_dump_json() + "\n"
