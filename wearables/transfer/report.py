"""What an import tells the person who started it."""

from dataclasses import dataclass, field
from datetime import date

from wearables.basics.days import Span
from wearables.basics.text import counted

MOST_EXAMPLES = 3


@dataclass
class Tally:
    """Of one file."""

    name: str
    read: int = 0
    skipped: int = 0
    examples: list[str] = field(default_factory=list)
    span: Span | None = None
    incomplete: int = 0
    first_incomplete: str = ""

    def count(self, day: date | None, rows: int = 1) -> None:
        self.read += rows
        if day and not (self.span and self.span.start <= day <= self.span.end):
            self.span = Span(min(day, self.span.start), max(day, self.span.end)) if self.span else Span(day, day)

    def skip(self, where: str, why: str) -> None:
        self.skipped += 1
        if len(self.examples) < MOST_EXAMPLES:
            self.examples.append(f"{where}: {why}")

    def keep_without(self, where: str, what: str) -> None:
        self.incomplete += 1
        self.first_incomplete = self.first_incomplete or f"{where}: {what} could not be read"

    @property
    def reasons(self) -> str:
        return "; ".join(self.examples) + ("; and more" if self.skipped > MOST_EXAMPLES else "")


def some_of(names: list[str]) -> str:
    return ", ".join(sorted(names)[:30]) + (f" and {len(names) - 30:,} more" if len(names) > 30 else "")


@dataclass
class Report:
    tallies: list[Tally] = field(default_factory=list)
    unread_files: list[str] = field(default_factory=list)
    unneeded_files: list[str] = field(default_factory=list)
    """Of these, only the headings were read."""
    notes: list[str] = field(default_factory=list)
    stored: int = 0
    already_here: int = 0
    removed: int = 0
    """Or overwritten."""

    def tally(self, name: str) -> Tally:
        self.tallies.append(Tally(name))
        return self.tallies[-1]

    @property
    def lines(self) -> list[str]:
        lines = []
        for tally in self.tallies:
            lines.append(f"Read {tally.name}: {counted(tally.read, 'row')}{f', {tally.span}' if tally.span else ''}.")
            if tally.skipped:
                lines.append(f"Skipped {counted(tally.skipped, 'row')} of {tally.name} ({tally.reasons}).")
            if tally.incomplete:
                rows = counted(tally.incomplete, "row")
                lines.append(f"Kept {rows} of {tally.name} without some cells ({tally.first_incomplete}).")
        if self.unread_files:
            lines.append(f"Skipped unopened, since no tool needs them: {some_of(self.unread_files)}.")
        if self.unneeded_files:
            lines.append(f"Skipped, since no tool needs their columns: {some_of(self.unneeded_files)}.")
        if self.removed:
            lines.append(f"Replaced or removed {counted(self.removed, 'earlier record')}.")
        here = f" {self.already_here:,} more were here already." if self.already_here else ""
        return [*lines, *dict.fromkeys(self.notes), f"Stored {counted(self.stored, 'new or changed record')}.{here}"]
