"""Re-encrypts credentials under a new key. Old keys go last, so stopping anywhere leaves everything readable."""

import time
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from wearables.basics.errors import UserError
from wearables.lifecycle import erasing
from wearables.models import Connection, Link, StoredSecret
from wearables.storage import crypto, keyfile

MOST_PASSES = 200
PAUSE_S = 0.5


@dataclass(frozen=True)
class Rotated:
    renewed: int
    unreadable: list[str]
    warnings: list[str]


def rotate() -> Rotated:
    """Keys from the environment are the operator's to change, so then the first of those is taken as the new one."""
    with keyfile.lock(settings.DATA_DIR):
        stored = keyfile.load(settings.DATA_DIR)
        new_key = keyfile.new_credential_key()
        keyfile.save(settings.DATA_DIR, stored._replace(credential_keys=[new_key, *stored.credential_keys]))
        renewed = 0
        for _ in range(MOST_PASSES):
            outcomes = [_renew(*each) for each in _under_old_keys()]
            renewed += sum(outcomes)
            if not outcomes:
                break
            if not all(outcomes):
                time.sleep(PAUSE_S)
        else:
            raise UserError("Some credentials stayed in use, so the old key is kept too: run this again.")
        keyfile.save(settings.DATA_DIR, stored._replace(credential_keys=[new_key]))
    warnings = erasing.scrub_secrets()
    lost = [str(each) for each in Connection.objects.exclude(credentials="") if crypto.unseal(each.credentials) is None]
    return Rotated(renewed, lost, warnings)


def _under_old_keys() -> list[tuple[QuerySet[Any], str, dict[str, Any]]]:
    newest = crypto.current_keys()[:1]
    found = []
    tables: list[tuple[QuerySet[Any], str]] = [
        (Connection.objects.all(), "credentials"),
        (StoredSecret.objects.all(), "sealed"),
        (Link.objects.all(), "sealed"),
    ]
    for rows, field in tables:
        for pk, sealed in rows.values_list("pk", field):
            if crypto.unseal(sealed, newest) is None and (secrets := crypto.unseal(sealed)) is not None:
                found.append((rows.filter(pk=pk, **{field: sealed}), field, secrets))
    return found


def _renew(unchanged: QuerySet[Any], field: str, secrets: dict[str, Any]) -> bool:
    if unchanged.model is Connection:
        # A refresh in flight saves its new tokens only if the row is as it left it.
        unchanged = unchanged.filter(Q(refreshing_until=None) | Q(refreshing_until__lt=timezone.now()))
    return bool(unchanged.update(**{field: crypto.seal(secrets)}))
