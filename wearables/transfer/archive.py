"""An import as a list of files: those given, and those in its folders and ZIPs, however nested."""

import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from wearables.basics.errors import UserError
from wearables.basics.text import clean
from wearables.transfer.windows import ZipWindow

MB, GB = 1024**2, 1024**3
MOST_UPLOAD_BYTES = 16 * GB
MOST_UNPACKED_BYTES = 64 * GB
MOST_MEMBERS = 200_000
DEEPEST_ZIP = 3
# Real files shrink by less than 40 to 1. Small ones may shrink by any amount.
MOST_COMPRESSION, SMALL_FILE, SMALL_IMPORT = 200, 8 * MB, 512 * MB
ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError)
IN_PARTS = "so nothing was stored: import it in parts."
TOO_LARGE = f"That is larger than {MOST_UPLOAD_BYTES // GB} GB, {IN_PARTS}"
TOO_MANY = f"That holds more than {MOST_MEMBERS:,} files, {IN_PARTS}"
DAMAGED = "That ZIP is damaged or incomplete, so nothing was stored: download it again."


@dataclass(frozen=True, eq=False, slots=True)
class Member:
    folder: str
    """With the ZIPs that it is in. Empty for a file that was given by itself."""
    whole_name: str
    size: int
    open: Callable[[], IO[bytes]]
    packed: float
    """Its share of the bytes that were given."""
    fault: str = ""
    """Why it cannot be opened."""

    @property
    def name(self) -> str:
        return clean(self.whole_name, 80)


def bomb(name: str) -> UserError:
    return UserError(
        f"{name} unpacks to over {MOST_COMPRESSION} times its size, as no real export does, so nothing was stored: "
        "import the file as it was downloaded."
    )


def check_unpacked(name: str, size: int, packed: float) -> None:
    """Of all that has been unpacked so far."""
    if size > MOST_UNPACKED_BYTES:
        raise UserError(f"That unpacks to more than {MOST_UNPACKED_BYTES // GB} GB, {IN_PARTS}")
    if size > max(SMALL_IMPORT, MOST_COMPRESSION * packed):
        raise bomb(name)


def name_of(names: Sequence[str]) -> str:
    first = clean(names[0], 160)
    return first if len(names) == 1 else f"{first} and {len(names) - 1:,} more"


@contextmanager
def members_at(*paths: Path, names: Sequence[str] = ()) -> Iterator[list[Member]]:
    """`names` stand in for the paths' own. Whatever refuses a lone file, the message says which."""
    names = names or [path.resolve().name or "/" for path in paths]
    try:
        with ExitStack() as stack:
            listing = _Listing(stack)
            for path, name in zip(paths, names, strict=True):
                listing.add_path(path, name)
            if len(listing.members) == 1 and listing.members[0].fault:
                raise zipfile.BadZipFile
            yield listing.members
    except OSError as error:
        where = error.filename or names[0]
        raise UserError(f"Cannot read {where} ({error.strerror or 'not a plain file'}): check the path.") from None
    except (UserError, *ZIP_FAULTS) as error:
        message, name = str(error) if isinstance(error, UserError) else DAMAGED, clean(names[0], 80)
        is_named = len(names) > 1 or (name in message and "." in name)
        raise UserError(message if is_named else f"{name}: {message}") from None


@dataclass
class _Listing:
    stack: ExitStack
    members: list[Member] = field(default_factory=list)
    count: int = 0
    given: int = 0
    unpacked: int = 0

    @cached_property
    def _spill(self) -> IO[bytes]:
        """One nameless file for all inner ZIPs, which cannot be read from their end while they are compressed."""
        return self.stack.enter_context(tempfile.TemporaryFile())

    def add_path(self, path: Path, name: str) -> None:
        if not path.is_dir():
            self._add_file(path, "", name)
            return
        for folder, subfolders, files in os.walk(path, onerror=_raise):
            subfolders[:] = sorted(filter(_is_content, subfolders))
            within = (name / Path(folder).relative_to(path)).as_posix()
            for each in sorted(filter(_is_content, files)):
                if (file := Path(folder, each)).is_file():
                    self._add_file(file, within, each)

    def _add_file(self, path: Path, folder: str, name: str) -> None:
        with path.open("rb") as stream:
            mark, size = stream.read(4), stream.seek(0, io.SEEK_END)
        self.given += size
        if self.given > MOST_UPLOAD_BYTES:
            raise UserError(TOO_LARGE)
        member = self._counted(Member(folder, name, size, partial(_open_file, path), size))
        if mark in ZIP_MARKS and (not folder or name.lower().endswith(".zip")):
            self._add_zip(member, ZipWindow.on_path(path, size), depth=1)
        else:
            self.members.append(member)

    def _counted(self, member: Member) -> Member:
        self.count, self.unpacked = self.count + 1, self.unpacked + member.size
        if self.count > MOST_MEMBERS:
            raise UserError(TOO_MANY)
        check_unpacked("That", self.unpacked, self.given)
        return member

    def _add_zip(self, whole: Member, window: ZipWindow, depth: int) -> None:
        if depth > DEEPEST_ZIP:
            raise UserError(
                f"That has ZIPs within ZIPs over {DEEPEST_ZIP} deep, so nothing was stored: unzip it first."
            )
        try:
            archive = window.opened(most_listed=256 * MOST_MEMBERS, refusal=TOO_MANY)
        except zipfile.BadZipFile:
            self._add_damaged(whole)
            return
        inner: list[Member] = []
        for entry in archive.infolist():
            *folders, name = entry.filename.replace("\\", "/").split("/")
            folder = "/".join(filter(None, [whole.folder, whole.whole_name, *folders]))
            packed = entry.compress_size * whole.packed / whole.size
            member = self._counted(Member(folder, name, entry.file_size, partial(_open_member, archive, entry), packed))
            if _is_content(name) and "__MACOSX" not in folders:
                (inner if name.lower().endswith(".zip") else self.members).append(member)
        for member in inner:
            start = self._spill.seek(0, io.SEEK_END)
            try:
                with member.open() as stream:
                    while chunk := stream.read(MB):
                        # The outer ZIP may lie in the same file, so reading it moves the position.
                        self._spill.seek(0, io.SEEK_END)
                        self._spill.write(chunk)
            except ZIP_FAULTS:
                self._add_damaged(member)
            else:
                self._add_zip(member, ZipWindow.on_part(self._spill, start, member.size), depth + 1)

    def _add_damaged(self, whole: Member) -> None:
        fault = "it is damaged or incomplete, so download it again"
        self.members.append(Member(whole.folder, whole.whole_name, whole.size, whole.open, whole.packed, fault))


def _raise(error: OSError) -> None:
    raise error


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_content(name: str) -> bool:
    return bool(name) and not name.startswith(".") and name.lower() not in ("thumbs.db", "desktop.ini", "__macosx")


def _open_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.file_size > max(SMALL_FILE, MOST_COMPRESSION * entry.compress_size):
        raise bomb(clean(entry.filename.rpartition("/")[2], 80))
    # zipfile bounds its output only for these two methods.
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError("That ZIP has a password or unusual compression, so nothing was stored: zip it again plainly.")
    try:
        return archive.open(entry)
    except (ValueError, NotImplementedError):
        raise zipfile.BadZipFile from None
