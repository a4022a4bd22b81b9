import copy
import logging
import re
import traceback
from types import TracebackType

SECRET_PATH = re.compile(r"(?<![/:])/[^/\s'\"]{8,}(?=/(?:mcp|sse|messages)\b(?![./]\w+[./]))|wm[ktrl]_[\w-]+")
QUERY_STRING = re.compile(r"(?<=\S)\?[^\s'\"]*=[^\s'\"]*")

ExceptionInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class DiscreetFormatter(logging.Formatter):
    """Keeps access keys, query strings and exception messages, which can quote data, out of the log."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return QUERY_STRING.sub("?[hidden]", SECRET_PATH.sub("/[key]", super().formatMessage(record)))

    def format(self, record: logging.LogRecord) -> str:
        # Another handler may have cached its own, complete rendering.
        record = copy.copy(record)
        record.exc_text = None
        if record.exc_info and isinstance(record.args, tuple):
            record.args = tuple(type(each).__name__ if each is record.exc_info[1] else each for each in record.args)
        return super().format(record)

    def formatException(self, ei: ExceptionInfo) -> str:
        lines: list[str] = []
        error = ei[1]
        while error is not None:
            frames = "".join(traceback.format_tb(error.__traceback__))
            lines.append(f"{frames}{type(error).__module__}.{type(error).__qualname__}")
            error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
        return "\ncaused by\n".join(lines)
