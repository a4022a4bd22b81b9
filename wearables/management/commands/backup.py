import sys
from pathlib import Path

from django.core.management.base import CommandParser

from wearables.backups import archive
from wearables.basics.errors import UserError
from wearables.management.base import BaseCommand, read_passphrase
from wearables.storage.files import new_file

NOT_ENCRYPTED = (
    "Warning: this backup is not encrypted. Whoever gets it can read everyone's health data, and use their Oura, "
    "Garmin and Intervals.icu credentials. Add --passphrase to encrypt it."
)


class Command(BaseCommand):
    help = "Write the database and its keys to one file. The server can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--passphrase", action="store_true", help="encrypt it with one from the prompt or stdin")
        parser.add_argument("--force", action="store_true", help="replace FILE if it exists")

    def handle(self, *, file: Path, passphrase: bool, force: bool, **options: object) -> None:
        with new_file(file, overwrite=force) as target:
            secret = self.ask_passphrase(is_required=passphrase)
            archive.write(target, secret)
        self.say(f"Wrote {file}." + (" It cannot be restored without the passphrase." if secret else ""))
        if not secret:
            self.stderr.write(NOT_ENCRYPTED)

    def ask_passphrase(self, *, is_required: bool) -> str:
        if not (is_required or sys.stdin.isatty()):
            return ""
        secret = read_passphrase("Passphrase: " if is_required else "Passphrase (Enter for none): ")
        if is_required and not secret:
            raise UserError("The passphrase is empty, so nothing was written: give one, or leave out --passphrase.")
        if secret and sys.stdin.isatty() and read_passphrase("Again: ") != secret:
            raise UserError("The two passphrases differ, so nothing was written: try again.")
        return secret
