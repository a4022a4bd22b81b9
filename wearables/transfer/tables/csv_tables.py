"""Finds the header of a CSV file however it was saved, and reads its rows as a stream."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from wearables.basics.decoding import open_text
from wearables.basics.errors import UserError
from wearables.transfer.archive import MB, Member

SEPARATORS = ";,\t|"
MOST_LINES_ABOVE_HEADER = 50
LONGEST_LINE = 4 * MB
BLOCK = 64 * 1024
_QUOTED_OR_JSON = re.compile(r'(?<![^,])(?:"[^"]*(?:""[^"]*)*"?|(?P<json>[{\[]))')
_decode_json = json.JSONDecoder().raw_decode
csv.field_size_limit(LONGEST_LINE)


def column_key(heading: str) -> str:
    """The same for "Total Bedtime " and "total_bedtime"."""
    return re.sub(r"[^a-z0-9]", "", heading.casefold())


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_ended: bool
    """False for a last line with no line end, which may have been cut off."""


@dataclass(frozen=True)
class CsvTable:
    member: Member
    separator: str
    header_line: int
    columns: list[str]

    def place(self, line: int) -> str:
        return f"line {line}"

    def rows(self, *, has_json: bool = False, on_read: Callable[[int], None] = lambda size: None) -> Iterator[Row]:
        """Those that are not blank, nor the header again."""
        last_line = ""

        def lines() -> Iterator[str]:
            nonlocal last_line
            for last_line in islice(_lines(self.member), self.header_line, None):
                on_read(len(last_line))
                yield _quote_bare_json(last_line) if has_json and self.separator == "," else last_line

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True, strict=True)
        line = self.header_line + 1
        try:
            for cells in reader:
                cells = list(map(str.strip, cells))
                if any(cells) and not (cells[0][-1:].isalpha() and self._is_header(cells)):
                    yield Row(line, cells, last_line.endswith("\n"))
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            huge = f"a cell of over {LONGEST_LINE:,} characters, or " if "limit" in str(error) else ""
            raise UserError(
                f"{self.member.name} has {huge}a stray or unclosed quotation mark from line {line}, so nothing was "
                "stored: mend that line, or import the file as it was downloaded."
            ) from None

    def plain_rows(
        self, patterns: Mapping[str, str], on_read: Callable[[int], None]
    ) -> Iterator[list[tuple[str, ...]] | None]:
        """Blocks of the cells that `patterns` names, in the file's order. None is one with a line that does not fit."""
        separator = re.escape(self.separator)
        cells = (f"({patterns[key]})" if key in patterns else f'[^"\n{separator}]*' for key in self.columns)
        row = re.compile(f"^{separator.join(cells)}\n", re.MULTILINE | re.ASCII)
        with self.member.open() as stream, open_text(stream) as text:
            for _ in range(self.header_line):
                text.readline(LONGEST_LINE)
            while block := text.read(BLOCK) + text.readline(BLOCK):
                on_read(len(block))
                fits = block.endswith("\n") and len(found := row.findall(block)) == block.count("\n")
                yield found if fits else None

    def _is_header(self, cells: list[str]) -> bool:
        return not cells[0][0].isdecimal() and all(map(lambda cell, key: column_key(cell) == key, cells, self.columns))


def find_table(member: Member, is_header: Callable[[set[str]], bool]) -> CsvTable | None:
    separators = SEPARATORS
    for number, line in enumerate(islice(_lines(member, is_known_text=False), MOST_LINES_ABOVE_HEADER), start=1):
        if declared := re.match(r"\W*sep=(.)", line, re.IGNORECASE):
            separators = declared[1] + separators
        for separator in separators:
            try:
                columns = list(map(column_key, next(csv.reader([line], delimiter=separator), [])))
            except (csv.Error, ValueError):
                continue
            if is_header(set(columns)):
                return CsvTable(member, separator, number, columns)
    return None


def _lines(member: Member, *, is_known_text: bool = True) -> Iterator[str]:
    with member.open() as stream, open_text(stream) as text:
        while line := text.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                if not is_known_text:
                    return
                raise UserError(
                    f"{member.name} has a line of over {LONGEST_LINE:,} characters, so nothing was stored: "
                    "import the file as it was downloaded."
                )
            yield line.rstrip("\x1a\0").lstrip("\ufeff")


def _quote_bare_json(line: str) -> str:
    """Oura is reported to leave JSON cells unquoted, and their commas are not separators."""
    parts, position = [], 0
    while match := _QUOTED_OR_JSON.search(line, position):
        end = match.end()
        cell = match[0]
        if match["json"]:
            with suppress(ValueError, RecursionError):
                end = _decode_json(line, match.start())[1]
                cell = '"' + line[match.start() : end].replace('"', '""') + '"'
        parts += [line[position : match.start()], cell]
        position = end
    return "".join(parts) + line[position:]
