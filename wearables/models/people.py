from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.crypto import salted_hmac

from wearables.basics.text import name_key
from wearables.providers import registry

LIMITS = ("location", "cycle", "stdio")


class User(AbstractUser):
    """An operator (superuser), a coach (staff), or an athlete's own account."""

    sign_outs = models.PositiveIntegerField(default=0, editable=False)
    """Raising it ends every session."""

    @property
    def role(self) -> str:
        return "operator" if self.is_superuser else "coach" if self.is_staff else "athlete"

    def get_session_auth_hash(self) -> str:
        return salted_hmac(
            "session", f"{self.sign_outs} {super().get_session_auth_hash()}", algorithm="sha256"
        ).hexdigest()


class Athlete(models.Model):
    SHARING_FIELDS = ("shared_sources", "closed_to_coaches", *(f"allows_{limit}" for limit in LIMITS))

    name = models.CharField(max_length=60)
    name_key = models.CharField(max_length=255, unique=True, editable=False)
    display_name = models.CharField(max_length=100, blank=True)
    timezone = models.CharField("time zone", max_length=64, blank=True)
    learned_timezone = models.CharField(max_length=64, blank=True, editable=False)
    zone_is_proposed = models.BooleanField(default=False, db_default=False, editable=False)
    """`timezone` is that of the browser in which they were added, and nobody chose it."""
    preferred_source = models.CharField(max_length=16, blank=True, choices=registry.preferences)
    sleep_need_h = models.FloatField(
        "sleep need, in hours", default=8, validators=[MinValueValidator(4), MaxValueValidator(12)]
    )
    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True, related_name="own_athlete")
    coaches = models.ManyToManyField(User, blank=True, related_name="coached_athletes")
    allows_location = models.BooleanField("assistants may be granted location", default=True)
    allows_cycle = models.BooleanField("assistants may be granted cycle data", default=True)
    allows_stdio = models.BooleanField("assistants run on the server itself may read my data", default=True)
    shared_sources = models.JSONField(default=dict, editable=False)
    """For each source with terms, whether assistants may read it. Change these through `wearables.access.sharing`."""
    closed_to_coaches = models.JSONField(default=list, editable=False)
    """What the athlete withheld when they last had an account."""
    former_ring_fields = models.JSONField(default=list, editable=False)
    """The `ring_fields` of connections that have been erased."""
    thresholds = models.JSONField(default=dict, editable=False)
    """By kind, then by the first day that each holds. Change these through `wearables.people.thresholds`."""

    class Meta:
        ordering = ["name_key"]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = name_key(self.name)
        # Django would otherwise insert again an athlete who has been erased since this was read.
        kwargs.setdefault("force_update", not self._state.adding)
        super().save(*args, **kwargs)

    @property
    def withheld(self) -> set[str]:
        """The sources and limits to which the answer is No."""
        sources = {source for source, shared in self.shared_sources.items() if not shared}
        return sources | {limit for limit in LIMITS if not getattr(self, f"allows_{limit}")}

    def allow(self, subject: str, allowed: bool) -> None:
        if subject in LIMITS:
            setattr(self, f"allows_{subject}", allowed)
        else:
            self.shared_sources[subject] = allowed

    @property
    def label(self) -> str:
        """Display names are free, so the unique name always goes with one."""
        return f"{self.name} · {self.display_name}" if self.display_name else self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone or self.learned_timezone or settings.TIME_ZONE)

    @property
    def zone_is_fallback(self) -> bool:
        return not (self.timezone or self.learned_timezone)

    def today(self) -> date:
        return datetime.now(self.zone).date()

    def local_minute(self, moment: datetime) -> str:
        return moment.astimezone(self.zone).isoformat(timespec="minutes")

    def time_in_words(self, moment: datetime) -> str:
        """For pages. A coach can be in another zone."""
        local = moment.astimezone(self.zone)
        day = "" if local.date() == self.today() else f" on {local.date()}"
        return f"{local:%H:%M}{day} ({self.zone.key})"


class Departure(models.Model):
    """See `wearables.people.departures`."""

    athlete = models.ForeignKey(Athlete, models.CASCADE, related_name="+")
    coach = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=60)
    """As the coach knew it."""
    at = models.DateTimeField()
    at_invitation = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name
