"""Guards against giving one person's history to another."""

from wearables.errors import UserError
from wearables.models import Athlete, Connection
from wearables.providers.oura.shapes import Sleep
from wearables.sync.layers import in_batches
from wearables.transfer.manifest import ExportedConnection
from wearables.transfer.report import Report
from wearables.transfer.staging import Staging

FEWEST_NIGHTS_COMPARED = 14
SAME_MOMENT_S = 120


def check_account(athlete: Athlete, exported: ExportedConnection, report: Report, *, was_empty: bool) -> None:
    if not exported.account_id:
        return
    label = Connection.Provider(exported.provider).label
    accounts = Connection.objects.filter(provider=exported.provider).exclude(account_id="")
    if accounts.filter(athlete=athlete).exclude(account_id=exported.account_id).exists():
        raise UserError(
            f"That export is of another {label} account than {athlete}'s, so nothing was stored: check the file."
        )
    same = accounts.filter(account_id=exported.account_id)
    if same.exists() and not same.filter(athlete=athlete).exists():
        if athlete.user_id or not was_empty:
            raise UserError("That export is of another athlete on this server, so nothing was stored: check the file.")
        report.notes.append(f"{athlete} is now a copy: another athlete here has the same {label} account.")


def check_nights(connection: Connection, staging: Staging) -> None:
    """Oura's files do not say whose they are, but two people do not go to bed at the same minutes for weeks."""
    compared = agreeing = 0
    for layer in (each for each in staging.layers("oura") if each.collection == "sleep"):
        for days in in_batches(staging.days(layer), 90):
            stored = connection.documents.filter(collection="sleep", day__in=days)
            here = [(document.day, _bedtime(document.payload)) for document in stored]
            offered = [(document.day, _bedtime(document.payload)) for document in staging.documents(layer, days)]
            compared += len({day for day, _ in here})
            agreeing += len(
                {day for day, a in here for other, b in offered if day == other and abs(a - b) <= SAME_MOMENT_S}
            )
    if compared >= FEWEST_NIGHTS_COMPARED and agreeing * 4 < compared:
        raise UserError(
            f"On {compared - agreeing} of {compared} nights that are already stored, this file has other bedtimes, so "
            f"it looks like someone else's and nothing was stored: check the file, and the athlete's time zone."
        )


def _bedtime(sleep: dict[str, str]) -> float:
    return Sleep.model_validate(sleep).bedtime_start.timestamp()
