"""Rows that met a locked database wait in files, where a kill cannot take them, until they can be inserted."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import serializers
from django.db import models, transaction

MOST_AT_ONCE = 100


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "spool"


def add(rows: list[models.Model]) -> None:
    _folder().mkdir(mode=0o700, exist_ok=True)
    path = _folder() / uuid.uuid4().hex
    # Unlike the JSON one, this serialiser keeps microseconds.
    path.write_text(serializers.serialize("xml", rows), "utf-8")
    path.rename(path.with_suffix(".xml"))


def flush() -> None:
    waiting = list(_folder().glob("*.xml"))
    for first in range(0, len(waiting), MOST_AT_ONCE):
        batch = waiting[first : first + MOST_AT_ONCE]
        with transaction.atomic():
            for path in batch:
                with suppress(FileNotFoundError):
                    # A power cut can leave a file empty.
                    for each in serializers.deserialize("xml", text) if (text := path.read_text("utf-8")) else ():
                        _insert_once(each.object)
        for path in batch:
            path.unlink(missing_ok=True)


def discard() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _insert_once(row: models.Model) -> None:
    """A kill can leave a file whose rows are in, and what a row refers to may have been erased meanwhile."""
    values: dict[str, Any] = {}
    fields: list[Any] = [each for each in row._meta.concrete_fields if not each.primary_key]
    for field in fields:
        values[field.attname] = value = getattr(row, field.attname)
        is_link = field.is_relation and field.db_constraint and value is not None
        if is_link and not field.related_model._base_manager.filter(pk=value).exists():
            if field.remote_field.on_delete is models.CASCADE:
                return
            values[field.attname] = None
    if not (rows := type(row)._default_manager).filter(**values).exists():
        rows.create(**values)
