"""An import reads and checks everything first, then stores it in one transaction."""

import sqlite3
from contextlib import closing, suppress

from django.db import transaction

from wearables.access import Authorised
from wearables.errors import UserError
from wearables.models import Athlete, Connection, Document
from wearables.providers.oura.oauth import TERMS_NOTICE, TERMS_URL
from wearables.providers.records import Facts
from wearables.sync import lease
from wearables.sync.derive import learn
from wearables.transfer import ownership
from wearables.transfer.archive import Member
from wearables.transfer.manifest import ExportedAthlete, ExportedConnection
from wearables.transfer.merging import Merge
from wearables.transfer.oura_files import OuraFiles
from wearables.transfer.own_export import OwnExport, coverage_of
from wearables.transfer.report import Progress, Report
from wearables.transfer.staging import Staging
from wearables.zones import canonical_zone

OURA = Connection.Provider.OURA
CHOICE_NEEDED = (
    f"{TERMS_NOTICE}: {TERMS_URL}\n\nChoose whether assistants may read this ring's data: add --share or --no-share."
)


def has_chosen_sharing(athlete: Athlete) -> bool:
    return athlete.connections.filter(provider=OURA, sandbox=False).exists()


def import_files(who: Authorised, members: list[Member], *, shared: bool | None, progress: Progress) -> Report:
    """`shared` may be None once the choice has been made, here or in the export."""
    report = Report()
    try:
        with closing(Staging()) as staging:
            if export := OwnExport.among(members):
                _import_own(who, export, staging, shared, report, progress)
            else:
                _import_ouras(who.athlete, members, staging, shared, report, progress)
    except sqlite3.OperationalError as error:
        raise UserError(
            f"The temporary folder failed ({error}), so nothing was stored: free some space there."
        ) from None
    return report


def _import_ouras(
    athlete: Athlete, members: list[Member], staging: Staging, shared: bool | None, report: Report, progress: Progress
) -> None:
    if shared is None and not has_chosen_sharing(athlete):
        raise UserError(CHOICE_NEEDED)
    OuraFiles(staging, report, athlete.zone, progress).stage(members)
    staging.check_sizes()
    with transaction.atomic():
        connection = _locked_connection(athlete, OURA, shared, first_choice=False)
        ownership.check_days(connection, staging)
        for layer in staging.layers(OURA):
            Merge(connection, staging, layer, report, progress).beside_synced()
    report.notes.append(_sharing_note(connection))


def _import_own(
    who: Authorised, export: OwnExport, staging: Staging, shared: bool | None, report: Report, progress: Progress
) -> None:
    athlete = who.athlete
    wanted = [each for each in export.manifest.connections if _may_import(who, each, report)]
    if not wanted:
        raise UserError(" ".join(["That export holds nothing to import.", *report.notes]))
    export.stage(wanted, staging, report, progress)
    staging.check_sizes()
    with transaction.atomic():
        was_empty = not athlete.connections.filter(sandbox=False).exists()
        for exported in wanted:
            ownership.check_account(athlete, exported, report, was_empty=was_empty)
        ownership.check_name(athlete, export.manifest, report, was_empty=was_empty)
        _take_preferences(athlete, export.manifest.athlete, was_empty=was_empty)
        for exported in wanted:
            is_ring = exported.provider == OURA
            connection = _locked_connection(
                athlete, exported.provider, shared if is_ring else True, first_choice=exported.shared or not is_ring
            )
            if not connection.account_id and connection.state == Connection.State.IMPORTED:
                connection.account_id, connection.account_name = exported.account_id, exported.account_name[:100]
                connection.save(update_fields=["account_id", "account_name"])
            if is_ring:
                ownership.check_days(connection, staging)
                report.notes.append(_sharing_note(connection))
            for layer in staging.layers(exported.provider):
                merge = Merge(connection, staging, layer, report, progress)
                if layer.origin == Document.Origin.SYNC:
                    merge.as_synced(coverage_of(exported, layer.collection))
                else:
                    merge.beside_synced()
            if not is_ring:
                export.restore_details(connection, progress)
            if exported.ring_fields is not None:
                learn(connection, Facts("", exported.ring_fields))
    if was_empty:
        report.notes.append("An export holds no credentials: connect each source to resume syncing.")


def _may_import(who: Authorised, exported: ExportedConnection, report: Report) -> bool:
    if exported.sandbox:
        report.notes.append("Skipped the data of Oura's sandbox, which is invented.")
        return False
    # A coach's key is used for any id that is stored here, so a forged one would open someone else's activities.
    if exported.provider != OURA and not (who.user is None or who.user.is_superuser):
        report.notes.append(
            "Skipped Intervals.icu's history: connect it to fetch that, or ask the operator to import it."
        )
        return False
    return True


def _locked_connection(athlete: Athlete, provider: str, shared: bool | None, *, first_choice: bool) -> Connection:
    athlete.connections.filter(sandbox=True).delete()
    defaults = {"state": Connection.State.IMPORTED, "shared": first_choice}
    connection, _ = athlete.connections.get_or_create(provider=provider, defaults=defaults)
    lease.lock(connection, leased=False)
    if shared is not None:
        connection.shared = shared
        connection.save(update_fields=["shared"])
    return connection


def _take_preferences(athlete: Athlete, exported: ExportedAthlete, *, was_empty: bool) -> None:
    """For an athlete who is new here. A limit on sharing is never lifted."""
    if not was_empty:
        return
    for name in ("allows_location", "allows_cycle", "allows_stdio"):
        setattr(athlete, name, getattr(athlete, name) and getattr(exported, name))
    for name in ("timezone", "learned_timezone"):
        with suppress(UserError):
            setattr(athlete, name, getattr(athlete, name) or canonical_zone(getattr(exported, name)))
    athlete.preferred_source, athlete.sleep_need_h = exported.preferred_source, exported.sleep_need_h
    athlete.save()


def _sharing_note(connection: Connection) -> str:
    return f"{connection.athlete}'s ring data is {'shared' if connection.shared else 'not shared'} with assistants."
