"""Garmin's ways of saying "no data", and its records of one day each."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError

from wearables.providers.errors import BadPayload
from wearables.providers.garmin.shapes import Dated
from wearables.providers.records import Batch, Record, unreadable

D = TypeVar("D", bound=Dated)


def is_blank(reply: Any) -> bool:
    """An object full of nulls still has its flags and its account's number."""
    if not isinstance(reply, dict):
        return reply is None or reply == []
    said = (value for key, value in reply.items() if key.lower() != "userprofilepk")
    return all(isinstance(value, bool) or is_blank(value) for value in said)


def rows_in(reply: Any, key: str = "") -> list[Any]:
    """A reply of an unknown shape is an error, since taking it for "no data" would remove what is stored."""
    rows = reply[key] if isinstance(reply, dict) and key in reply else reply
    if is_blank(rows):
        return []
    if not isinstance(rows, list):
        raise BadPayload("Garmin's reply held no list of records.")
    return [row for row in rows if not is_blank(row)]


def by_day(name: str, shape: type[D], has_data: Callable[[D], object]) -> Callable[[Iterable[Any]], Batch]:
    """Placeholders are left out, so that their days read as not recorded."""
    day_field = shape.model_fields["calendar_date"].alias or ""

    def read(raws: Iterable[Any]) -> Batch:
        batch = Batch()
        for raw in raws:
            try:
                record = shape.model_validate(raw)
            except ValidationError as error:
                bad = unreadable(raw, error, day_field)
                batch.unreadable.append(replace(bad, remote_id=f"{name}-{bad.day}" if bad.day else None))
            else:
                if has_data(record):
                    batch.records.append(Record(f"{name}-{record.calendar_date}", record.calendar_date, raw))
        return batch

    return read
