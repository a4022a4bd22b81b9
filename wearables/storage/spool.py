"""Rows that met a locked database wait in files, where a kill cannot take them, until they can be inserted."""

import logging
import shutil
import uuid
from pathlib import Path
from typing import Any
from xml.sax import SAXException

from django.conf import settings
from django.core import serializers
from django.db import models, transaction

logger = logging.getLogger(__name__)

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
                for row in _rows_in(path):
                    _insert_once(row)
        for path in batch:
            path.unlink(missing_ok=True)


def _rows_in(path: Path) -> list[models.Model]:
    try:
        return [each.object for each in serializers.deserialize("xml", path.read_text("utf-8", "replace"))]
    except FileNotFoundError:
        return []
    except SAXException:
        logger.warning("An entry of the access log was lost, as in a power cut: %s could not be read.", path.name)
        return []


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
