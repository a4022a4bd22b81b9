from django.db.models import Q, QuerySet

from wearables.access import Authorised
from wearables.basics.days import Span, subtract
from wearables.basics.errors import UserError
from wearables.models import Tag
from wearables.providers.records import ANSWERED_NO
from wearables.providers.registry import provider_of, providers
from wearables.queries import gaps, roles

CYCLE_NOTE = "Entries and comments recognised as about the menstrual cycle, if any, need the 'cycle' category."


def visible(who: Authorised) -> QuerySet[Tag]:
    return with_noes(who).exclude(kind=ANSWERED_NO)


def with_noes(who: Authorised) -> QuerySet[Tag]:
    tags = Tag.objects.filter(connection__in=roles.connections(who, "tags"))
    return tags if "cycle" in who.categories else tags.exclude(about_cycle=True)


def may_read_comment(who: Authorised, tag: Tag) -> bool:
    return "cycle" in who.categories or not tag.comment_about_cycle


def comment_of(who: Authorised, tag: Tag) -> str:
    return tag.comment if may_read_comment(who, tag) else ""


def _refuse_devices_without(who: Authorised) -> None:
    """Someone who wears a watch is not told to connect a ring."""
    able = {name: each.label for name, each in providers().items() if each.in_role("tags")}
    if (worn := roles.devices(who)) and not roles.connections(who, "tags") and not any(map(who.is_withheld, able)):
        raise UserError(
            f"{' and '.join(each.label for each in worn)} cannot give tags (from {', '.join(able.values())} only). "
            "analyze_effect also takes a metric or a condition as its cause."
        )


def overlapping(who: Authorised, span: Span) -> tuple[QuerySet[Tag], gaps.Provenance]:
    """Tags, sessions and rest mode that touch `span`, however long before it they began."""
    _refuse_devices_without(who)
    connections = roles.required(who, "tags")
    provenance = gaps.explain_all(who, roles.playing(who, "tags"), span)
    for connection in (each for each in connections if provider_of(each).api and not each.sandbox):
        provider = provider_of(connection)
        (coverage,) = who.snapshot.coverages(connection, [provider.in_role("tags")[0].name])
        if not coverage.permission_missing and subtract([Span(provider.history_start, span.start)], coverage.known):
            provenance.notes.append("Earlier history is not synced yet, so a tag that began then may be missing.")
    if "cycle" not in who.categories:
        provenance.notes.append(CYCLE_NOTE)
    return stored_in(who, span), provenance


def stored_in(who: Authorised, span: Span) -> QuerySet[Tag]:
    tags = visible(who).filter(Q(end_day__gte=span.start) | Q(end_day=None), start_day__lte=span.end)
    return tags.order_by("start_day", "start_time", "kind", "name", "pk")
