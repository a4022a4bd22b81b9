"""What an athlete logged: their sources' tags, and the entries of their journal, as one list."""

import heapq
from collections.abc import Collection
from datetime import date
from itertools import islice

from django.db.models import Q, QuerySet

from wearables.access import Authorised
from wearables.basics.days import Span, subtract
from wearables.basics.errors import UserError
from wearables.models import JournalEntry, Tag
from wearables.providers.records import ANSWERED_NO
from wearables.providers.registry import provider_of, providers
from wearables.queries import gaps, journal, remedies, roles
from wearables.storage.loading import loaded

CYCLE_NOTE = "Entries and comments recognised as about the menstrual cycle, if any, need the 'cycle' category."
Logged = Tag | JournalEntry


def visible(who: Authorised) -> QuerySet[Tag]:
    return with_noes(who).exclude(kind=ANSWERED_NO)


def with_noes(who: Authorised) -> QuerySet[Tag]:
    tags = Tag.objects.filter(connection__in=roles.connections(who, "tags"))
    return tags if "cycle" in who.categories else tags.exclude(about_cycle=True)


def may_read_comment(who: Authorised, tag: Logged) -> bool:
    return "cycle" in who.categories or not tag.comment_about_cycle


def comment_of(who: Authorised, tag: Logged) -> str:
    return tag.comment if may_read_comment(who, tag) else ""


def source_of(who: Authorised, tag: Logged) -> str:
    if isinstance(tag, JournalEntry):
        return tag.SOURCE
    return next(each.source for each in who.connections if each.pk == tag.connection_id)


def can_be_read(who: Authorised) -> bool:
    return bool(roles.playing(who, "tags") or journal.uses(who))


def uses(who: Authorised) -> list[tuple[str, date]]:
    """Each tag's name and first day."""
    return [*visible(who).values_list("name", "start_day"), *((name, days.start) for name, days in journal.uses(who))]


def _able() -> dict[str, str]:
    return {name: each.label for name, each in providers().items() if each.in_role("tags")}


def withheld_notes(who: Authorised) -> list[str]:
    return [remedies.unshared_note(who, name) for name in _able() if who.is_withheld(name)]


def _why_there_are_none(who: Authorised) -> str:
    """Someone who wears a watch is not told to connect a ring."""
    advice = f"Tags can be noted in the journal on {who.athlete}'s page."
    advice += "" if "cycle" in who.categories else f" {CYCLE_NOTE}"
    if (worn := roles.devices(who)) and not withheld_notes(who):
        return (
            f"{' and '.join(each.label for each in worn)} cannot give tags (from {', '.join(_able().values())} only). "
            f"{advice} analyze_effect also takes a metric or a condition as its cause."
        )
    return f"{roles.why_none(who, 'tags')} {advice}"


def refreshed(who: Authorised, span: Span) -> gaps.Provenance:
    """Brings the sources' tags up to date, and says where some may be missing."""
    if not can_be_read(who):
        raise UserError(_why_there_are_none(who))
    provenance = gaps.explain_all(who, roles.playing(who, "tags"), span)
    for connection in (each for each in roles.connections(who, "tags") if provider_of(each).api and not each.sandbox):
        provider = provider_of(connection)
        (coverage,) = who.snapshot.coverages(connection, [provider.in_role("tags")[0].name])
        if not coverage.permission_missing and subtract([Span(provider.history_start, span.start)], coverage.known):
            provenance.notes.append("Earlier history is not synced yet, so a tag that began then may be missing.")
    if journal.uses(who):
        provenance.sources.append(JournalEntry.SOURCE)
    provenance.notes += withheld_notes(who)
    if "cycle" not in who.categories:
        provenance.notes.append(CYCLE_NOTE)
    return provenance


def of_sources(who: Authorised, span: Span) -> QuerySet[Tag]:
    tags = visible(who).filter(Q(end_day__gte=span.start) | Q(end_day=None), start_day__lte=span.end)
    return tags.order_by("start_day", "start_time", "kind", "name", "pk")


def stored_in(
    who: Authorised, span: Span, *, names: Collection[str] | None = None, most: int | None = None
) -> list[Logged]:
    """Tags, entries, sessions and rest mode that touch `span`, however long before it they began."""
    tags, entries = of_sources(who, span), journal.entries(who, span)
    if names is not None:
        tags, entries = tags.filter(name__in=names), [each for each in entries if each.name in names]
    both: list[list[Logged]] = [[*loaded(tags[:most])], list(entries)]
    return list(islice(heapq.merge(*both, key=lambda tag: tag.start_day), most))


def count_in(who: Authorised, span: Span) -> int:
    return of_sources(who, span).count() + len(journal.entries(who, span))
