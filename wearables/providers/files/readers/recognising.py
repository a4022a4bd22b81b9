"""Which of an import's files are activities, and which belong to an archive but are never opened."""

import re
from dataclasses import dataclass, field

from wearables.providers.files.readers import strava
from wearables.recordings.shapes import is_fit
from wearables.transfer.archive import Member

GZIP_MARK = b"\x1f\x8b"
_ACTIVITY = re.compile(r"\.(fit|tcx|gpx)( ?\(\d+\))?(\.(gz|gzip|xml|txt|bin))?$", re.IGNORECASE)
_GARMIN_EXPORT = re.compile(r"(.*?)/?DI[-_]CONNECT", re.IGNORECASE)
_XML_ROOT = re.compile(rb"<(\w+:)?(gpx|TrainingCenterDatabase)\b")


@dataclass
class Sorted:
    activities: list[Member] = field(default_factory=list)
    tables: list[strava.Table] = field(default_factory=list)
    shut: list[Member] = field(default_factory=list)


def claims(members: list[Member]) -> list[Member]:
    found = sort(members)
    own = [*found.activities, *(table.member for table in found.tables)]
    return [*own, *found.shut] if own or found.shut else []


def sort(members: list[Member]) -> Sorted:
    is_alone = len(members) == 1
    found = Sorted(tables=[table for each in members if (table := strava.table_of(each, by_any_name=is_alone))])
    tables = {table.member for table in found.tables}
    stravas = {each.folder for each in tables}
    garmins = {match[1] for folder in {each.folder for each in members} if (match := _GARMIN_EXPORT.match(folder))}
    for member in (each for each in members if each not in tables):
        is_activity = bool(_ACTIVITY.search(member.whole_name)) or (is_alone and _looks_like_one(member))
        if (below := _below(member, stravas)) is not None:
            # Its routes are GPX too.
            is_activity = is_activity and below.lower() in ("", "activities")
        if is_activity:
            found.activities.append(member)
        elif below is not None or _below(member, garmins, through_zips=True) is not None:
            found.shut.append(member)
    return found


def _below(member: Member, roots: set[str], *, through_zips: bool = False) -> str | None:
    """Its folder, from the archive's own. Files that were given one by one are no archive."""
    for root in filter(None, roots):
        if f"{member.folder}/".startswith(f"{root}/"):
            below = member.folder[len(root) + 1 :]
            if through_zips or ".zip/" not in f"{below.lower()}/":
                return below
    return None


def _looks_like_one(member: Member) -> bool:
    with member.open() as stream:
        head = stream.read(4096)
    return is_fit(head) or head.startswith(GZIP_MARK) or bool(_XML_ROOT.search(head.replace(b"\0", b"")))
