"""A later file can hold less of a record than an earlier one did: fewer columns, or part of a day's heart rate."""

from collections import defaultdict
from collections.abc import Hashable

from wearables.providers.base import Collection
from wearables.providers.records import Payload, Record
from wearables.sync.store import Packed, packed

STARTS = ("bedtime_start", "start_datetime", "start_time")


def completed(collection: Collection, records: list[Packed], earlier: list[Packed]) -> list[Packed]:
    """`records`, each with what only its earlier version has."""
    by_id = {each.remote_id: each for each in earlier}
    by_start = defaultdict(list)
    for each in earlier:
        by_start[_start(each)].append(each)

    def complete(record: Packed) -> Packed:
        candidates = [by_id[record.remote_id]] if record.remote_id in by_id else by_start[_start(record)]
        if len(candidates) != 1 or candidates[0].day != record.day:
            return record
        old, new = candidates[0].payload, record.payload
        if collection.utc_days:
            return packed(collection.read(old["samples"] + new["samples"]).records[0])
        return packed(Record(record.remote_id, record.day, _overlaid(old, new), record.withheld))

    return [complete(record) for record in records] if earlier else records


def _start(document: Packed) -> Hashable:
    """Ids can differ between files."""
    payload = document.payload
    return document.day, *(payload.get(name) for name in STARTS)


def _overlaid(old: Payload, new: Payload) -> Payload:
    nested = {key: old[key] | new[key] for key in old.keys() & new.keys() if type(old[key]) is type(new[key]) is dict}
    return old | new | nested
