"""Brings one window of stored documents in line with a complete fetch."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db import connection as database
from django.db import transaction
from django.db.models import Q, QuerySet

from wearables.basics import fast_json
from wearables.basics.days import Span
from wearables.models import Connection, Detail, Document
from wearables.providers.base import Collection
from wearables.providers.records import Batch, Payload, Record


class Packed(NamedTuple):
    """A record as a Document holds it, without the cost of a model."""

    remote_id: str
    day: date
    withheld: bool
    body: str
    digest: str

    @property
    def payload(self) -> Payload:
        payload: Payload = fast_json.loads(self.body)
        return payload


def packed(record: Record) -> Packed:
    body = fast_json.canonical(record.payload)
    digest = hashlib.blake2b(body.encode(), digest_size=16).hexdigest()
    return Packed(record.remote_id, record.day, record.withheld, body, digest)


def packed_from(documents: QuerySet[Document]) -> list[Packed]:
    return list(map(Packed._make, documents.values_list(*Packed._fields)))


@dataclass(frozen=True)
class Changes:
    days: set[date]
    removal_pending: bool


def store(connection: Connection, collection: Collection, span: Span, batch: Batch) -> Changes:
    documents = connection.documents.filter(collection=collection.name, origin=Document.Origin.SYNC)
    # As most windows of most collections are.
    if not batch.records and not documents.filter(day__range=(span.start, span.end)).exists():
        return Changes(set(), removal_pending=False)
    records = batch.records
    if collection.keep_withheld:
        before = documents.filter(remote_id__in=[record.remote_id for record in records])
        records = collection.keep_withheld({document.remote_id: document.payload for document in before}, records)
    received = {record.remote_id: record for record in records}
    relevant = Q(day__range=(span.start, span.end)) | Q(remote_id__in=list(received))
    stored = {document.remote_id: document for document in documents.filter(relevant).defer("body")}

    written = []
    days = set()
    for record in received.values():
        old = stored.get(record.remote_id)
        # The padding is fetched incompletely, so it counts only for a record that has moved out of the span.
        if record.day not in span and (old is None or old.day not in span):
            continue
        new = packed(record)
        if old is None or old.digest != new.digest or old.missing_upstream or old.unconfirmed:
            written.append(new)
            days |= {new.day, (old or new).day}
    write(connection, collection.name, written, Document.Origin.SYNC)
    _keep_details(connection, documents, [record for record in received.values() if record.details])

    removed, doubted = _sort_absent([d for d in stored.values() if d.day in span], batch)
    if removed:
        documents.filter(pk__in=[document.pk for document in removed]).only("pk").delete()
    if doubted:
        documents.filter(pk__in=[document.pk for document in doubted]).update(missing_upstream=True)
    return Changes(days | {document.day for document in removed}, bool(doubted))


def _keep_details(connection: Connection, documents: QuerySet[Document], records: list[Record]) -> None:
    details = {record.remote_id: record.details for record in records}
    for document in documents.filter(remote_id__in=details).defer("body"):
        for key, content in details[document.remote_id].items():
            compressed = content if isinstance(content, bytes) else Detail.pack(content)
            fields = {"document": document, "version": document.digest, "compressed": compressed}
            connection.details.update_or_create(key=key, defaults=fields)


def write(
    connection: Connection, collection: str, documents: Sequence[Packed], origin: int, *, unconfirmed: bool = False
) -> None:
    """In plain SQL, since the ORM would take most of an import's time over it."""
    place = connection.pk, collection, int(origin), unconfirmed
    with transaction.atomic(savepoint=False), database.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO wearables_document (connection_id, collection, origin, unconfirmed, remote_id, day, withheld, "
            "body, digest, superseded, missing_upstream) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, false, false) "
            "ON CONFLICT (connection_id, collection, origin, remote_id) DO UPDATE SET day = excluded.day, "
            "digest = excluded.digest, body = excluded.body, withheld = excluded.withheld, "
            "unconfirmed = excluded.unconfirmed, missing_upstream = false",
            [(*place, each.remote_id, str(each.day), each.withheld, each.body, each.digest) for each in documents],
        )


def _sort_absent(stored: list[Document], batch: Batch) -> tuple[list[Document], list[Document]]:
    """Split the documents that upstream no longer lists into those to remove and those to ask about again."""
    listed = {record.remote_id for record in batch.records} | {bad.remote_id for bad in batch.unreadable}
    absent = [document for document in stored if document.remote_id not in listed]
    # A record that came without an id may be any of those on its day.
    nameless_days = {bad.day for bad in batch.unreadable if bad.remote_id is None}
    stored_ids = {document.remote_id for document in stored}
    # Where a day's records came back under new ids, keeping the old ones would count that day twice.
    renewed_days = {record.day for record in batch.records if record.remote_id not in stored_ids}
    replaced = [document for document in absent if document.day in renewed_days]
    vanished = [
        document for document in absent if document.day not in renewed_days and not nameless_days & {document.day, None}
    ]
    if len(vanished) * 2 <= len(stored):
        return replaced + vanished, []
    confirmed = [document for document in vanished if document.missing_upstream]
    return replaced + confirmed, [document for document in vanished if not document.missing_upstream]
