"""Guards against giving one person's history to another."""

from wearables.basics.errors import UserError
from wearables.basics.text import name_key, quoted
from wearables.models import Athlete, Connection, JournalEntry
from wearables.providers.registry import providers
from wearables.transfer.manifest import ExportedConnection, Manifest
from wearables.transfer.report import Report


def check_account(athlete: Athlete, exported: ExportedConnection, report: Report, *, was_empty: bool) -> bool:
    """Returns whether this makes the athlete a copy of another."""
    if not exported.account_id:
        return False
    label = providers()[exported.provider].label
    accounts = Connection.objects.filter(provider=exported.provider).exclude(account_id="")
    if accounts.filter(athlete=athlete).exclude(account_id=exported.account_id).exists():
        raise UserError(
            f"That export is of another {label} account than {athlete}'s, so nothing was stored: check the file."
        )
    same = accounts.filter(account_id=exported.account_id)
    if same.exists() and not same.filter(athlete=athlete).exists():
        if athlete.user_id or not was_empty:
            raise UserError("That export is of another athlete on this server, so nothing was stored: check the file.")
        report.notes.append(
            f"{athlete} is now a copy: another athlete here has the same {label} account, and only one can sync it."
        )
        return True
    return False


def check_name(
    athlete: Athlete, manifest: Manifest, journal: list[JournalEntry], report: Report, *, was_empty: bool
) -> None:
    """Where no account or journal entry ties the export to the athlete, its name is all there is to go by."""
    name = manifest.athlete.name
    accounts = set(athlete.connections.exclude(account_id="").values_list("provider", "account_id"))
    if name_key(name) == athlete.name_key or accounts & {(c.provider, c.account_id) for c in manifest.connections}:
        return
    noted = set(athlete.journal.values_list("uid", flat=True))
    if noted & {entry.uid for entry in journal}:
        return
    if noted or not was_empty:
        raise UserError(
            f"That export is of {quoted(name)}, so nothing was stored: check the file. If {athlete} is the same "
            "person, give them that name while you import it."
        )
    report.notes.append(f"The export calls this athlete {quoted(name)}.")
