from django.db import models
from django.utils import timezone

from wearables.models.connections import Connection, Spans
from wearables.models.data import Document
from wearables.models.people import Athlete


class Published(models.Manager["Import"]):
    def get_queryset(self) -> models.QuerySet["Import"]:
        parts = ImportPart.objects.filter(whole=models.OuterRef("pk"), connection__athlete__isnull=False)
        return super().get_queryset().filter(models.Exists(parts))


class Import(models.Model):
    """One upload or `importdata`, remembered so that it can be undone."""

    athlete = models.ForeignKey(Athlete, models.CASCADE, related_name="imports")
    at = models.DateTimeField(null=True, default=timezone.now)
    """Null for the entry that stands for all imports from before they were listed."""
    name = models.CharField(max_length=200)
    replaced = models.PositiveIntegerField(default=0)
    """Earlier records that it overwrote or removed."""

    objects = Published()
    everything = models.Manager["Import"]()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class ImportPart(models.Model):
    """What an import brought to one collection. A record that two imports both hold stays until both are undone."""

    whole = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="+")
    collection = models.CharField(max_length=40)
    as_synced = models.BooleanField(default=False)
    named_account = models.BooleanField(default=False)
    """It told the connection whose account it is."""
    covered_days = models.JSONField(default=list)
    documents = models.ManyToManyField(Document, related_name="import_parts")

    covered = Spans("covered_days")

    def __str__(self) -> str:
        return self.collection
