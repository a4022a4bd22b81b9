from typing import Any

from axes.signals import user_locked_out
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.db.models.signals import m2m_changed, post_save
from django.dispatch import receiver

from oauthserver import steps
from oauthserver.models import Grant
from wearables.access import assigned_to
from wearables.models import Athlete, User


@receiver(m2m_changed, sender=Athlete.coaches.through)
@receiver(post_save, sender=Athlete)
@receiver(post_save, sender=User)
def shrink_grants(action: str = "post_remove", created: bool = False, **details: Any) -> None:
    """Every request checks access anyway. This keeps a lost athlete from returning to an old grant when reassigned."""
    if created or action not in ("post_remove", "post_clear") or details.get("update_fields") == {"last_login"}:
        return
    for user in User.objects.filter(is_superuser=False, grants__isnull=False).distinct():
        Grant.athletes.through.objects.filter(grant__user=user).exclude(athlete__in=assigned_to(user)).delete()


@receiver(user_logged_in)
def log_sign_in(user: User, **details: Any) -> None:
    steps.log("sign-in", "done", user=user.pk)


@receiver(user_login_failed)
def log_failed_sign_in(**details: Any) -> None:
    # Not the name: people type their password into that box too.
    steps.log("sign-in", "failed")


@receiver(user_locked_out)
def log_lockout(ip_address: str = "", **details: Any) -> None:
    steps.log("sign-in", "locked after too many attempts", address=ip_address)
