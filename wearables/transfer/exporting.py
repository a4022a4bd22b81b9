"""Everything stored about one athlete, as a ZIP of one moment."""

import csv
import io
import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from django.conf import settings
from django.db import connection as database
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import slugify

from wearables.access import Authorised, sharing
from wearables.basics.errors import UserError
from wearables.lifecycle import erasing
from wearables.models import Connection, Document, Event
from wearables.providers.registry import provider_of
from wearables.sync.layers import in_batches
from wearables.transfer import journal, manifest, tidy


def file_name(who: Authorised) -> str:
    return f"{slugify(who.athlete.name) or 'athlete'}-{who.athlete.today()}.zip"


def export(who: Authorised) -> IO[bytes]:
    """A file with no name, whole before any of it is sent, so that a slow reader keeps no snapshot open."""
    at_start = {each.provider for each in who.connections}
    with ExitStack() as on_failure:
        try:
            file = on_failure.enter_context(tempfile.TemporaryFile(dir=settings.DATA_DIR))
            with _snapshot():
                _write(erasing.still_there(who, at_start, outcome="nothing was exported"), file)
            file.seek(0)
        except OSError as error:
            raise UserError(f"The export could not be written ({error.strerror}): free some space.") from None
        on_failure.pop_all()
    return file


@contextmanager
def _snapshot() -> Iterator[None]:
    """Django's own transactions would take SQLite's write lock, and on PostgreSQL would see others' commits."""
    with database.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if database.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(who: Authorised, file: IO[bytes]) -> None:
    counts = {manifest.DOCUMENTS: 0, manifest.DETAILS: 0, manifest.JOURNAL: 0}

    def counted(name: str, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            counts[name] += 1
            yield line

    files: dict[str, Iterator[str]] = {
        manifest.MANIFEST: iter([_manifest(who).model_dump_json(indent=1)]),
        "daily_metrics.csv": _csv(tidy.daily_metrics(who)),
        "activities.csv": _csv(tidy.activities(who)),
        "tags.csv": _csv(tidy.tags(who)),
        manifest.DOCUMENTS: counted(manifest.DOCUMENTS, _documents(who)),
        manifest.DETAILS: counted(manifest.DETAILS, _details(who)),
        manifest.JOURNAL: counted(manifest.JOURNAL, journal.lines(who.athlete)),
        manifest.COUNTS: map(json.dumps, [counts]),
    }
    with zipfile.ZipFile(file, "w") as archive:
        for name, texts in files.items():
            entry = zipfile.ZipInfo(name, timezone.now().astimezone(who.athlete.zone).timetuple()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=name == manifest.DETAILS) as member:
                for text in texts:
                    member.write(text.encode())


def _manifest(who: Authorised) -> manifest.Manifest:
    def described(connection: Connection) -> dict[str, Any]:
        collections = provider_of(connection).collections
        return vars(connection) | {
            "shared": connection.shared,
            "coverage": {
                each.collection: vars(each)
                | {"open_day": collections[each.collection].open_day(each, who.athlete.zone)}
                for each in connection.coverages.order_by("collection")
            },
        }

    athlete = who.athlete
    choices = {"withheld": sorted(athlete.withheld), "closed_by_owner": sorted(sharing.closed_by_owner(athlete))}
    return manifest.Manifest.model_validate(
        {
            "format": manifest.FORMAT,
            "version": manifest.VERSION,
            "exported_at": timezone.now(),
            "athlete": vars(athlete) | choices,
            "connections": list(map(described, who.connections)),
        }
    )


def _csv(table: tidy.Table) -> Iterator[str]:
    # Without the mark, Excel misreads every name that is not ASCII.
    yield "\ufeff"
    line = io.StringIO()
    writer = csv.writer(line)
    for row in table:
        line.seek(0)
        line.truncate()
        writer.writerow(map(tidy.as_text, row))
        yield line.getvalue()


def _visible(who: Authorised, connection: Connection) -> QuerySet[Document]:
    documents = connection.documents.filter(superseded=False)
    hidden = Event.objects.filter(connection=connection, hidden=True)
    if who.manages or not hidden.exists():
        return documents
    # Projected fitness would give the hidden workouts away.
    projected = [each.name for each in provider_of(connection).collections.values() if each.holds("ctl")]
    return documents.exclude(Q(pk__in=hidden.values("pk")) | Q(collection__in=projected, day__gte=who.athlete.today()))


def _documents(who: Authorised) -> Iterator[str]:
    for connection in who.connections:
        ordered = _visible(who, connection).order_by("collection", "day", "remote_id")
        # In batches, since the driver would otherwise load every body at once.
        for pks in in_batches(list(ordered.values_list("pk", flat=True)), 50):
            for document in ordered.filter(pk__in=pks):
                about = {
                    "provider": connection.provider,
                    "collection": document.collection,
                    "id": document.remote_id,
                    "day": str(document.day),
                    "origin": manifest.ORIGINS[document.origin],
                    "withheld": document.withheld,
                }
                yield _line(about, document.body)


def _details(who: Authorised) -> Iterator[str]:
    for connection in who.connections:
        for pk in list(connection.details.order_by("key").values_list("pk", flat=True)):
            row = connection.details.filter(pk=pk).values_list("key", "version", "document__remote_id", "compressed")
            for key, version, activity_id, compressed in row:
                about = {"provider": connection.provider, "key": key, "version": version, "activity_id": activity_id}
                yield _line(about, zlib.decompress(compressed).decode())


def _line(about: dict[str, Any], body: str) -> str:
    return f'{json.dumps(about)[:-1]}, "data": {body}}}\n'
