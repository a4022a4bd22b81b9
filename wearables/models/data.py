"""Documents hold what a provider sent. The other tables here, but for Detail, are derived from them."""

import json
import zlib
from functools import cached_property
from types import MappingProxyType
from typing import Any

from django.db import models

from wearables.analysis.loads import Measures, Score, Thresholds
from wearables.basics import fast_json
from wearables.models.connections import Connection


class Document(models.Model):
    class Origin(models.IntegerChoices):
        """Most trusted first. See `wearables.sync.layers`."""

        SYNC = 0
        EXPORT = 1
        TRENDS = 2

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="documents", db_index=False)
    collection = models.CharField(max_length=40)
    remote_id = models.CharField(max_length=200)
    day = models.DateField()
    digest = models.CharField(max_length=32)
    origin = models.PositiveSmallIntegerField(choices=Origin, default=Origin.SYNC)
    superseded = models.BooleanField(default=False)
    missing_upstream = models.BooleanField(default=False)
    withheld = models.BooleanField(default=False)
    """It holds data that upstream no longer gives out, so this is the only copy."""
    unconfirmed = models.BooleanField(default=False, db_default=False)
    """Only a file says that it is this athlete's. Its id is never sent upstream, where it could be anyone's."""
    # JSON as text: PostgreSQL's JSON type refuses some strings that providers can send.
    body = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["connection", "collection", "origin", "remote_id"], name="one_document")
        ]
        indexes = [models.Index(fields=["connection", "collection", "day"], name="documents_by_day")]

    def __str__(self) -> str:
        return f"{self.collection} {self.remote_id}"

    @property
    def payload(self) -> dict[str, Any]:
        payload: dict[str, Any] = fast_json.loads(self.body)
        return payload


class Detail(models.Model):
    """Something large: an activity's streams or intervals, or a curve. From a file, it is the only copy."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="details", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=250)
    version = models.CharField(max_length=32)
    """Of what it was worked out from. A different one means that it is out of date."""
    compressed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "key"], name="one_detail")]

    def __str__(self) -> str:
        return self.key

    @staticmethod
    def pack(content: Any) -> bytes:
        return zlib.compress(json.dumps(content, separators=(",", ":")).encode())

    @property
    def content(self) -> Any:
        return json.loads(zlib.decompress(self.compressed))


class DailyMetrics(models.Model):
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField()
    values = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "day"], name="one_row_a_day")]

    def __str__(self) -> str:
        return str(self.day)


class DerivedRow(models.Model):
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="+", db_index=False)
    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        abstract = True


class Tag(DerivedRow):
    """A tag, a guided session or a period of rest mode."""

    kind = models.CharField(max_length=16)
    name = models.CharField(max_length=100)
    comment = models.TextField(blank=True)
    start_day = models.DateField()
    end_day = models.DateField(null=True)
    """Null while it is still on."""
    # ISO text, since a timestamp column would forget the clock where the athlete was.
    start_time = models.CharField(max_length=32, blank=True)
    end_time = models.CharField(max_length=32, blank=True)
    about_cycle = models.BooleanField(default=False)
    comment_about_cycle = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["connection", "start_day"], name="tags_by_day")]

    def __str__(self) -> str:
        return f"{self.kind} on {self.start_day}"


class Activity(DerivedRow):
    remote_id = models.CharField(max_length=200)
    day = models.DateField()
    start_local = models.CharField(max_length=19)
    started_at = models.DateTimeField(null=True)
    sport = models.CharField(max_length=60, blank=True)
    name = models.CharField(max_length=100, blank=True)
    elapsed_s = models.FloatField(null=True)
    distance_m = models.FloatField(null=True)
    kcal = models.FloatField(null=True)
    moving_s = models.FloatField(null=True)
    load = models.FloatField(null=True)
    intensity_pct = models.FloatField(null=True)
    avg_watts = models.FloatField(null=True)
    avg_hr = models.FloatField(null=True)
    speed_mps = models.FloatField(null=True)
    intensity_mix_s = models.JSONField(null=True)
    """Seconds spent easy, moderate and hard."""
    intensity_basis = models.CharField(max_length=5, blank=True, default="", db_default="")
    """Whose zones those are: power, hr or pace."""
    device = models.CharField(max_length=60, blank=True)
    paired_event_id = models.CharField(max_length=200, blank=True)
    is_stub = models.BooleanField(default=False)
    """Its source lists it, but may not pass on anything about it."""
    is_kept_copy = models.BooleanField(default=False)
    """It has become a stub upstream since it was stored."""
    ignored = models.JSONField(default=list)
    """What the athlete marked as bad, and the row is without: any of power, hr, pace and time."""
    ignored_s = models.FloatField(null=True)
    """A length that was marked as bad. Never shown: it only tells which ring workout is the same outing."""
    climb_m = models.FloatField(null=True)
    impossible = models.JSONField(null=True)
    """The figures that cannot be true, and the row is without, by the keys that results give them."""
    known_as = models.CharField(max_length=200, blank=True, default="", db_default="")
    """The id that another source's stub of it has."""
    measured = models.TextField(blank=True, default="", db_default="")
    """`Measures` as JSON, where load is worked out here. Text, since most readers never look inside."""

    # These are set when reading. See `wearables.queries.scoring`.
    is_scored = fills_stub = is_detected = False
    copies: tuple["Activity", ...] = ()
    score: Score | None = None
    zoned_by: Thresholds = MappingProxyType({})

    class Meta:
        indexes = [
            models.Index(fields=["connection", "day"], name="activities_by_day"),
            models.Index(fields=["connection"], condition=models.Q(impossible__isnull=False), name="impossible_ones"),
        ]

    def __str__(self) -> str:
        return self.remote_id

    @cached_property
    def measures(self) -> Measures:
        return Measures(**fast_json.loads(self.measured or "{}"))

    @property
    def duration_s(self) -> float | None:
        return self.moving_s or self.elapsed_s


class Event(DerivedRow):
    """An entry in the training calendar."""

    remote_id = models.CharField(max_length=200)
    category = models.CharField(max_length=30)
    start_day = models.DateField()
    end_day = models.DateField()
    sport = models.CharField(max_length=60, blank=True)
    name = models.CharField(max_length=100, blank=True)
    description = models.TextField(blank=True)
    load = models.FloatField(null=True)
    moving_s = models.FloatField(null=True)
    distance_m = models.FloatField(null=True)
    paired_activity_id = models.CharField(max_length=200, blank=True)
    hidden = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["connection", "end_day"], name="events_by_day"),
            models.Index(fields=["connection", "category"], name="events_by_category"),
        ]

    def __str__(self) -> str:
        return self.remote_id
