"""Holds an export's millions of records by day, in a temporary file that has no name on disk."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from wearables.providers.apple_health.normalize.samples import COLUMNS, START, Samples, distinct, split_by
from wearables.providers.apple_health.shapes import DAY_S


class Shelf:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(
            "PRAGMA journal_mode = OFF; CREATE TABLE runs (kind, writer, day, packed);"
            "CREATE INDEX runs_by_day ON runs (kind, day, writer);"
        )

    def close(self) -> None:
        self._database.close()

    def add(self, kind: str, writer: int, samples: Samples) -> None:
        rows = ((kind, writer, day, run.tobytes()) for day, run in split_by(samples, samples[:, START] // DAY_S))
        self._database.executemany("INSERT INTO runs VALUES (?, ?, ?, ?)", rows)

    def by_day(self, kind: str) -> Iterator[tuple[int, Samples]]:
        """What each writer began on each day, with that writer."""
        rows = self._database.execute("SELECT day, writer, packed FROM runs WHERE kind = ? ORDER BY 1, 2", (kind,))
        for (_, writer), runs in groupby(rows, lambda row: row[:2]):
            yield writer, _joined([packed for _, _, packed in runs])

    def between(self, kind: str, start: float, end: float) -> dict[int, Samples]:
        """By writer."""
        runs = defaultdict(list)
        query = "SELECT writer, packed FROM runs WHERE kind = ? AND day BETWEEN ? AND ?"
        for writer, packed in self._database.execute(query, (kind, start // DAY_S, end // DAY_S)):
            samples = np.frombuffer(packed).reshape(-1, COLUMNS)
            if len(within := samples[(samples[:, START] >= start) & (samples[:, START] <= end)]):
                runs[writer].append(within.tobytes())
        return {writer: _joined(each) for writer, each in runs.items()}


def _joined(runs: list[bytes]) -> Samples:
    return distinct(np.frombuffer(b"".join(runs)).reshape(-1, COLUMNS))
