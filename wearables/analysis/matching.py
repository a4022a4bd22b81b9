"""Pairs two sequences in order, leaving out what has no partner."""

from collections.abc import Callable, Sequence
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")


def align(left: Sequence[A], right: Sequence[B], fit: Callable[[A, B], float]) -> dict[int, int]:
    """The index in `right` for each paired index in `left`, with the best total `fit`. A fit of 0 never pairs."""
    best = [[0.0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + fit(left[i], right[j]))
    pairs, i, j = {}, 0, 0
    while i < len(left) and j < len(right):
        score = fit(left[i], right[j])
        if score and best[i][j] == best[i + 1][j + 1] + score:
            pairs[i] = j
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs
