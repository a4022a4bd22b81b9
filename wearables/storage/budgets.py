"""Rate limits kept in the database, so that every process counts against the same ones."""

import math
import threading
import time
from collections import Counter

from django.db import DatabaseError, transaction
from django.db.models import F

from wearables.models import Budget
from wearables.storage.turns import unless_locked

FORGET_AFTER_S = 3600


def _locked(name: str, now: float) -> Budget:
    budget, created = Budget.objects.select_for_update().get_or_create(name=name, defaults={"until": now})
    if created:
        Budget.objects.filter(until__lt=now - FORGET_AFTER_S).delete()
    return budget


def _period_end(now: float, period_s: int) -> float:
    return (now // period_s + 1) * period_s


def spend(name: str, limit: int, period_s: int) -> float:
    """Count one use in the current period. Returns 0, or if `limit` is reached, the seconds until the next."""
    now = time.time()
    if Budget.objects.filter(name=name, until__gt=now, used__lt=limit).update(used=F("used") + 1):
        return 0
    with transaction.atomic():
        budget = _locked(name, now)
        if budget.until <= now:
            budget.used, budget.until = 0, _period_end(now, period_s)
        if budget.used >= limit:
            return budget.until - now
        budget.used += 1
        budget.save()
    return 0


class Throttle:
    """`spend`, for hot paths. A process draws `batch` uses at a time and remembers a refusal, so few calls write.

    While the database is locked, each process holds the limit by itself.
    """

    def __init__(self, period_s: int) -> None:
        self._period_s = period_s
        self._period_end = 0.0
        self._left: Counter[str] = Counter()
        self._drawn: Counter[str] = Counter()
        self._lock = threading.Lock()

    def spend(self, name: str, limit: int, batch: int = 1) -> float:
        with self._lock:
            now = time.time()
            period_end = _period_end(now, self._period_s)
            if period_end != self._period_end:
                self._period_end, self._left, self._drawn = period_end, Counter(), Counter()
            left, drawn = self._left, self._drawn
            if left[name]:
                left[name] -= 1
                return 0
            if drawn[name] >= limit:
                return period_end - now
            drawn[name] += batch
        waits_s = [0.0]
        try:
            unless_locked(lambda: waits_s.append(spend(name, math.ceil(limit / batch), self._period_s)))
        except DatabaseError:
            with self._lock:
                drawn[name] -= batch
            raise
        with self._lock:
            if waits_s[-1]:
                drawn[name] = limit
            else:
                left[name] += batch - 1
        return waits_s[-1]


def take_turn(name: str, per_second: float) -> float:
    """Reserve the next of evenly spaced moments. Returns the seconds until it comes."""
    with transaction.atomic():
        budget = _locked(name, time.time())
        now = time.time()
        # A queue this long can only mean that the clock was set back.
        moment = budget.until if now < budget.until < now + 60 else now
        budget.until = moment + 1 / per_second
        budget.save()
    return moment - time.time()


def block(name: str, seconds: float) -> None:
    with transaction.atomic():
        budget = _locked(name, time.time())
        budget.until = max(budget.until, time.time() + seconds)
        budget.save()


def blocked_for(name: str) -> float:
    until = Budget.objects.filter(name=name).values_list("until", flat=True).first()
    return max(0, (until or 0) - time.time())
