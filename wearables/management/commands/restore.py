from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import DatabaseError, connection

from wearables.backups import archive, choices
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.basics.text import counted
from wearables.lifecycle import erasing
from wearables.maintenance.schema import migrate_if_needed
from wearables.management.base import BaseCommand, read_passphrase
from wearables.models import Athlete, Connection, Heartbeat, User
from wearables.storage import spool
from wearables.tasks import queue

REVIVES = "Restoring revives the keys and grants revoked, coaches withdrawn and athletes erased since the backup"


class Command(BaseCommand):
    help = "Put a backup in the place of this server's database and keys. Stop the server first."
    replaces_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--force", action="store_true", help="replace the data that is here")

    def handle(self, *, file: Path, force: bool, **options: object) -> None:
        try:
            with file.open("rb") as source, archive.checked(source, lambda: read_passphrase("Passphrase: ")) as backup:
                if not force and _holds_data():
                    raise UserError(
                        f"The backup of {backup.made_at:%Y-%m-%d %H:%M} UTC is sound, but this server has data that it "
                        f"would replace: add --force to go ahead. {REVIVES}."
                    )
                if archive.ENGINES[connection.vendor].is_in_use_elsewhere():
                    raise UserError("Another server or worker is using this database: stop it first.")
                if _holds_data():
                    choices.remember(same_server=backup.keys.secret_key == settings.SECRET_KEY)
                with suppress(DatabaseError):
                    spool.flush()
                # They name athletes by id, and the backup's ids may be other people's.
                spool.discard()
                archive.restore(backup)
        except OSError as error:
            raise UserError(f"Cannot restore {file} ({error.strerror}): check the path, and the space left.") from None
        migrate_if_needed()
        kept_closed = choices.keep()
        Heartbeat.objects.all().delete()
        queue.after_restoring()
        Connection.objects.update(lease_owner="", lease_until=None, refreshing_until=None)
        warnings = erasing.scrub()
        self.say(
            f"Restored {counted(Athlete.objects.count(), 'athlete')} as of {backup.made_at:%Y-%m-%d %H:%M} UTC.\n"
            f"{REVIVES}: check `{COMMAND} key list` and `{COMMAND} athlete list`.\n"
            "A ring whose token was renewed since then will ask to be connected again."
        )
        for line in kept_closed + warnings:
            self.say(line)
        if settings.CREDENTIAL_KEYS and settings.CREDENTIAL_KEYS[0] != backup.keys.credential_keys[0]:
            self.say(
                f"CREDENTIAL_KEYS is not the backup's, so run `{COMMAND} rotate_secrets` here, for other machines."
            )


def _holds_data() -> bool:
    try:
        tables = connection.introspection.table_names()
        if Athlete._meta.db_table not in tables:
            return bool(tables)
        return Athlete.objects.exists() or User.objects.exists()
    except DatabaseError:
        return True
