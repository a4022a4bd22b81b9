"""Erasing is noted in the database before it begins, so that one which is cut short is finished later."""

import logging
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from filelock import FileLock, Timeout

from wearables.access import Authorised, authorise, sharing
from wearables.basics.advice import unless_desktop
from wearables.basics.errors import UserError
from wearables.basics.text import counted
from wearables.lifecycle import connections
from wearables.models import Athlete, Connection, Erasure, Task, User
from wearables.providers.registry import provider_of
from wearables.storage import discarding, spool
from wearables.storage.scrubbing import scrub_database
from wearables.tasks import queue
from wearables.tasks.running import Progress, Running, unwatched

logger = logging.getLogger(__name__)

PATIENCE_S, BACKGROUND_PATIENCE_S = 60, 2
LEFT_BEHIND = (
    "The database was too busy or too full to be rewritten, so its files may still hold traces of what was removed. "
    f"The server tries again by itself, and at its next start{unless_desktop('; doctor says when that is done')}."
)


def erase_connection(connection: Connection) -> list[str]:
    """Each of these returns warnings about what was left undone."""
    return take_away(connection.athlete, connection.provider) + finish()


def erase_athlete(athlete: Athlete) -> list[str]:
    return take_away(athlete) + finish()


def take_away(athlete: Athlete, source: str = "") -> list[str]:
    """The short part of an erase, after which nothing can read the data. `finish` clears it from the disk."""
    erasure = Erasure()
    # It has gone already if the same erase was asked for twice.
    with suppress(UserError), transaction.atomic():
        sharing.lock(athlete)
        if source:
            erasure.connection = athlete.connections.filter(provider=source).first()
        else:
            erasure.athlete = athlete
        if erasure.athlete or erasure.connection:
            queue.stop_for_an_erase(athlete, erasure.connection.label if erasure.connection else "")
            _doomed(erasure).update(**connections.stopped())
            erasure.save()
    return _revoke_and_delete(erasure)


def finish_later(user: User | None) -> None:
    """The user may have gone with their own athlete."""
    Task.objects.create(kind=Task.Kind.ERASE, user=user and User.objects.filter(pk=user.pk).first())


def perform(running: Running) -> None:
    if warnings := finish(running.progress):
        raise UserError(" ".join(warnings))
    running.conclude(["No trace of it is left in the database's files."])


def scrub() -> list[str]:
    """After something other than an erase has left old rows behind."""
    Erasure.objects.create()
    return finish()


def scrub_secrets() -> list[str]:
    """`scrub`, where no athlete's records have changed."""
    erasure = Erasure.objects.create()
    with _lock():
        if not scrub_database(PATIENCE_S, sparing=[model._meta.db_table for model in discarding.TABLES]):
            return [LEFT_BEHIND]
    Erasure.objects.filter(pk=erasure.pk).delete()
    return []


def finish(progress: Progress = unwatched) -> list[str]:
    with _lock():
        return _finish(PATIENCE_S, progress)


def finish_interrupted() -> None:
    """Unless another process is at it."""
    if Erasure.objects.exists():
        with suppress(Timeout), _lock().acquire(blocking=False):
            for warning in _finish(BACKGROUND_PATIENCE_S):
                logger.warning("%s", warning)


def still_there(who: Authorised, sources: set[str], *, outcome: str) -> Authorised:
    """`who` as they are now, for work that began earlier. Call it in that work's transaction."""
    now = authorise(who.user, Q(pk=who.athlete.pk), who.categories, for_assistant=False).athletes
    is_begun = Erasure.objects.filter(Q(athlete=who.athlete) | Q(connection__athlete=who.athlete)).exists()
    if not now or is_begun or not sources <= {each.provider for each in now[0].all_connections}:
        raise UserError(f"{who.athlete}'s data has just been erased, or your access ended, so {outcome}.")
    return now[0]


def remaining_copies(athlete: Athlete, erased: Connection | None = None) -> list[str]:
    """What an erase does not reach, for saying so beforehand. Without `erased`, the whole athlete goes."""
    found = []
    if erased:
        source = provider_of(erased)
        copies = athlete.connections.filter(provider__in=[each.name for each in sharing.relays_of(source.name)])
        for copy in (each for each in copies if each.ring_fields != [] or athlete.former_ring_fields):
            readers = "Assistants can read them, unless you say No under Sharing"
            if source.name in athlete.withheld:
                readers = "They stay withheld from assistants"
            found.append(
                f"{copy.label}'s copies of what {source.in_prose} sent it, such as sleep, HRV and pulse, remain here "
                f"with its other data. {readers}."
            )
        if athlete.journal.exists():
            found.append("The journal remains.")
        if source.name in athlete.withheld:
            found.append(f"The choice not to share {source.in_prose} remains, and can be changed under Sharing.")
    automatic = len(list((settings.DATA_DIR / "backups").glob("*")))
    folder = unless_desktop("DATA_DIR/backups", str(settings.DATA_DIR / "backups"))
    of_upgrades = f", with the {counted(automatic, 'backup')} that upgrades left in {folder}" if automatic else ""
    found.append(f"Earlier exports and backups remain{of_upgrades}. So does whatever an assistant has already read.")
    return found


def _lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "erase.lock")


def _athlete_of(erasure: Erasure) -> Athlete:
    athlete = erasure.connection.athlete if erasure.connection else erasure.athlete
    assert athlete is not None
    return athlete


def _doomed(erasure: Erasure) -> QuerySet[Connection]:
    if erasure.athlete_id:
        return Connection.objects.filter(athlete=erasure.athlete_id)
    return Connection.objects.filter(pk=erasure.connection_id or 0)


def _revoke_and_delete(erasure: Erasure) -> list[str]:
    warnings = [warning for each in _doomed(erasure) if (warning := connections.revoke(each))]
    if erasure.athlete or erasure.connection:
        with suppress(UserError), transaction.atomic():
            _delete(erasure)
    return warnings


def _finish(patience_s: float, progress: Progress = unwatched) -> list[str]:
    pending = list(Erasure.objects.select_related("athlete", "connection__athlete"))
    warnings = [warning for erasure in pending for warning in _revoke_and_delete(erasure)]
    spool.flush()
    discarding.sweep(progress)
    progress("Rewriting the database's files", 0)
    if pending and not scrub_database(patience_s):
        return [*warnings, LEFT_BEHIND]
    Erasure.objects.filter(pk__in=[erasure.pk for erasure in pending]).delete()
    return warnings


def _delete(erasure: Erasure) -> None:
    athlete = sharing.lock(_athlete_of(erasure))
    # While the credentials were revoked, a task may have put a copy in the connection's place.
    erasure = Erasure.objects.filter(pk=erasure.pk).first() or erasure
    for connection in _doomed(erasure).select_for_update():
        sharing.remember_ring_fields(athlete, connection.ring_fields or [])
        discarding.discard(connection)
    Erasure.objects.filter(pk=erasure.pk).update(connection=None)
    if erasure.athlete:
        account = athlete.user
        athlete.delete()
        if account and account.role == "athlete":
            account.delete()
