"""Brings staged records into a connection. That is a draft, or locked. The caller derives the changed days."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet
from django.utils import timezone

from wearables.basics.days import DAY, Span, intersect, subtract
from wearables.models import Connection, Coverage, Document
from wearables.providers.base import Collection
from wearables.providers.records import Record
from wearables.providers.registry import provider_of
from wearables.sync import layers, store, unreadable
from wearables.sync.store import Packed, packed_from
from wearables.tasks.running import Progress
from wearables.transfer.report import Report
from wearables.transfer.staging import Layer, Staging


@dataclass
class Merge:
    connection: Connection
    staging: Staging
    layer: Layer
    report: Report
    progress: Progress

    def __post_init__(self) -> None:
        self.collection: Collection = provider_of(self.connection).collections[self.layer.collection]
        self.documents = self.connection.documents.filter(collection=self.layer.collection)
        self.coverage, _ = self.connection.coverages.get_or_create(collection=self.layer.collection)
        self.days = self.staging.days(self.layer)
        self.changed_days: set[date] = set()
        self._changed_ids: set[str] = set()

    def beside_synced(self) -> None:
        """Leaves other origins alone."""
        for ids in layers.in_batches(sorted(self.layer.retracted)):
            self._remove(self.documents.filter(origin=self.layer.origin, remote_id__in=ids), but=[])
        if not self.documents.exists():
            for _, records in self._batches():
                self._write(records, is_first=True)
        elif self.collection.lists_whole_days:
            self._replace_days()
        else:
            for _, records in self._batches():
                self._write(records)
        for number, (remote_id, key, compressed) in enumerate(self.staging.details(self.layer)):
            self.progress("Storing streams", min(1, number / len(self._changed_ids or [0])))
            document = self.documents.defer("body").get(origin=self.layer.origin, remote_id=remote_id)
            fields = {"document": document, "version": document.digest, "compressed": compressed}
            is_here = self.connection.details.filter(key=key, version=document.digest, compressed=compressed).exists()
            if not is_here and remote_id not in self._changed_ids:
                self._changed_ids.add(remote_id)
                self.report.stored += 1
                self.report.removed += 1
                self.report.already_here -= 1
            self.connection.details.update_or_create(key=key, defaults=fields)
        self._note_days()
        self._finish()

    def _replace_days(self) -> None:
        """A day in the file replaces that day of earlier files of its kind."""
        files = provider_of(self.connection).files
        assert files is not None
        own = self.documents.filter(origin=self.layer.origin)
        # A day with a skipped row, or the last of an older file, may be less complete than what is stored.
        doubtful = set(self.layer.unreadable)
        if self.days and own.filter(day__gt=self.days[-1]).exists():
            doubtful.add(self.days[-1])
        for days, records in self._batches():
            # Samples add up, so part of a day takes nothing away.
            at_risk = set() if self.collection.utc_days else doubtful & set(days)
            kept_days = set(own.filter(day__in=at_risk).values_list("day", flat=True))
            fresh = [record for record in records if record.day not in kept_days]
            differing = own.filter(day__in=days).exclude(digest__in=[record.digest for record in fresh])
            fresh = files.complete(self.collection, fresh, packed_from(differing))
            self._drop_unfinished_synced(days)
            self._remove(own.filter(day__in=set(days) - kept_days), but=fresh)
            self._write(fresh)
            # What is kept still gains the columns that it lacks.
            self._write(files.complete(self.collection, packed_from(own.filter(day__in=kept_days)), records))

    def as_synced(self, exported: Coverage) -> None:
        """Whichever was synced later wins. The other adds the days that it alone has, and what is now withheld."""
        here = self.coverage
        is_newer = exported.synced_at is not None and (here.synced_at is None or exported.synced_at > here.synced_at)
        for days, records in self._batches():
            ids = [record.remote_id for record in records]
            stored = [
                each
                for batch in layers.in_batches(ids)
                for each in packed_from(self.documents.filter(remote_id__in=batch))
            ]
            if is_newer:
                self._remove(self.documents.filter(day__in=days, withheld=False), but=records)
                self._write(self._with_withheld(records, older=stored))
            else:
                known = {record.remote_id for record in stored}
                last_known = here.fetched[-1].end if here.fetched and here.synced_at else date.max
                lacking = [
                    record
                    for record in records
                    if record.remote_id not in known
                    and record.day <= last_known
                    and not any(record.day in span for span in here.fetched)
                ]
                self._write(self._with_withheld(stored, older=records) + lacking)
        if is_newer:
            self._remove_days_now_empty(exported)
            here.synced_at, here.unreadable = exported.synced_at, exported.unreadable
        here.fetched += exported.fetched
        here.stale += exported.stale
        self._finish()

    def _with_withheld(self, newer: list[Packed], *, older: list[Packed]) -> list[Packed]:
        records = [Record(each.remote_id, each.day, each.payload, each.withheld) for each in newer]
        if keep := self.collection.keep_withheld:
            records = keep({each.remote_id: each.payload for each in older}, records)
        return list(map(store.packed, records))

    def _remove_days_now_empty(self, exported: Coverage) -> None:
        ahead = [Span(span.end, date.max - DAY) for span in exported.fetched[-1:]]
        spans = exported.fetched + ahead
        stored_days = set(self.documents.values_list("day", flat=True)) - set(self.days)
        emptied = [day for day in stored_days if any(day in span for span in spans)]
        for days in layers.in_batches(emptied):
            self._remove(self.documents.filter(day__in=days, withheld=False), but=[])

    def _batches(self) -> Iterator[tuple[Sequence[date], list[Packed]]]:
        for number, days in enumerate(layers.in_batches(self.days, self.collection.window_days)):
            self.progress(f"Storing {self.collection.noun}", number * self.collection.window_days / len(self.days))
            yield days, self.staging.documents(self.layer, days)

    def _drop_unfinished_synced(self, days: Sequence[date]) -> None:
        """The day on which syncing stopped is whole only in a file that goes on beyond it."""
        stopped_on = self.coverage.synced_on(self.connection.athlete.zone)
        if stopped_on and stopped_on < self.days[-1] and self.connection.state != Connection.State.CONNECTED:
            partial = [day for day in days if stopped_on - DAY <= day < self.days[-1]]
            if self.layer.origin == Document.Origin.EXPORT or self.collection.day_turns_at_h:
                self._remove(self.documents.filter(origin=Document.Origin.SYNC, day__in=partial), but=[])

    def _remove(self, documents: QuerySet[Document], *, but: list[Packed]) -> None:
        kept = {record.remote_id for record in but}
        gone = {pk: day for pk, key, day in documents.values_list("pk", "remote_id", "day") if key not in kept}
        self.changed_days |= set(gone.values())
        self.report.removed += len(gone)
        for batch in layers.in_batches(list(gone)):
            Document.objects.filter(pk__in=batch).only("pk").delete()

    def _write(self, records: list[Packed], *, is_first: bool = False) -> None:
        origin, earlier = self.layer.origin, self.documents.none() if is_first else self.documents
        unconfirmed = origin == Document.Origin.SYNC and self.collection.role == "activities"
        for new in layers.in_batches(records):
            same = earlier.filter(origin=origin, remote_id__in=[each.remote_id for each in new])
            before = {key: (digest, day) for key, digest, day in same.values_list("remote_id", "digest", "day")}
            changed = [each for each in new if before.get(each.remote_id) != (each.digest, each.day)]
            store.write(self.connection, self.collection.name, changed, origin, unconfirmed=unconfirmed)
            self._changed_ids |= {each.remote_id for each in changed}
            self.changed_days |= {each.day for each in changed}
            self.changed_days |= {before[each.remote_id][1] for each in changed if each.remote_id in before}
            better_days = earlier.filter(origin__lt=origin, day__in={each.day for each in changed})
            superseded = set(better_days.values_list("day", flat=True)) if self.collection.lists_whole_days else set()
            added = sum(each.day not in superseded for each in changed)
            self.report.stored += added
            self.report.removed += sum(each.remote_id in before for each in changed)
            self.report.already_here += len(new) - added

    def _note_days(self) -> None:
        coverage, layer = self.coverage, self.layer
        for span in subtract(layer.spans, coverage.fetched):
            unreadable.note(coverage, span, (layer.caveats | layer.unreadable).values(), timezone.now())
        coverage.imported += intersect(layer.spans, [Span(date(1900, 1, 1), self.connection.athlete.today())])

    def _finish(self) -> None:
        self.coverage.save()
        self.changed_days |= layers.settle(self.connection, self.collection)
