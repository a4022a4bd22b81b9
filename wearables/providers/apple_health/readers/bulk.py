"""Reads a piece of the main file that holds nothing but records, laid out as Apple lays them out, all at once.

That is nearly all of an export, and a parser's call for each element takes several times as long.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring

import numpy as np
from numpy.typing import NDArray

from wearables.providers.apple_health.normalize.kinds import SLEEP, SLEEP_VALUES, Kind
from wearables.providers.apple_health.normalize.samples import Samples
from wearables.providers.apple_health.readers.document import mended

_RECORD = re.compile(
    r'<Record (type="[^"]*" sourceName="[^"]*"(?: sourceVersion="[^"]*")?)'
    # The device's text begins with an address that differs from record to record.
    r'(?: device="&lt;&lt;HKDevice: 0x[0-9a-f]*(&gt;[^"]*"))?((?: unit="[^"]*")?)(?: creationDate="[^"]*")? '
    r'startDate="([^"]{25})" endDate="([^"]{25})"(?: value="([^"]*)")?(?:/>|>'
    r'(?:\s*<(?:MetadataEntry key="HKTimeZone" value="([^"&]*)"/'
    r'|MetadataEntry key="(?!HKTimeZone")[^"]*" value="[^"]*"/'
    r'|InstantaneousBeatsPerMinute bpm="[^"]*" time="[^"]*"/|/?HeartRateVariabilityMetadataList)>)*'
    r"\s*</Record>)\s*"
)
_STAMP = np.frombuffer(b"0000-00-00 00:00:00 +0000", np.uint8)
_SIGN = 20


@dataclass
class Batch:
    """Records that differ only in these columns."""

    attributes: dict[str, str]
    starts: list[str]
    ends: list[str]
    values: list[str | None]
    zones: list[str | None]

    def samples(self, kind: Kind, zone_numbers: Mapping[str, int], latest: float) -> Samples:
        """Raises KeyError or ValueError unless all can be read, and can be true."""
        if kind is SLEEP:
            values = np.array([SLEEP_VALUES[each or ""] for each in self.values])
        else:
            factor, shift = kind.units[self.attributes["unit"]]
            values = np.array([float(each or "") for each in self.values]) * factor + shift
        starts, ends = seconds(self.starts), seconds(self.ends)
        if not (kind.could_last(starts, ends, latest) & kind.could_be(values)).all():
            raise ValueError
        return np.column_stack(
            (starts, ends, values, [zone_numbers.get(each, 0) if each else 0 for each in self.zones])
        )


def batches(piece: str) -> list[Batch]:
    """Raises ValueError if the piece holds anything else."""
    parts, step = _RECORD.split(piece), _RECORD.groups + 1
    if len(parts) == 1 or any(parts[::step]) or "\0" in piece:
        raise ValueError
    origins, devices, units, *columns = (parts[place::step] for place in range(1, step))
    found: dict[tuple[str, str | None, str], list[list[Any]]] = defaultdict(lambda: [[] for _ in columns])
    end = 0
    for shared, run in groupby(zip(origins, devices, units, strict=True)):
        start, end = end, end + len(list(run))
        for own, column in zip(found[shared], columns, strict=True):
            own += column[start:end]
    return [Batch(_attributes(*shared), *own) for shared, own in found.items()]


def _attributes(origin: str, device: str | None, unit: str) -> dict[str, str]:
    named = f' device="{device}' if device else ""
    try:
        return fromstring(mended(f"<Record {origin}{named}{unit}/>")).attrib
    except ParseError:
        raise ValueError from None


def seconds(stamps: list[str]) -> NDArray[np.float64]:
    """Since 1970. Raises ValueError unless each is like `2021-01-01 02:56:10 +0200`."""
    text = np.frombuffer("".join(stamps).encode("ascii"), np.uint8).reshape(-1, len(_STAMP))
    digits, is_west = text - ord("0"), text[:, _SIGN] == ord("-")
    form = np.where(digits < 10, ord("0"), text)
    form[is_west, _SIGN] = ord("+")
    hours, minutes = (digits[:, at] * 10.0 + digits[:, at + 1] for at in (_SIGN + 1, _SIGN + 3))
    if (form != _STAMP).any() or hours.max() > 23 or minutes.max() > 59:
        raise ValueError
    clocks = np.ascontiguousarray(text[:, : _SIGN - 1]).view(f"S{_SIGN - 1}")[:, 0].astype("datetime64[s]")
    offsets: NDArray[np.float64] = np.where(is_west, -1, 1) * (hours * 3600 + minutes * 60)
    return clocks.astype(np.float64) - offsets
