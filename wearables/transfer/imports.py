"""Listing an athlete's imports, and undoing one."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet

from wearables.access import sharing
from wearables.basics.days import Span, intersect, runs, subtract
from wearables.basics.errors import UserError
from wearables.basics.text import counted
from wearables.lifecycle import erasing
from wearables.models import Athlete, Connection, Document, Erasure, Import, ImportPart, Task
from wearables.providers.records import UNDATED
from wearables.storage import discarding
from wearables.sync import drafts, manual
from wearables.sync.derive import remake
from wearables.tasks.running import Running
from wearables.transfer.uploads import asker_of


@dataclass(frozen=True)
class Listed:
    id: int
    name: str
    description: str


def listed(athlete: Athlete) -> list[Listed]:
    if not athlete.imports.exists():
        return []
    in_use = Q(parts__connection__athlete=athlete)
    dated = in_use & Q(parts__documents__day__gt=UNDATED)
    found = athlete.imports.order_by("-pk").annotate(
        records=Count("parts__documents", filter=in_use),
        first=Min("parts__documents__day", filter=dated),
        last=Max("parts__documents__day", filter=dated),
    )
    entries = []
    for each in found:
        days = f", {Span(each.first, each.last)}" if each.first else ""
        when = f" Imported {each.at.astimezone(athlete.zone):%Y-%m-%d %H:%M}." if each.at else ""
        entries.append(Listed(each.pk, each.name, f"{counted(each.records, 'record')} still stored{days}.{when}"))
    return entries


def _parts(chosen: Import) -> QuerySet[ImportPart]:
    return chosen.parts.filter(connection__athlete=chosen.athlete)


def _brought(parts: Iterable[ImportPart]) -> QuerySet[Document]:
    return Document.objects.filter(import_parts__in=parts)


def _brought_by_it_alone(chosen: Import, parts: Iterable[ImportPart]) -> QuerySet[Document]:
    held = discarding.Held.objects.filter(document=OuterRef("pk"))
    return _brought(parts).exclude(Exists(held.exclude(importpart__whole=chosen)))


def consequences(chosen: Import, *, done: bool) -> list[str]:
    """What undoing it removes, then what it cannot mend."""
    alone = _brought_by_it_alone(chosen, _parts(chosen)).count()
    lines = [f"{'Removed' if done else 'This removes'} the {counted(alone, 'record')} that only this import brought."]
    if in_others := _brought(_parts(chosen)).count() - alone:
        lines.append(f"Other imports hold {in_others:,} more of its records too, so those stay.")
    if chosen.replaced:
        lines.append(
            f"An undo cannot bring back the {counted(chosen.replaced, 'earlier record')} that it replaced or removed: "
            "import the earlier file again. A source that is connected sends its own again."
        )
    covered = [span for part in _parts(chosen) for span in part.covered]
    later = ImportPart.objects.filter(connection__athlete=chosen.athlete, whole__gt=chosen.pk, whole__replaced__gt=0)
    if numbers := sorted({part.whole_id for part in later if intersect(part.covered, covered)}):
        lines.append(
            f"A later import ({', '.join(map(str, numbers))}) rewrote some of the same days, and may keep columns or "
            "heart-rate samples from this one. If this file was wrong, undo that one too, and import it again."
        )
    if chosen.athlete.journal.exists():
        lines.append("The journal stays, with any entries that an export brought: delete those on the athlete's page.")
    return [*lines, "Sharing choices and preferences stay as they are, and assistants keep what they have read."]


def perform_undo(running: Running) -> None:
    if not (who := asker_of(running.task)).may_erase:
        raise UserError(f"{who.athlete} now has an account, so nothing changed: this is theirs to do.")
    undo(running.task.arguments["import"], running)
    erasing.finish_later(who.user)


def undo(number: int, running: Running) -> list[str]:
    """The caller finishes with `erasing.finish`, since the file may have been someone else's."""
    chosen = Import.objects.filter(pk=number, athlete=running.task.athlete_id).first()
    if chosen is None:
        raise UserError("That import has been undone already.")
    outcome = consequences(chosen, done=True)
    named = dict(_parts(chosen).order_by("named_account").values_list("connection__provider", "named_account"))
    # A connection that holds nothing else simply goes.
    others = ImportPart.objects.exclude(whole=chosen).filter(connection=OuterRef("pk"))
    emptied = chosen.athlete.connections.filter(~Exists(others), provider__in=named, state=Connection.State.IMPORTED)

    def admit(athlete: Athlete) -> list[str]:
        for connection in emptied.all():
            sharing.remember_ring_fields(athlete, connection.ring_fields or [])
            discarding.discard(connection)
        return list(athlete.connections.filter(provider__in=named).values_list("provider", flat=True))

    def take_back(connections: list[Connection]) -> None:
        for connection in connections:
            for part in chosen.parts.filter(connection=connection):
                _take_back(part)
                part.delete()
            connection.details.filter(document=None).delete()
            remake(connection, running.progress)

    def finish(connections: list[Connection]) -> list[str]:
        for connection in connections:
            if connection.state == Connection.State.IMPORTED and named[connection.provider]:
                Connection.objects.filter(pk=connection.pk).update(account_id="", account_name="")
            manual.make_due(connection)
        chosen.athlete.tasks.filter(file_name=chosen.name, state=Task.State.DONE).delete()
        Erasure.objects.create()
        return [*outcome[1:], outcome[0]]

    kept = Document.objects.filter(connection__athlete=chosen.athlete, connection__provider__in=named)
    is_small = drafts.is_small(kept.exclude(connection__in=emptied).count())
    drafts.carry_out(chosen.athlete, drafts.Change(admit, take_back, finish, is_small), running)
    return outcome


def _take_back(part: ImportPart) -> None:
    alone = _brought_by_it_alone(part.whole, [part])
    removed_days = set(alone.values_list("day", flat=True))
    discarding.delete_documents(alone)
    # Those days are unknown again, whichever other import accounted for them.
    emptied, still_covered = runs(removed_days), []
    for other in ImportPart.objects.filter(connection=part.connection, collection=part.collection).exclude(pk=part.pk):
        held = runs(other.documents.values_list("day", flat=True))
        other.covered = subtract(other.covered, subtract(emptied, held))
        other.save()
        still_covered += other.covered
    unknown = subtract(part.covered + emptied, still_covered)
    coverage = part.connection.coverages.get(collection=part.collection)
    if part.as_synced:
        coverage.fetched = subtract(coverage.fetched, unknown)
    else:
        coverage.imported = subtract(coverage.imported, unknown)
    # The import may have displaced synced records.
    coverage.stale = intersect(coverage.stale + unknown, coverage.fetched)
    noted = zip(coverage.unreadable, coverage.unreadable_spans, strict=True)
    coverage.unreadable = [entry for entry, span in noted if intersect([span], coverage.known)]
    coverage.save()
