"""Expiring links that work once: set-up, invitations and password resets. No mail server is needed."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.urls import reverse
from django.utils import timezone

from wearables.access import visible_to
from wearables.models import Athlete, Link, User
from wearables.storage.crypto import digest

LIFETIMES = {
    Link.Kind.FIRST_SETUP: timedelta(hours=1),
    Link.Kind.SETUP: timedelta(hours=1),
    Link.Kind.INVITATION: timedelta(days=7),
    Link.Kind.RESET: timedelta(days=1),
    Link.Kind.OURA_STATE: timedelta(minutes=30),
}
SETUP_KINDS = (Link.Kind.FIRST_SETUP, Link.Kind.SETUP)


def store(
    kind: Link.Kind, secret: str, *, user: User | None = None, athlete: Athlete | None = None, sealed: str = ""
) -> None:
    now = timezone.now()
    # An athlete's page says that their invitation has run out.
    Link.objects.filter(expires_at__lt=now).exclude(kind=Link.Kind.INVITATION, used=False).delete()
    Link.objects.create(
        kind=kind, digest=digest(secret), user=user, athlete=athlete, sealed=sealed, expires_at=now + LIFETIMES[kind]
    )


def _new_url(kind: Link.Kind, page: str, *, user: User | None = None, athlete: Athlete | None = None) -> str:
    secret = "wml_" + secrets.token_urlsafe(32)
    store(kind, secret, user=user, athlete=athlete)
    return f"{settings.PUBLIC_URL}{reverse(page, args=[secret])}"


def setup_url(*, only_if_first: bool) -> str:
    """Links for the first operator stand side by side: a restart, or a second server, must not void a printed one."""
    if not only_if_first:
        Link.objects.filter(kind__in=SETUP_KINDS).delete()
    return _new_url(Link.Kind.FIRST_SETUP if only_if_first else Link.Kind.SETUP, "setup")


def has_operator() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def invitation_url(athlete: Athlete, inviter: User) -> str:
    Link.objects.filter(kind=Link.Kind.INVITATION, athlete=athlete).delete()
    return _new_url(Link.Kind.INVITATION, "invitation", user=inviter, athlete=athlete)


@dataclass(frozen=True)
class Invitation:
    id: str
    by: str
    made_on: date
    ends_on: date
    is_pending: bool


def invitations(athletes: Iterable[Athlete]) -> dict[int, Invitation]:
    """The latest for each athlete who has no account, by the athlete's id."""
    zones = {athlete.pk: athlete.zone for athlete in athletes if athlete.user_id is None}
    sent = Link.objects.filter(kind=Link.Kind.INVITATION, used=False, athlete__in=zones).select_related("user")
    still_coaches = Athlete.coaches.through.objects.filter(athlete=OuterRef("athlete"), user=OuterRef("user"))
    found = {}
    for link in sent.annotate(by_their_coach=Exists(still_coaches)):
        assert link.user
        assert link.athlete_id
        ends_at = link.expires_at.astimezone(zones[link.athlete_id])
        stands = link.user.is_active and (link.user.is_superuser or link.by_their_coach)
        found[link.athlete_id] = Invitation(
            id=str(link.pk),
            by=link.user.username,
            made_on=(ends_at - LIFETIMES[Link.Kind.INVITATION]).date(),
            ends_on=ends_at.date(),
            is_pending=stands and ends_at > timezone.now(),
        )
    return found


def reset_url(user: User, *, signs_out: bool = True) -> str:
    with transaction.atomic():
        Link.objects.filter(kind=Link.Kind.RESET, user=user).delete()
        if signs_out:
            User.objects.filter(pk=user.pk).update(sign_outs=F("sign_outs") + 1)
        return _new_url(Link.Kind.RESET, "reset", user=user)


def find(secret: str, *kinds: Link.Kind) -> Link | None:
    """An unexpired link whose purpose still stands. It may have been used."""
    links = Link.objects.filter(digest=digest(secret), kind__in=kinds, expires_at__gt=timezone.now())
    link = links.select_related("user", "athlete").first()
    if link is None or (link.user and not link.user.is_active):
        return None
    if link.kind == Link.Kind.FIRST_SETUP and has_operator():
        return None
    if link.kind == Link.Kind.INVITATION and link.user:
        return link if visible_to(link.user).filter(pk=link.athlete_id or 0, user=None).exists() else None
    return link


def use(link: Link) -> bool:
    """True for exactly one caller, however many arrive at once."""
    return bool(Link.objects.filter(pk=link.pk, used=False).update(used=True))
