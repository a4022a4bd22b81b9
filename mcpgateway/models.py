from django.db import models
from django.utils import timezone

from oauthserver.models import Grant
from wearables.models import Athlete, User


class AccessEntry(models.Model):
    """Which assistant called which tool about whom, and when. Never arguments or results."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    athlete = models.ForeignKey(Athlete, models.CASCADE, related_name="+")
    # A grant can be revoked while its last call is still running, so these may point at nothing.
    grant = models.ForeignKey(
        Grant, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    user = models.ForeignKey(User, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+")
    assistant = models.CharField(max_length=100)
    tool = models.CharField(max_length=40)

    def __str__(self) -> str:
        return f"{self.assistant}: {self.tool}"
