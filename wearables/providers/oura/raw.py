"""The ring's stored records, as Oura sent them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.db.models import QuerySet

from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.text import cleaned
from wearables.models import Connection, Document, JournalEntry
from wearables.providers.oura.account import OURA
from wearables.providers.oura.normalize import heartrate
from wearables.providers.records import Payload
from wearables.providers.registry import provider_of
from wearables.queries import gaps, journal, roles, tags
from wearables.sync import demand

# More than fit in a result, however small they are.
MOST_A_PAGE = 400


@dataclass(frozen=True)
class RawRecords:
    matched: int
    records: Iterator[Payload]
    provenance: gaps.Provenance


def _ring(who: Authorised) -> Connection:
    if roles.devices(who) and not (who.is_withheld(OURA) or any(each.provider == OURA for each in who.connections)):
        raise UserError(f"raw gives only Oura's records, and {who.athlete} has none: ask without it, or use get_night.")
    return roles.named(who, OURA)


def ring_records(who: Authorised, keys: Sequence[str], span: Span, offset: int) -> RawRecords:
    connection = _ring(who)
    homes = [home for key in keys if (home := provider_of(connection).collection_of(key))]
    names = [home.name for home in homes]
    notes = demand.prepare(who, [(connection, home) for home in homes], span)
    documents = connection.documents.filter(collection__in=names, superseded=False)
    provenance = gaps.explain(who, connection, span, dict.fromkeys(names))
    provenance.notes += notes
    if "heartrate" in names:
        matched = sum(1 for _ in _samples(who, documents, span))
        return RawRecords(matched, map(cleaned, islice(_samples(who, documents, span), offset, None)), provenance)
    documents = documents.filter(day__range=(span.start, span.end)).order_by("day", "collection", "remote_id")
    return RawRecords(documents.count(), map(_record, documents[offset : offset + MOST_A_PAGE]), provenance)


def tag_records(who: Authorised, span: Span, offset: int) -> RawRecords:
    provenance = tags.refreshed(who, span)
    visible = tags.of_sources(who, span).filter(connection=_ring(who))
    provenance.sources = [each for each in provenance.sources if each != JournalEntry.SOURCE]
    if journal.entries(who, span):
        provenance.notes.append("The journal has entries in this range too: ask without raw for those.")
    records = (
        _record(tag.document, hidden=() if tags.may_read_comment(who, tag) else ("comment", "episodes"))
        for tag in visible.select_related("document")[offset : offset + MOST_A_PAGE]
    )
    return RawRecords(visible.count(), records, provenance)


def _record(document: Document, hidden: Sequence[str] = ()) -> Payload:
    fields = {name: value for name, value in document.payload.items() if name not in hidden}
    return {"collection": document.collection, **cleaned(fields)}


def _samples(who: Authorised, documents: QuerySet[Document], span: Span) -> Iterator[Payload]:
    around, inside = span.padded(1), span.padded(-1)
    for document in documents.filter(day__range=(around.start, around.end)).order_by("day").iterator(50):
        for sample in document.payload["samples"]:
            if document.day in inside or heartrate.moment_of(sample).astimezone(who.athlete.zone).date() in span:
                yield sample
