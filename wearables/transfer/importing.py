"""An import reads and checks everything first, then stores it whole or not at all."""

import shlex
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date

from django.conf import settings

from wearables.access import Authorised, sharing
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.lifecycle import erasing
from wearables.lifecycle.connections import queue_unconfirmed
from wearables.models import Athlete, Connection, Document, JournalEntry
from wearables.people import journal, thresholds
from wearables.providers.base import Provider
from wearables.providers.records import Facts
from wearables.providers.registry import provider_of, providers
from wearables.sync import drafts
from wearables.sync.derive import derive_in_batches, learn
from wearables.tasks.running import Running
from wearables.transfer import claiming, ownership, preferences
from wearables.transfer.archive import Member
from wearables.transfer.ledger import Ledger
from wearables.transfer.manifest import JOURNAL, ExportedConnection
from wearables.transfer.merging import Merge
from wearables.transfer.own_export import OwnExport, coverage_of
from wearables.transfer.report import Report
from wearables.transfer.staging import Intake, Staging


def awaiting_a_choice(athlete: Athlete) -> list[Provider]:
    """Of the sources with files and terms. A Yes is asked for again once its connection has been erased."""
    decided = {*athlete.withheld, *athlete.connections.filter(sandbox=False).values_list("provider", flat=True)}
    return [each for name, each in providers().items() if each.files and each.terms and name not in decided]


def import_files(who: Authorised, members: list[Member], *, shared: Mapping[str, bool], running: Running) -> list[str]:
    """`shared` has the answers by source. None is needed once the choice has been made, here or in the export."""
    try:
        with closing(Staging()) as staging:
            run = _Run(
                who, shared, Intake(staging, Report(), who.athlete.zone, running.progress, who.athlete.pk), running
            )
            export = OwnExport.among(members)
            return run.import_own(export) if export else run.import_claimed(members)
    except sqlite3.OperationalError as error:
        raise UserError(
            f"The temporary folder failed ({error}), so nothing was stored: free some space there."
        ) from None


