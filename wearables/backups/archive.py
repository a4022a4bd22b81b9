"""Making a backup, and checking and restoring one. It is a ZIP, encrypted as a whole if there is a passphrase."""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from wearables import __version__
from wearables.backups import moving, postgresql, sqlite
from wearables.backups import passphrase as encryption
from wearables.basics.errors import UserError
from wearables.storage import crypto, keyfile
from wearables.storage.files import replacing
from wearables.storage.leftovers import UNFINISHED_BACKUP

FORMAT, VERSION = "wearables-mcp backup", 1
MANIFEST, DATABASE = "manifest.json", "database"
ENGINES = {"sqlite": sqlite, "postgresql": postgresql}
KEPT_BEFORE_MIGRATING = 3
NOT_A_BACKUP = (
    "That file is not a backup, or is damaged or incomplete, so nothing was restored: give a file made by the backup "
    "command. An athlete's export is read by importdata."
)


@dataclass(frozen=True)
class Checked:
    made_at: datetime
    keys: keyfile.Keys
    dumped: Path
    kind: str


@contextmanager
def _workshop() -> Iterator[Path]:
    """Inside DATA_DIR, which is private."""
    folder = settings.DATA_DIR / UNFINISHED_BACKUP
    with keyfile.lock(settings.DATA_DIR):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def write(target: IO[bytes], passphrase: str = "") -> None:
    if not passphrase:
        _write_zip(target)
        return
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as plain:
        _write_zip(plain)
        plain.seek(0)
        encryption.encrypt(plain, target, passphrase)


def _write_zip(target: IO[bytes]) -> None:
    described = {
        "format": FORMAT,
        "version": VERSION,
        "made_by": __version__,
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "database": connection.vendor,
        "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
    }
    with _workshop() as folder, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        ENGINES[connection.vendor].dump(folder / DATABASE)
        archive.writestr(MANIFEST, json.dumps(described))
        archive.writestr(
            keyfile.FILE_NAME, json.dumps(keyfile.Keys(settings.SECRET_KEY, crypto.current_keys())._asdict())
        )
        archive.write(folder / DATABASE, DATABASE)


def write_before_migrating() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    path = folder / f"before-migration-{timezone.now():%Y%m%d-%H%M%S}.zip"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        with keyfile.lock(settings.DATA_DIR), replacing(path) as file:
            write(file)
    except OSError as error:
        raise UserError(f"Cannot back up to {folder} before migrating ({error.strerror}): free some space.") from None
    for old in sorted(folder.glob("before-migration-*.zip"))[:-KEPT_BEFORE_MIGRATING]:
        old.unlink()
    return path


@contextmanager
def checked(source: IO[bytes], ask_passphrase: Callable[[], str]) -> Iterator[Checked]:
    """Every byte is read and verified before anything is offered for restoring."""
    with _workshop() as folder, tempfile.TemporaryFile(dir=folder) as plain:
        try:
            if encryption.is_encrypted(source):
                encryption.decrypt(source, plain, ask_passphrase())
                source = plain
            backup = _unpack(source, folder)
        except (
            encryption.Tampered,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            ValueError,
            TypeError,
            RuntimeError,
        ):
            raise UserError(NOT_A_BACKUP) from None
        if not ENGINES[backup.kind].check(backup.dumped):
            raise UserError(NOT_A_BACKUP)
        yield backup


def _unpack(source: IO[bytes], folder: Path) -> Checked:
    with zipfile.ZipFile(source) as archive:
        described = json.loads(archive.read(MANIFEST))
        if described["format"] != FORMAT:
            raise UserError(NOT_A_BACKUP)
        known = MigrationLoader(None).disk_migrations
        if described["version"] != VERSION or any(tuple(name) not in known for name in described["migrations"]):
            raise UserError("That backup is from a later version, so nothing was restored: upgrade this server first.")
        if described["database"] not in (connection.vendor, "sqlite"):
            raise UserError(
                f"That is a backup of {ENGINES[described['database']].LABEL}, so nothing was restored: point "
                "DATABASE_URL at that kind of database. To move to SQLite, use exportdata and importdata."
            )
        keys = keyfile.parse(archive.read(keyfile.FILE_NAME))
        dumped = Path(archive.extract(DATABASE, folder))
        return Checked(datetime.fromisoformat(described["made_at"]), keys, dumped, described["database"])


def restore(backup: Checked) -> None:
    # Both sets of keys are kept until the database has changed, so that a kill leaves either one readable.
    current = keyfile.load(settings.DATA_DIR)
    keyfile.save(
        settings.DATA_DIR, current._replace(credential_keys=current.credential_keys + backup.keys.credential_keys)
    )
    load = ENGINES[backup.kind].load if backup.kind == connection.vendor else moving.load
    load(backup.dumped)
    keyfile.save(settings.DATA_DIR, backup.keys)
