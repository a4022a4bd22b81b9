"""Reads back what `exporting` wrote. It is checked like any upload, since anyone could have edited it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, TypeVar

from django.utils import timezone
from pydantic import Field, ValidationError

from wearables.basics import fast_json
from wearables.basics.days import Span, intersect
from wearables.basics.decoding import open_text
from wearables.basics.errors import UserError
from wearables.basics.text import quoted
from wearables.models import Connection, Coverage, Detail, Document, JournalEntry
from wearables.models.people import LIMITS
from wearables.providers.records import UNDATED, Payload, Shape, Unreadable
from wearables.providers.registry import provider_of, providers
from wearables.tasks.running import Progress
from wearables.transfer import manifest
from wearables.transfer.archive import MB, Member
from wearables.transfer.claiming import readers
from wearables.transfer.journal import ExportedEntry
from wearables.transfer.staging import Intake
from wearables.transfer.tables.cells import latest_day

LONGEST_LINE = 32 * MB
S = TypeVar("S", bound=Shape)


class _Document(Shape):
    provider: str
    collection: str
    origin: Literal["sync", "export", "trends"]
    withheld: bool
    data: Payload


class _Detail(Shape):
    provider: str
    key: str = Field(pattern=r"^[ -~]{1,250}$")
    version: str = Field(pattern=r"^[ -~]{0,32}$")
    activity_id: manifest.Line | None
    data: Any


def _damaged(where: str) -> UserError:
    return UserError(f"{where} is missing or damaged, so nothing was stored: export the athlete again.")


def _json_of(member: Member) -> Payload:
    with member.open() as stream, open_text(stream) as text:
        try:
            content = json.loads(text.read(MB).lstrip("\ufeff"))
        except (ValueError, RecursionError):
            raise _damaged(member.name) from None
    return content if isinstance(content, dict) else {}


class OwnExport:
    def __init__(self, members: dict[str, Member], described: Payload) -> None:
        if described.get("version") != manifest.VERSION:
            raise UserError("That export is from a later version, so nothing was stored: upgrade this server first.")
        for name in (manifest.DOCUMENTS, manifest.DETAILS, manifest.COUNTS):
            if name not in members:
                raise _damaged(name)
        try:
            self.manifest = manifest.Manifest.model_validate(described)
        except ValidationError:
            raise _damaged(manifest.MANIFEST) from None
        named = {each.provider for each in self.manifest.connections} | self.manifest.withheld.difference(LIMITS)
        if unknown := named - set(providers()):
            raise UserError(
                f"That export has data from {quoted(min(unknown))}, a source that this server lacks, so nothing was "
                "stored: upgrade this server first."
            )
        self._members, self.details_size = members, members[manifest.DETAILS].size
        self._counts = _json_of(members[manifest.COUNTS])

    @classmethod
    def among(cls, members: list[Member]) -> "OwnExport | None":
        by_name = {member.name: member for member in members}
        if manifest.MANIFEST not in by_name:
            return None
        if sum(member.name == manifest.MANIFEST for member in members) > 1:
            raise UserError("That holds several exports, so nothing was stored: import one at a time.")
        described = _json_of(by_name[manifest.MANIFEST])
        kind = described.get("format")
        if kind == "wearables-mcp backup":
            raise UserError("That is a backup of a whole server, so nothing was stored: use the restore command.")
        if kind != manifest.FORMAT:
            return None
        others = [member for member in members if member.name not in manifest.FILES and not member.fault]
        if others and any(files.claims(others) for files in readers().values()):
            raise UserError("That holds an export among other files, so nothing was stored: import it by itself.")
        return cls(by_name, described)

    def stage(self, wanted: list[manifest.ExportedConnection], intake: Intake) -> None:
        staging, report, progress = intake.staging, intake.report, intake.progress
        for connection in wanted:
            for name, coverage in connection.coverage.items():
                if name not in providers()[connection.provider].collections:
                    raise _damaged(manifest.MANIFEST)
                layer = staging.layer(connection.provider, name, _origin(connection.provider, "sync"))
                known = [Span(*pair) for pair in coverage.fetched_days + coverage.imported_days]
                layer.spans = intersect(known, [Span(UNDATED, coverage.open_day)]) if coverage.open_day else known
                for skipped in coverage.unreadable:
                    days = intersect([Span(skipped.start, skipped.end)], layer.spans)
                    layer.unreadable |= {day: Unreadable(None, day, skipped.reason) for span in days for day in span}
        tally = report.tally(manifest.DOCUMENTS)
        sources = {connection.provider for connection in wanted}
        for where, line in self._lines(manifest.DOCUMENTS, _Document, progress):
            if line.provider not in sources:
                continue
            collection = providers()[line.provider].collections.get(line.collection)
            raws = line.data.get("samples") if collection and collection.utc_days else [line.data]
            if collection is None or not isinstance(raws, list) or (batch := collection.read(raws)).unreadable:
                raise _damaged(where)
            for record in batch.records:
                if collection.utc_days and record.day > latest_day():
                    tally.skip(where, f"its {collection.noun} is in the future")
                    continue
                layer = staging.layer(line.provider, line.collection, _origin(line.provider, line.origin))
                staging.add(layer, replace(record, withheld=line.withheld))
                tally.count(record.day if collection.daily and not collection.has_custom_metrics else None)
        for files in readers().values():
            if files.mend_export:
                files.mend_export(intake)

    def journal(self, progress: Progress) -> list[JournalEntry]:
        if manifest.JOURNAL in self._members:
            return [line.as_entry() for _, line in self._lines(manifest.JOURNAL, ExportedEntry, progress)]
        if self._counts.get(manifest.JOURNAL):
            raise _damaged(manifest.JOURNAL)
        return []

    def restore_details(self, connection: Connection, progress: Progress) -> None:
        names = [each.name for each in provider_of(connection).in_role("activities")]
        documents = connection.documents.defer("body").order_by("origin")
        activities = {each.remote_id: each for each in documents.filter(collection__in=names)}
        for _, line in self._lines(manifest.DETAILS, _Detail, progress):
            if line.provider != connection.provider:
                continue
            document = activities.get(line.activity_id or "")
            if line.activity_id and not document:
                document = documents.filter(remote_id=line.activity_id).first()
            if document or line.activity_id is None:
                fields = {"version": line.version, "document": document, "compressed": Detail.pack(line.data)}
                # A file's detail follows its record. A fetched one can be had again, so what is here stays.
                is_only_copy = document and document.origin != Document.Origin.SYNC
                connection.details.update_or_create(
                    key=line.key, create_defaults=fields, defaults=fields if is_only_copy else {}
                )

    def _lines(self, name: str, shape: type[S], progress: Progress) -> Iterator[tuple[str, S]]:
        member, done, count = self._members[name], 0, 0
        with member.open() as stream, open_text(stream) as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), start=1):
                where, done = f"Line {number} of {name}", done + len(line)
                if number % 200 == 1 or len(line) > 10_000:
                    progress(f"Reading {name}", min(1, done / member.size))
                try:
                    if line.strip():
                        count += 1
                        yield where, shape.model_validate(fast_json.loads(line.lstrip("\ufeff")))
                except (ValueError, RecursionError, UserError):
                    raise _damaged(where) from None
        # Days with lines missing would pass for days with nothing recorded.
        if count != self._counts.get(name):
            raise _damaged(f"Part of {name}")


def coverage_of(connection: manifest.ExportedConnection, collection: str) -> Coverage:
    if exported := connection.coverage.get(collection):
        fields = exported.model_dump(mode="json", exclude={"open_day", "synced_at"})
        return Coverage(synced_at=exported.synced_at and min(exported.synced_at, timezone.now()), **fields)
    return Coverage()


def _origin(provider: str, exported_as: str) -> int:
    """The past of a source with files is kept for good, as a file's is. Any other must go on following its API."""
    if provider not in readers():
        return Document.Origin.SYNC
    return max(Document.Origin.EXPORT, manifest.ORIGINS.index(exported_as))
