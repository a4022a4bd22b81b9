from datetime import date
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from wearables.basics.days import Span, merge
from wearables.models.people import Athlete, User
from wearables.models.tasks import Task
from wearables.providers import registry

# Raise this when stored documents come to give other rows: the next start then derives everyone's again.
DERIVATION = 3


def current_derivation() -> int:
    return DERIVATION


class InUse(models.Manager["Connection"]):
    def get_queryset(self) -> models.QuerySet["Connection"]:
        return super().get_queryset().filter(athlete__isnull=False)


class Connection(models.Model):
    """One athlete's link to one provider, and the unit that a worker leases.

    One with no athlete is a task's draft or, with no task either, awaits removal. Only `everything` finds those.
    """

    class State(models.TextChoices):
        CONNECTED = "connected"
        RECONNECT_NEEDED = "reconnect_needed"
        DISCONNECTED = "disconnected"
        IMPORTED = "imported"

    if TYPE_CHECKING:
        athlete: Athlete
        athlete_id: int
    else:
        athlete = models.ForeignKey(Athlete, models.CASCADE, null=True, related_name="connections")
    task = models.ForeignKey(Task, models.SET_NULL, null=True, editable=False, related_name="+")
    """While it drafts the next version, nothing else changes this one's records."""
    provider = models.CharField(max_length=16, choices=registry.choices)
    sandbox = models.BooleanField(default=False)
    account_id = models.CharField(max_length=200, blank=True)
    account_name = models.CharField(max_length=100, blank=True, editable=False)
    account_unconfirmed = models.BooleanField(default=False, db_default=False, editable=False)
    """Only a coach's or an athlete's file names the account, so it never decides whom a key connects."""
    credentials = models.TextField(blank=True, editable=False)
    entered_by = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, related_name="+")
    """Who gave the key in the browser."""
    quota_id = models.CharField(max_length=32, blank=True, editable=False)
    """The same for connections that use one key, and so share its quota."""
    ring_fields = models.JSONField(null=True, editable=False)
    """The fields that this source has ever been set to take from the one that it relays. Null until known."""
    state = models.CharField(max_length=20, choices=State, default=State.CONNECTED)

    fault = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)
    paused_until = models.DateTimeField(null=True, blank=True)
    rate_limited = models.BooleanField(default=False)
    next_sync_at = models.DateTimeField(default=timezone.now)
    requested_at = models.DateTimeField(null=True, blank=True)
    lease_owner = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    refreshing_until = models.DateTimeField(null=True, blank=True)
    derivation = models.PositiveIntegerField(default=current_derivation, db_default=0, editable=False)
    """The version of the rules that made its derived rows."""

    is_draft = False
    """Then `athlete` is set in memory alone, as they will be once the draft is published."""

    objects = InUse()
    everything = models.Manager["Connection"]()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["athlete", "provider"], name="one_connection_a_provider"),
            models.UniqueConstraint(
                fields=["provider", "account_id"],
                condition=~models.Q(account_id="") & ~models.Q(state="imported"),
                name="one_athlete_an_account",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.athlete}: {self.label}"

    @property
    def label(self) -> str:
        label = registry.provider_of(self).label
        return f"{label} sandbox" if self.sandbox else label

    @property
    def source(self) -> str:
        return f"{self.provider}_sandbox" if self.sandbox else self.provider

    @property
    def shared(self) -> bool:
        """With assistants. A source with terms is not, until someone has said that it is."""
        by_default = self.sandbox or not registry.provider_of(self).terms
        return bool(self.athlete.shared_sources.get(self.provider, by_default))

    @property
    def is_only_history(self) -> bool:
        return self.state in (self.State.DISCONNECTED, self.State.IMPORTED)

    @property
    def is_paused(self) -> bool:
        return self.paused_until is not None and self.paused_until > timezone.now()


def load_spans(pairs: list[list[str]]) -> list[Span]:
    return [Span(date.fromisoformat(start), date.fromisoformat(end)) for start, end in pairs]


class Spans:
    """Runs of days, stored in the JSON field that is named as pairs of ISO dates."""

    def __init__(self, field: str) -> None:
        self._field = field

    def __get__(self, row: models.Model, owner: type) -> list[Span]:
        return load_spans(getattr(row, self._field))

    def __set__(self, row: models.Model, spans: list[Span]) -> None:
        setattr(row, self._field, [[str(span.start), str(span.end)] for span in merge(spans)])


class Coverage(models.Model):
    """How far one collection of a connection is synced, and what stands in its way."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="coverages")
    collection = models.CharField(max_length=40)
    fetched_days = models.JSONField(default=list)
    stale_days = models.JSONField(default=list)
    imported_days = models.JSONField(default=list)
    unreadable = models.JSONField(default=list)
    """Records that could not be read: dicts of start, end, reason and seen_at."""
    recheck_at = models.DateTimeField(null=True)
    """Set while records that vanished upstream await a second fetch."""

    requested_at = models.DateTimeField(null=True)
    attempted_at = models.DateTimeField(null=True)
    synced_at = models.DateTimeField(null=True)
    """All three refer to the recent days."""
    fault = models.TextField(blank=True)
    fault_in_recent = models.BooleanField(default=False)
    over_budget = models.BooleanField(default=False)
    permission_missing = models.BooleanField(default=False)
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)

    fetched = Spans("fetched_days")
    stale = Spans("stale_days")
    """Days that are stored, and queued to be read again."""
    imported = Spans("imported_days")
    """Days that files accounted for. A sync still fetches them."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "collection"], name="one_coverage")]

    def __str__(self) -> str:
        return self.collection

    def synced_on(self, zone: ZoneInfo) -> date | None:
        return self.synced_at.astimezone(zone).date() if self.synced_at else None

    @property
    def known(self) -> list[Span]:
        return merge(self.fetched + self.imported)

    @property
    def unreadable_spans(self) -> list[Span]:
        return load_spans([[entry["start"], entry["end"]] for entry in self.unreadable])


class Heartbeat(models.Model):
    """A running worker. Questions wait for fresh data only while one is alive."""

    worker = models.CharField(max_length=32, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.worker


class Budget(models.Model):
    """A counter that all processes share. See `wearables.storage.budgets`."""

    name = models.CharField(max_length=120, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    until = models.FloatField(db_index=True)
    """In seconds since the epoch."""

    def __str__(self) -> str:
        return self.name
