"""Stages activity files, with what Strava's table says of them. A bad file is named, and stops no other."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from pydantic import ValidationError

from wearables.basics import lazy
from wearables.basics.text import counted
from wearables.providers.files.names import COLLECTION, SOURCE
from wearables.providers.files.readers import recognising, strava
from wearables.providers.files.readers.unpacking import content_of
from wearables.providers.records import Payload, Record
from wearables.recordings import shapes
from wearables.recordings.normalize.sports import known_sport
from wearables.transfer import archive
from wearables.transfer.archive import Member
from wearables.transfer.report import Tally, some_of
from wearables.transfer.staging import Intake

MOST_SPORTS_REMEMBERED, MOST_ROUTINE_NAMED = 100, 30
FAULTS = {
    "cut": "Kept what was there of {}: cut short, so the totals may be too low.",
    "partial": "Kept what was there of {}: cut short, so the totals are the device's, but the streams may end early.",
    "damaged": "Kept {}, though the checksum is wrong, so any figure may be: get the file again.",
    "edited": "Kept the figures of {}, though Strava has another distance, as after cropping there.",
    "lacking": "Left out a part of {}: its date cannot be true, as when a device's clock was not set.",
}


def read(members: list[Member], intake: Intake) -> None:
    found = recognising.sort(members)
    intake.report.unread_files += [each.name for each in found.shut]
    reading = _Reading(intake)
    for table in found.tables:
        reading.list_entries(table)
    reading.read_files(found.activities)
    reading.add_entries_without_files()
    reading.finish(len(found.activities))


@dataclass
class _Reading:
    intake: Intake
    _entries: dict[strava.Table, list[strava.Entry]] = field(default_factory=dict)
    _unused: dict[str, list[strava.Entry]] = field(default_factory=lambda: defaultdict(list))
    """By their file."""
    _copies: dict[str, list[Member]] = field(default_factory=lambda: defaultdict(list))
    _sports: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _faulty: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _unknown_sports: dict[str, None] = field(default_factory=dict)
    _tally: Tally = field(default_factory=lambda: Tally(""))

    def list_entries(self, table: strava.Table) -> None:
        self._entries[table] = strava.entries(table)
        for entry in self._entries[table]:
            self._unused[strava.file_key(entry.file)].append(entry)

    def read_files(self, members: list[Member]) -> None:
        """Everything is unpacked once beforehand, so that a bomb is found before the slow work."""
        unpacked, packed, sizes = 0, 0.0, {}
        for number, member in enumerate(members):
            self.intake.progress("Checking the files", number / len(members))
            try:
                content = content_of(member)
            except archive.ZIP_FAULTS:
                self._skipped["the ZIP is damaged there, so download it again"].append(member.name)
                continue
            unpacked, packed = unpacked + len(content.data), packed + member.packed
            archive.check_unpacked("That", unpacked, packed)
            self._copies[file_id := content.id].append(member)
            sizes[file_id] = len(content.data)
        new = {}
        for file_id, (member, *_) in self._copies.items():
            if earlier := self._stored(file_id):
                self._add(file_id, earlier)
            else:
                new[file_id] = member
        if not new:
            return
        with lazy.importing:
            from wearables.providers.files.readers import pool
        done, size = 0, sum(sizes[file_id] for file_id in new)
        self.intake.progress(step := f"Reading {counted(len(new), 'activity file')}", 0)
        for file_id, found in pool.read_all(new, size):
            self.intake.progress(step, (done := done + sizes[file_id]) / (size or 1))
            if isinstance(found, str):
                self._skipped[found] += [each.name for each in self._copies[file_id]]
            else:
                self._add(file_id, found)

    def _stored(self, file_id: str) -> list[Record]:
        """What an earlier import made of the same bytes, whose streams are still here."""
        stored = partial(self.intake.stored, SOURCE, COLLECTION)
        first = stored(file_id)
        sessions = first.payload.get("sessions") if first and first.payload.get("reader") == shapes.READER else None
        if not (first and isinstance(sessions, int) and sessions <= MOST_SPORTS_REMEMBERED):
            return []
        found = [first, *filter(None, (stored(shapes.part_id(file_id, place)) for place in range(1, sessions)))]
        return found if len(found) == sessions else []

    def _add(self, file_id: str, records: list[Record]) -> None:
        payloads: list[Payload] = [record.payload | {"sessions": len(records)} for record in records]
        members = self._copies[file_id]
        try:
            list(map(shapes.Activity.model_validate, payloads))
        except ValidationError:
            self._skipped["its figures cannot be true"].append(members[0].name)
            return
        for entry in (
            entry for member in members for entry in self._unused.pop(strava.file_key(member.whole_name), [])
        ):
            start = payloads[0]["start"] if isinstance(entry.start, str) else entry.start
            place = min(range(len(payloads)), key=lambda at: abs(payloads[at]["start"] - start))
            self._sports[entry.label][payloads[place]["sport"]] += 1
            # Each leg of a triathlon knows its own sport.
            payloads[place] = entry.over(payloads[place]) if len(payloads) == 1 else payloads[place] | entry.naming
        for record, payload in zip(records, payloads, strict=True):
            self._stage(Record(record.remote_id, record.day, payload, details=record.details))
        for fault in filter(None, {each["measures"].get("fault") for each in payloads}):
            self._faulty[fault].append(members[0].name)
        if payloads[0].get("lacks_a_part"):
            self._faulty["lacking"].append(members[0].name)

    def _stage(self, record: Record) -> None:
        self.intake.staging.add(self.intake.staging.layer(SOURCE, COLLECTION), record)
        if record.payload.get("strava_id") and not known_sport(sport := record.payload["sport"]):
            self._unknown_sports[sport] = None
        start = datetime.fromtimestamp(record.payload["start"], UTC)
        is_placed = "offset_s" in record.payload or record.payload.get("is_local_time")
        self._tally.count(record.day if is_placed else start.astimezone(self.intake.zone).date())

    def add_entries_without_files(self) -> None:
        sports = {
            label: known for label, counts in self._sports.items() if (known := counts.most_common(1)[0][0]) != "Other"
        }
        for table, entries in self._entries.items():
            tally, lacking = self.intake.report.tally(table.member.name), 0
            for entry in entries:
                payload: Payload | str | None = (
                    entry.alone(sports) if strava.file_key(entry.file) in self._unused else None
                )
                if isinstance(payload, str):
                    tally.skip(f"line {entry.line}", payload)
                    continue
                tally.count(None)
                if payload:
                    lacking += bool(entry.file)
                    self._stage(Record(payload["id"], shapes.day_of(payload["start"], None), payload))
            if lacking:
                self.intake.report.notes.append(
                    f"{counted(lacking, 'row')} of {table.member.name} named a file that is missing or unusable, so "
                    "only the row's own figures are kept. The whole archive has their streams."
                )

    def finish(self, files: int) -> None:
        notes, span = self.intake.report.notes, self._tally.span
        for reason, names in self._skipped.items():
            # Garmin's export has thousands, named after the account's e-mail address.
            is_routine = reason.endswith("file, not an activity") and len(names) > MOST_ROUTINE_NAMED
            notes.append(f"Skipped {f'each of {len(names):,} files' if is_routine else some_of(names)}: {reason}.")
        notes += [FAULTS[fault].format(some_of(names)) for fault, names in self._faulty.items()]
        if self._unknown_sports:
            notes.append(
                f"Kept as sports of their own: {some_of(list(self._unknown_sports))}. If one is a kind of ride, run or "
                "swim, set Strava to English and download the archive again."
            )
        if span:
            self.intake.staging.layer(SOURCE, COLLECTION).spans.append(span)
            found = counted(self._tally.read, "activity", "activities")
            where = f" in {counted(files, 'file')}" if files and not self._entries else ""
            notes.append(f"Found {found}{where}, {span}.")
        elif not files and not self._entries:
            notes.append("That export has no activity files.")
