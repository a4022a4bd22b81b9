"""An athlete's journal, as far as the caller may read it. Whatever is withheld leaves no trace, not even a date."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from itertools import pairwise

from django.db.models import QuerySet

from wearables.access import Authorised
from wearables.basics.cycle import is_cycle_tag
from wearables.basics.days import DAY, Span, intersect, merge
from wearables.models import JournalEntry

# Nobody notes that nothing happened, so silence means "without" only while the journal is being kept.
LONGEST_PAUSE_DAYS, DAYS_AFTER_USE = 28, 14
_PRELOADED, _USES = "journal", "journal uses"


def _touching(athletes: list[int], span: Span) -> QuerySet[JournalEntry]:
    rows = JournalEntry.objects.filter(athlete__in=athletes, start_day__lte=span.end, end_day__gte=span.start)
    return rows.order_by("start_day", "pk")


def preload(everyone: list[Authorised], span: Span) -> None:
    own = defaultdict(list)
    for entry in _touching([who.athlete.pk for who in everyone], span):
        own[entry.athlete_id].append(entry)
    for who in everyone:
        who.snapshot.worked_out[_PRELOADED] = span, own[who.athlete.pk]


def entries(who: Authorised, span: Span) -> list[JournalEntry]:
    """Those that touch `span`, the earliest first. Read their comments through `tags.comment_of`."""
    loaded, rows = who.snapshot.worked_out.get(_PRELOADED, (None, []))
    if loaded is None or span.start not in loaded or span.end not in loaded:
        rows = _touching([who.athlete.pk], span)
    touching = (each for each in rows if each.start_day <= span.end and each.end_day >= span.start)
    return [each for each in touching if "cycle" in who.categories or not each.about_cycle]


def uses(who: Authorised) -> list[tuple[str, Span]]:
    """The tag and days of every entry."""
    if _USES not in who.snapshot.worked_out:
        rows = list(who.athlete.journal.order_by("start_day", "pk").values_list("name", "start_day", "end_day"))
        withheld = set() if "cycle" in who.categories else set(filter(is_cycle_tag, {row[0] for row in rows}))
        who.snapshot.worked_out[_USES] = [(name, Span(*days)) for name, *days in rows if name not in withheld]
    found: list[tuple[str, Span]] = who.snapshot.worked_out[_USES]
    return found


def kept_days(noted: Iterable[Span], today: date) -> list[Span]:
    """When a journal with these entries was being kept. A long entry shows that only at its two ends."""
    used = sorted({day for span in noted for day in (span.start, span.end) if day <= today})
    pauses = [Span(a, b) for a, b in pairwise(used) if (b - a).days <= LONGEST_PAUSE_DAYS]
    kept = merge([*pauses, *(Span(day, day + DAYS_AFTER_USE * DAY) for day in used)])
    return intersect(kept, [Span(used[0], today)]) if used else []
