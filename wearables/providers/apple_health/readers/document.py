"""The main file as XML that a parser takes, which is not how Apple writes it."""

import re
from collections.abc import Iterator

from wearables.basics.decoding import open_text
from wearables.basics.errors import UserError
from wearables.tasks.running import Progress
from wearables.transfer.archive import MB, Member

LONGEST_TAG = 8 * MB
# Zeros stay, for the parser to refuse: a disk leaves them where it has lost a part.
ILLEGAL = bytes(code for code in range(1, 32) if code not in b"\t\n\r")
# iOS 16.0 wrote `startDate` twice.
_SECOND_START = re.compile(rb'(<WorkoutStatistics [^<>]*?startDate="[^"]*"\s+)startDate=')


def damaged(member: Member, how: str) -> UserError:
    return UserError(
        f"{member.name} {how}, so nothing was stored: export it from the Health app again, and give the ZIP as it is."
    )


def pieces(member: Member, progress: Progress) -> Iterator[str]:
    """Cut between records. Of what comes before the root only the lines are kept: iOS 16 wrote a broken DTD."""
    with member.open() as stream, open_text(stream) as text:
        before, root, rest = text.read(MB).partition("<HealthData")
        if not root:
            raise damaged(member, "is cut off before its first record")
        waiting = "\n" * before.count("\n") + root + rest
        while more := text.read(MB):
            progress(f"Reading {member.name}", min(1, stream.tell() / member.size))
            whole, mark, unfinished = more.rpartition("<Record " if "<Record " in more else "<")
            if mark:
                yield waiting + whole
            waiting = mark + unfinished if mark else waiting + unfinished
            if len(waiting) > LONGEST_TAG:
                raise damaged(member, "is damaged")
        yield waiting


def mended(piece: str) -> bytes:
    return _SECOND_START.sub(rb"\1endDate=", piece.encode().translate(None, ILLEGAL))