@dataclass
class _Run:
    who: Authorised
    shared: Mapping[str, bool]
    intake: Intake
    running: Running

    def __post_init__(self) -> None:
        self.athlete, self.staging, self.report = self.who.athlete, self.intake.staging, self.intake.report
        self._sources_at_start = {each.provider for each in self.who.all_connections if not each.sandbox}
        self._exported: dict[str, ExportedConnection] = {}
        self._export: OwnExport | None = None
        self._admission_notes: list[str] = []
        self._journal: list[JournalEntry] = []

    def import_claimed(self, members: list[Member]) -> list[str]:
        claims = claiming.claims(members, self.report)
        how = "send the file again with your answer" if self.who.in_browser else "add --share or --no-share"
        for source in awaiting_a_choice(self.athlete):
            if source.terms and source.name in claims and source.name not in self.shared:
                raise UserError(
                    f"{source.terms.notice}: {source.terms.url}\n\nChoose whether assistants may read "
                    f"{source.in_prose}'s data: {how}."
                )
        for name, own in claims.items():
            claiming.readers()[name].read(own, self.intake)
        claims = {name: own for name, own in claims.items() if self.staging.layers(name)}
        if not claims:
            raise UserError(" ".join(["Nothing was stored.", *self.report.lines[:-1]]))
        # A source without terms is shared until someone says No.
        answers = {
            name: answer
            for name, answer in self.shared.items()
            if name in claims and (providers()[name].terms or not answer or name in self.athlete.withheld)
        }

        def admit(who: Authorised) -> list[str]:
            sharing.choose(who.athlete, answers, who.user)
            chosen = [name for name in claims if name in who.athlete.shared_sources]
            return [sharing.outcome(who.athlete, name, wanted=answers.get(name)) for name in chosen]

        return self._store(list(claims), admit)

    def import_own(self, export: OwnExport) -> list[str]:
        wanted = [each for each in export.manifest.connections if _may_import(each, self.report)]
        self._journal = export.journal(self.intake.progress)
        if not (wanted or self._journal):
            raise UserError(" ".join(["That export holds nothing to import.", *self.report.notes]))
        export.stage(wanted, self.intake)
        self._export, self._exported = export, {each.provider: each for each in wanted}

        def admit(who: Authorised) -> list[str]:
            athlete, report, zone_before = who.athlete, Report(), who.athlete.zone.key
            was_empty = not athlete.connections.filter(sandbox=False).exists()
            copies = [ownership.check_account(athlete, each, report, was_empty=was_empty) for each in wanted]
            ownership.check_name(athlete, export.manifest, self._journal, report, was_empty=was_empty)
            if was_empty:
                preferences.take(athlete, export.manifest.athlete)
            report.notes += preferences.zone_notes(athlete, export.manifest.athlete, before=zone_before)
            report.notes += preferences.take_sharing(who, export.manifest, self.shared)
            if was_empty and wanted and not any(copies):
                report.notes.append("An export holds no credentials: connect each source to resume syncing.")
            thresholds.take(athlete, export.manifest.athlete.thresholds)
            return report.notes

        return self._store(list(self._exported), admit)

    def _store(self, sources: list[str], admit: Callable[[Authorised], list[str]]) -> list[str]:
        """`admit` changes the athlete, and returns notes."""

        def admit_now(athlete: Athlete) -> list[str]:
            # Reading a file takes long enough for the athlete to be erased, or to take charge, meanwhile.
            now = erasing.still_there(self.who, self._sources_at_start, outcome="nothing was stored")
            if self.who.decides and not now.decides:
                raise UserError(f"{athlete} now has an account, so nothing was stored: importing is theirs to do.")
            athlete.refresh_from_db(fields=preferences.FIELDS)
            self._admission_notes = admit(replace(self.who, athlete=athlete))
            if sources:
                athlete.connections.filter(sandbox=True).delete()
            return sources

        self.staging.check_sizes()
        records, size = self.staging.size()
        is_small = drafts.is_small(records, size + (self._export.details_size if self._export else 0))
        change = drafts.Change(admit_now, self._merge, self._finish, is_small)
        return drafts.carry_out(self.athlete, change, self.running)

    def _merge(self, connections: list[Connection]) -> None:
        self.report.stored = self.report.already_here = self.report.removed = 0
        ledger = Ledger(self.athlete, self.running.task.file_name, self.staging)
        for connection in connections:
            exported = self._exported.get(connection.provider)
            if (files := provider_of(connection).files) and files.check_owner:
                files.check_owner(connection, self.staging)
            changed: dict[str, set[date]] = defaultdict(set)
            for layer in self.staging.layers(connection.provider):
                with ledger.noting(connection, layer, named_account=bool(exported and _is_nameless(connection))):
                    merge = Merge(connection, self.staging, layer, self.report, self.intake.progress)
                    if exported and layer.origin == Document.Origin.SYNC:
                        merge.as_synced(coverage_of(exported, layer.collection))
                    else:
                        merge.beside_synced()
                changed[layer.collection] |= merge.changed_days
            derive_in_batches(connection, changed, self.intake.progress)
            if self._export:
                self._export.restore_details(connection, self.intake.progress)
        ledger.close(replaced=self.report.removed)

    def _finish(self, connections: list[Connection]) -> list[str]:
        for connection in (each for each in connections if each.provider in self._exported):
            exported = self._exported[connection.provider]
            if _is_nameless(connection):
                connection.account_id, connection.account_name = exported.account_id, exported.account_name[:100]
                connection.account_unconfirmed = not (self.who.user is None or self.who.user.is_superuser)
                connection.save(update_fields=["account_id", "account_name", "account_unconfirmed"])
            queue_unconfirmed(connection)
            if exported.ring_fields is not None:
                learn(connection, Facts("", exported.ring_fields))
        if self._journal:
            taken = journal.take(self.athlete, self._journal)
            self.report.tally(JOURNAL).count(None, len(self._journal))
            self.report.stored += taken
            self.report.already_here += len(self._journal) - taken
        self.report.notes += self._admission_notes
        if not self._export:
            self.report.notes += self._settle_relayed(connections)
        if settings.DEMO:
            self.report.notes.append("This is the demo, which deletes what was imported when it starts again.")
        return self.report.lines

    def _settle_relayed(self, connections: list[Connection]) -> list[str]:
        """A No also holds for a source whose values came inside another's file. Without one, says who can read them."""
        notes = []
        for relay in self.athlete.connections.filter(pk__in=[each.pk for each in connections]):
            name = provider_of(relay).relays
            if not (name and relay.ring_fields) or self.staging.layers(name):
                continue
            if self.shared.get(name) is False:
                sharing.choose(self.athlete, {name: False}, self.who.user)
            source, latest = providers()[name], sharing.lock(self.athlete)
            if not sharing.is_open(latest, source):
                notes.append(f"{source.label}'s values in {relay.label} are kept from assistants.")
            elif name not in latest.shared_sources and relay.shared:
                command = f"`{COMMAND} athlete edit {shlex.quote(latest.name)} --no-share`"
                how = "say No under Sharing" if self.who.in_browser else f"run {command}"
                notes.append(f"Assistants can read {source.label}'s values in {relay.label}. To withhold them, {how}.")
        return notes


def _is_nameless(connection: Connection) -> bool:
    return not connection.account_id and connection.state == Connection.State.IMPORTED


def _may_import(exported: ExportedConnection, report: Report) -> bool:
    if exported.sandbox:
        report.notes.append(f"Skipped the data of {providers()[exported.provider].label}'s sandbox, which is invented.")
        return False
    return True
