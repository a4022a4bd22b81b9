"""A ZIP read through a view that holds no file open, since a folder can have thousands of them."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, Self

from wearables.basics.errors import UserError


class ZipWindow(io.RawIOBase):
    def __init__(self, read_at: Callable[[int, int], bytes], size: int) -> None:
        self._read_at, self._size, self._position = read_at, size, 0
        self._limit: tuple[int, str] | None = None

    @classmethod
    def on_path(cls, path: Path, size: int) -> Self:
        def read_at(position: int, count: int) -> bytes:
            with path.open("rb", buffering=0) as stream:
                stream.seek(position)
                return stream.read(count)

        return cls(read_at, size)

    @classmethod
    def on_part(cls, stream: IO[bytes], start: int, size: int) -> Self:
        def read_at(position: int, count: int) -> bytes:
            stream.seek(start + position)
            return stream.read(count)

        return cls(read_at, size)

    def opened(self, *, most_listed: int, refusal: str) -> zipfile.ZipFile:
        """zipfile loads the whole list of members in one read, before they can be counted, so that is limited."""
        self._limit = most_listed, refusal
        source: Any = self
        try:
            return zipfile.ZipFile(source)
        except (ValueError, NotImplementedError):
            raise zipfile.BadZipFile from None
        finally:
            self._limit = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = max(0, self._size - self._position)
        count = left if size < 0 else min(size, left)
        if self._limit and count > self._limit[0]:
            raise UserError(self._limit[1])
        content = self._read_at(self._position, count) if count else b""
        self._position += len(content)
        return content
