"""An activity file's bytes, within limits."""

import hashlib
import zlib
from dataclasses import dataclass

from wearables.basics.errors import UserError
from wearables.providers.files.readers.recognising import GZIP_MARK
from wearables.recordings.shapes import is_fit
from wearables.transfer import archive
from wearables.transfer.archive import MB, Member

# A day of TCX at a point a second is about 50 MB.
MOST_BYTES = 64 * MB
GZIP = zlib.MAX_WBITS | 16
CHUNK = 4096


@dataclass(frozen=True)
class Content:
    data: bytes
    is_damaged: bool = False

    @property
    def id(self) -> str:
        return f"f{hashlib.blake2b(self.data, digest_size=6).hexdigest()}"


def content_of(member: Member) -> Content:
    """Raises one of ZIP_FAULTS where its ZIP is damaged there."""
    _check_size(member, member.size)
    with member.open() as stream:
        data = stream.read(MOST_BYTES + 1)
    content = _gunzipped(member, data) if data.startswith(GZIP_MARK) else Content(data)
    if not is_fit(content.data) and b"<!ENTITY" in content.data[:MB].replace(b"\0", b""):
        raise UserError(f"{member.name} declares XML entities, as no device does, so nothing was stored: leave it out.")
    return content


def _gunzipped(member: Member, data: bytes) -> Content:
    """Not by the gzip module, which gives nothing of a file that is cut short."""
    inflater, unpacked = zlib.decompressobj(GZIP), bytearray()
    for start in range(0, len(data), CHUNK):
        try:
            unpacked += inflater.decompress(data[start : start + CHUNK])
        except zlib.error:
            return Content(bytes(unpacked), is_damaged=True)
        if len(unpacked) > max(archive.SMALL_FILE, archive.MOST_COMPRESSION * member.packed):
            raise archive.bomb(member.name)
        _check_size(member, len(unpacked))
        if inflater.eof:
            break
    return Content(bytes(unpacked))


def _check_size(member: Member, size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"{member.name} is over {MOST_BYTES // MB} MB, more than any device writes, so nothing was stored: "
            "leave it out, or split it."
        )
