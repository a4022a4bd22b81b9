"""Tells WHOOP's files by their columns, and a translated one by its language."""

import re
from typing import NamedTuple

from wearables.basics.errors import UserError
from wearables.providers.whoop.readers import layouts
from wearables.transfer.archive import Member
from wearables.transfer.tables.csv_tables import CsvTable, column_key, find_table
from wearables.transfer.tables.rows import Layout

# The first heading, and how the files' names begin. Spanish and French keep one name in English.
LANGUAGES = {
    "German": ("Startzeit des Zyklus", "physiologische_zyklen|schlaf|trainings|logbuch"),
    "Spanish": ("Hora de inicio del ciclo", r"sue\w+o\b|entrenamientos"),
    "French": ("Heure de début du cycle", r"sommeil|entra\w+nements"),
    "Italian": ("Ora di inizio ciclo", "cicli_fisiologici|sonno|allenamenti"),
    "Portuguese": ("Hora de início do ciclo", "ciclos_fisiol|sonos|treinos"),
}
_FIRST_HEADINGS = {column_key(heading): language for language, (heading, _) in LANGUAGES.items()}
_ONLY_WHOOPS_NAME = re.compile(r"physiological.cycles", re.IGNORECASE)
_NAMED = re.compile(
    "|".join(["whoop|cycles|sleeps|workouts|journal", *(names for _, names in LANGUAGES.values())]), re.IGNORECASE
)
_READABLE = re.compile(r"[^.]*|.*\.(csv|tsv|txt)", re.IGNORECASE)
_ZONE_KEY = re.compile(r"utc(z|\d{4})")
AS_DOWNLOADED = "import the file as it was downloaded."


class Found(NamedTuple):
    table: CsvTable
    layout: Layout


def claims(members: list[Member]) -> list[Member]:
    """Other makers' archives hold private tables, so a file is opened only where something hints at WHOOP."""
    tables = [each for each in members if len(members) == 1 or _READABLE.fullmatch(each.name)]
    hinted = (each for each in tables if not each.folder or _NAMED.search(each.name) or "whoop" in each.folder.lower())
    own = set(filter(_is_whoops, hinted))
    folders = {each.folder for each in own}
    return [each for each in tables if each in own or (each.folder in folders and _is_whoops(each))]


def _is_whoops(member: Member) -> bool:
    return bool(_ONLY_WHOOPS_NAME.search(member.name) or find_table(member, _is_whoops_line))


def _is_whoops_line(cells: set[str]) -> bool:
    return _is_english(cells) or not cells.isdisjoint(_FIRST_HEADINGS) or _is_a_row(cells)


def _is_english(columns: set[str]) -> bool:
    return layouts.FIRST_COLUMN in columns or "cycletimezone" in columns


def _is_a_row(cells: set[str]) -> bool:
    """In any language: a zone such as UTC+02:00, beside times to the second."""
    return any(map(_ZONE_KEY.fullmatch, cells)) and sum(bool(re.fullmatch(r"20\d{12}", each)) for each in cells) > 1


def recognise(members: list[Member]) -> list[Found]:
    found = []
    for member in members:
        if (table := find_table(member, _is_english)) is None:
            raise UserError(_why_not(member, members))
        layout = layouts.layout_of(columns := set(table.columns))
        if lacking := layouts.lacking(layout, columns):
            raise UserError(
                f"{member.name} has no column {' or '.join(lacking)}, so nothing was stored: {AS_DOWNLOADED}"
            )
        found.append(Found(table, layout))
    return found


def _why_not(member: Member, among: list[Member]) -> str:
    header = find_table(member, lambda columns: not columns.isdisjoint(_FIRST_HEADINGS))
    by_heading = [_FIRST_HEADINGS[key] for key in (header.columns if header else ()) if key in _FIRST_HEADINGS]
    by_name = [
        language
        for language, (_, names) in LANGUAGES.items()
        if any(re.match(names, each.name, re.IGNORECASE) for each in among)
    ]
    fix = "set the WHOOP app's language to English, and ask it for a new export."
    if languages := by_heading or by_name:
        return f"{member.name} is WHOOP's export in {languages[0]}, which cannot be read, so nothing was stored: {fix}"
    if member.size <= 4:
        return f"{member.name} is empty, so nothing was stored: {AS_DOWNLOADED}"
    return (
        f"{member.name} looks like WHOOP's export but has no heading Cycle start time, so nothing was stored: "
        f"{AS_DOWNLOADED} If it is in another language, {fix}"
    )
