"""Limits on what one process does at the same time. Each caller may take only some of the places."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from typing import TypeVar

from wearables.basics.errors import UserError

T = TypeVar("T")


class Busy(UserError):
    pass


class Places:
    def __init__(self, what: str, advice: str, *, each: int, in_all: int) -> None:
        self._what, self._advice, self.each, self.in_all = what, advice, each, in_all
        self._taken: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def taken_by(self, caller: Hashable) -> Iterator[None]:
        """Raises Busy at once, rather than wait."""
        with self._lock:
            if self._taken[caller] >= self.each:
                raise Busy(f"You have {self.each} {self._what} already, which is the limit: {self._advice}")
            if self._taken.total() >= self.in_all:
                raise Busy(f"The server has {self.in_all} {self._what} already, which is the limit: {self._advice}")
            self._taken[caller] += 1
        try:
            yield
        finally:
            with self._lock:
                self._taken -= Counter([caller])


class Line:
    """Work that one thread does in order of arrival. What would wait too long is refused, at once where that shows."""

    def __init__(self, refusal: str, *, longest_wait_s: float) -> None:
        self.refusal, self.longest_wait_s = refusal, longest_wait_s
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._waiting, self._lately_s = 0, deque([0.25] * 5, maxlen=5)

    @property
    def _usual_s(self) -> float:
        """A median, since the first piece of work also loads its libraries."""
        return median(self._lately_s.copy())

    def add(self, work: Callable[[], T]) -> "Future[T]":
        added_at = time.monotonic()

        def in_its_turn() -> T:
            started = time.monotonic()
            if started - added_at + min(self._usual_s, self.longest_wait_s / 2) > self.longest_wait_s:
                raise Busy(self.refusal)
            result = work()
            self._lately_s.append(time.monotonic() - started)
            return result

        with self._lock:
            if self._waiting and (self._waiting + 1) * self._usual_s > self.longest_wait_s * 0.8:
                raise Busy(self.refusal)
            self._waiting += 1
        future = self._thread.submit(in_its_turn)
        future.add_done_callback(self._leave)
        return future

    def _leave(self, future: object) -> None:
        with self._lock:
            self._waiting -= 1


DRAWING = Line("The server is busy drawing other charts: ask again in a few seconds.", longest_wait_s=3.75)
CHARTS = Places("charts under way", "ask again in a few seconds.", each=8, in_all=16)
STREAMS = Places("SSE streams open", "close one, or use the address that ends in /mcp.", each=20, in_all=200)
