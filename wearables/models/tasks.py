from django.db import models
from django.utils import timezone

from wearables.basics.advice import RESTART, unless_desktop
from wearables.models.people import Athlete, User


class Task(models.Model):
    """Long work that writes. See `wearables.tasks`."""

    class Kind(models.TextChoices):
        IMPORT = "import", "Import"
        UNDO = "undo", "Undo of an import"
        REBUILD = "rebuild", "Rebuild"
        REGROUP = "regroup", "Change of time zone"
        CLEAR = "clear", "Clearing of the cache"
        ERASE = "erase", "Removal of erased data from the disk"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    # These complete something that has taken effect already.
    BINDING = (Kind.REGROUP, Kind.ERASE)

    kind = models.CharField(max_length=10, choices=Kind)
    athlete = models.ForeignKey(Athlete, models.CASCADE, null=True, related_name="tasks")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    """Who asked for it in the browser."""
    file_name = models.CharField(max_length=200, blank=True)
    upload = models.CharField(max_length=32, blank=True)
    """Its folder in DATA_DIR/uploads."""
    arguments = models.JSONField(default=dict)
    is_attended = models.BooleanField(default=False)
    """Only the command that queued it can carry it out."""
    at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    holder = models.CharField(max_length=32, blank=True)
    held_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    step = models.CharField(max_length=200, blank=True)
    step_done = models.FloatField(default=0)
    outcome = models.JSONField(default=list)
    """Lines, of which the last sums it up."""
    is_seen = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["athlete"], condition=models.Q(state="running"), name="one_task_at_a_time")
        ]

    def __str__(self) -> str:
        subject = f" of {self.file_name}" if self.file_name else ""
        return f"{self.get_kind_display()}{subject}" + (f" for {self.athlete}" if self.athlete else "")

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def can_be_cancelled(self) -> bool:
        return self.is_unfinished and self.kind not in self.BINDING

    @property
    def status(self) -> str:
        if self.is_unfinished:
            return (self.step or "Starting") if self.state == self.State.RUNNING else "Waiting its turn"
        if (self.kind, self.state) == (self.Kind.REGROUP, self.State.FAILED):
            remedy = unless_desktop("the operator should run rebuild", f"{RESTART}, which tries again")
            return f"It failed, so some days still follow the former zone: {remedy}."
        return str(self.outcome[-1]) if self.outcome else self.get_state_display()
