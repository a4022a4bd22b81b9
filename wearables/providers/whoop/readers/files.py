"""Stages WHOOP's export, or any of its files, in the light of what earlier ones brought."""

from collections import defaultdict
from datetime import date, timedelta

from wearables.basics import fast_json
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.models import Document
from wearables.providers.records import CAVEAT, Record, Unreadable
from wearables.providers.whoop.collections import SLEEP, SOURCE
from wearables.providers.whoop.normalize.history import Entries, History, Key, Likeness, latest_cycle
from wearables.providers.whoop.readers import layouts
from wearables.providers.whoop.readers.recognising import recognise
from wearables.providers.whoop.readers.tables import Table
from wearables.transfer.archive import Member
from wearables.transfer.staging import Intake

LONGEST_REST_AT_THE_END = timedelta(days=7)
ONLY_IN = {
    layouts.CYCLES.collection: "HRV, recovery and strain",
    layouts.SLEEPS.collection: "naps",
    layouts.WORKOUTS.collection: "workouts",
    layouts.JOURNAL.collection: "tags",
}


def read(members: list[Member], intake: Intake) -> None:
    tables = [Table(found, intake.report.tally(found.table.member.name)) for found in recognise(members)]
    for table in tables:
        table.read(intake)
    if not any(table.entries for table in tables):
        name = tables[0].tally.name
        raise UserError(f"{name} has headings but no data, so nothing was stored: ask WHOOP for a new export.")
    stored = _stored(intake.athlete_id)
    _check_owner(stored, tables)
    histories: dict[tuple[str, ...], History] = {}
    for table in sorted(tables, key=lambda each: latest_cycle(each.entries.values())):
        for group in table.groups:
            history = histories.setdefault(group, History(_of(group, stored)))
            history.add(_of(group, table.entries), would_list=table.would_list)
    for group, history in histories.items():
        for key in sorted(history.listed & history.entries.keys()):
            entry = history.entries[key]
            record = Record(key.remote_id, date.fromisoformat(entry["day"]), entry)
            intake.staging.add(intake.staging.layer(SOURCE, key.collection), record)
        for key in _of(group, stored).keys() - history.entries.keys():
            intake.staging.layer(SOURCE, key.collection).retracted.add(key.remote_id)
    _account_for_days(tables, intake)
    given = {table.found.layout.collection for table in tables}
    if layouts.CYCLES.collection not in given and (nights := histories.get((SLEEP.name,))):
        _note_missing_vitals(nights, intake)
    if absent := [f"{name} ({what})" for name, what in ONLY_IN.items() if name not in given]:
        intake.report.notes.append(f"Of WHOOP's export, this import did not have {', '.join(absent)}.")


def _stored(athlete_id: int) -> Entries:
    documents = Document.objects.filter(connection__athlete=athlete_id, connection__provider=SOURCE)
    rows = documents.values_list("collection", "remote_id", "body")
    return {Key(collection, remote_id): fast_json.loads(body) for collection, remote_id, body in rows}


def _of(group: tuple[str, ...], entries: Entries) -> Entries:
    return {key: entry for key, entry in entries.items() if key.collection in group}


def _check_owner(stored: Entries, tables: list[Table]) -> None:
    """Here and not when merging, since what is staged has been completed from what is stored."""
    likeness = Likeness()
    likeness.differing_days(stored.values())
    for table in tables:
        if days := likeness.differing_days(table.entries.values()):
            raise UserError(
                f"On {days:,} days, {table.tally.name} has other bedtimes than the rest of this athlete's WHOOP data, "
                "so it looks like someone else's and nothing was stored: check the file."
            )


def _account_for_days(tables: list[Table], intake: Intake) -> None:
    """A day without a workout is rest wherever the same export has a cycle."""
    of_export: dict[str, set[date]] = defaultdict(set)
    for table in tables:
        of_export[table.found.table.member.folder] |= table.days
    for table in tables:
        is_whole = not table.is_cut_off and _is_one_export(table, tables)
        days = (of_export[table.found.table.member.folder] if is_whole else table.days) | table.unreadable.keys()
        for collection in (name for group in table.groups for name in group if days):
            layer = intake.staging.layer(SOURCE, collection)
            layer.spans.append(Span(min(days), max(days)))
            layer.unreadable |= table.unreadable
            layer.caveats |= {e.day: e for key, e in table.caveats.items() if key.collection == collection and e.day}


def _note_missing_vitals(nights: History, intake: Intake) -> None:
    """Or answers would say that the strap had recorded none."""
    reason = f"{CAVEAT}no HRV, pulse or recovery was imported, as those are in {layouts.CYCLES.collection}"
    for key, night in nights.entries.items():
        if key in nights.listed and not night.get("is_nap") and night.keys().isdisjoint(("hrv_ms", "resting_hr")):
            day = date.fromisoformat(night["day"])
            intake.staging.layer(SOURCE, SLEEP.name).caveats[day] = Unreadable(None, day, reason)


def _is_one_export(table: Table, tables: list[Table]) -> bool:
    folder = table.found.table.member.folder
    beside = [each for each in tables if each.found.table.member.folder == folder]
    if len({each.found.layout.collection for each in beside}) < len(beside):
        return False
    # Files that are given one by one can be of exports made months apart.
    ends = [max(each.days) for each in beside if each.days]
    return bool(folder or not table.days) or max(ends) - max(table.days) <= LONGEST_REST_AT_THE_END
