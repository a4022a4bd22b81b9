"""Which of an import's files are an export's. Its main file is known by its content, since its name is translated."""

import re
from dataclasses import dataclass, field

from wearables.transfer.archive import Member

HEAD_BYTES = 16_384
_MAIN = re.compile(rb"<(!DOCTYPE\s+)?HealthData\b")
_SHUT_FOLDERS = ("electrocardiograms", "clinical-records")


@dataclass
class Sorted:
    mains: list[Member] = field(default_factory=list)
    routes: list[Member] = field(default_factory=list)
    shut: list[Member] = field(default_factory=list)


def claims(members: list[Member]) -> list[Member]:
    found = sort(members)
    return [*found.mains, *found.routes, *found.shut]


def sort(members: list[Member]) -> Sorted:
    candidates = [each for each in members if len(members) == 1 or ".xml" in each.whole_name.lower()]
    found = Sorted([each for each in candidates if _MAIN.search(_head(each))])
    roots = {each.folder for each in found.mains}
    for member in (each for each in members if roots and each not in found.mains):
        name, (parent, _, folder) = member.whole_name.lower(), member.folder.rpartition("/")
        folder = folder.lower() if parent in roots else ""
        if folder == "workout-routes" or (name.startswith("route_") and b"Apple Health Export" in _head(member)):
            found.routes.append(member)
        elif folder in _SHUT_FOLDERS or (member.folder in roots and re.search(r"cda\.xml$|^ecg_.*\.csv$", name)):
            found.shut.append(member)
    return found


def _head(member: Member) -> bytes:
    with member.open() as stream:
        return stream.read(HEAD_BYTES).replace(b"\0", b"")
