"""Access keys: long random secrets, stored as digests and shown once."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from oauthserver.models import AccessKey, Grant
from wearables.basics.text import clean
from wearables.models import Athlete, User
from wearables.storage.crypto import digest
from wearables.storage.turns import unless_locked

PREFIX = "wmk_"
LAST_USE_PRECISION = timedelta(minutes=1)


@dataclass(frozen=True)
class NewKey:
    grant: Grant
    secret: str = field(repr=False)


def create(
    athletes: Iterable[Athlete | int], *, categories: Iterable[str] = (), label: str = "", user: User | None = None
) -> NewKey:
    with transaction.atomic():
        grant = Grant.objects.create(user=user, categories=sorted(set(categories)), label=clean(label, 100))
        grant.athletes.set(athletes)
        return rotate(grant)


def rotate(grant: Grant) -> NewKey:
    return set_secret(grant, PREFIX + secrets.token_urlsafe(32))


def set_secret(grant: Grant, secret: str) -> NewKey:
    hint = secret[-4:] if secret.startswith(PREFIX) else ""
    AccessKey(grant=grant, digest=digest(secret), last_characters=hint).save()
    return NewKey(grant, secret)


def live_grants() -> QuerySet[Grant]:
    return Grant.objects.filter(Q(user=None) | Q(user__is_active=True))


def live_grant(which: Q) -> Grant | None:
    return next(iter(live_grants().filter(which).select_related("user")), None)


def grant_for(secret: str) -> Grant | None:
    return live_grant(Q(key__digest=digest(secret)))


def note_use(grant: Grant) -> None:
    now = timezone.now()
    if grant.last_used_at is None or now - grant.last_used_at > LAST_USE_PRECISION:
        unless_locked(lambda: Grant.objects.filter(pk=grant.pk).update(last_used_at=now))
