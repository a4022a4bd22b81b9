import uuid

from django.db import models
from django.utils import timezone

from wearables.basics.cycle import is_cycle_comment, is_cycle_tag
from wearables.models.people import Athlete


class JournalEntry(models.Model):
    """What an athlete or their coach noted. It reads as a `Tag` does, but is the only copy, and of no source."""

    SOURCE = "journal"
    kind, start_time, end_time = "tag", "", ""

    athlete = models.ForeignKey(Athlete, models.CASCADE, related_name="journal", db_index=False)
    uid = models.UUIDField(default=uuid.uuid4)
    """Stays the same through edits and exports."""
    name = models.CharField(max_length=100)
    comment = models.TextField(blank=True)
    start_day = models.DateField()
    end_day = models.DateField()
    edited_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["athlete", "uid"], name="one_journal_entry")]
        indexes = [models.Index(fields=["athlete", "end_day"], name="journal_by_day")]

    def __str__(self) -> str:
        return f"journal entry {self.pk}"

    # Not stored, since no rebuild would bring them up to a later word list.
    @property
    def about_cycle(self) -> bool:
        return is_cycle_tag(self.name)

    @property
    def comment_about_cycle(self) -> bool:
        return is_cycle_comment(self.comment)
