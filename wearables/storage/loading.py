"""Loads many rows in a third of the ORM's time. A year's page reads a thousand, and so does a large roster."""

from datetime import UTC
from typing import TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection as database
from django.db.models import DateTimeField, JSONField, Model, QuerySet
from django.db.models.base import ModelState

from wearables.basics import fast_json

M = TypeVar("M", bound=Model)


def loaded(rows: QuerySet[M]) -> list[M]:
    """What `list(rows)` gives, less anything that it selects from other tables. They are filled as unpickling does."""
    model, fields, alias = rows.model, rows.model._meta.concrete_fields, rows.db
    names = [each.attname for each in fields]
    texts, moments = (
        [each.attname for each in fields if isinstance(each, kind)] for kind in (JSONField, DateTimeField)
    )
    try:
        query = rows.values_list(*names).query.sql_with_params()
    except EmptyResultSet:
        return []
    with database.cursor() as cursor:
        cursor.execute(*query)
        stored = cursor.fetchall()
    found = []
    for values in stored:
        found.append(row := model.__new__(model))
        row.__dict__ = own = dict(zip(names, values, strict=True))
        for name in texts:
            own[name] = own[name] and fast_json.loads(own[name])
        for name in moments:
            # SQLite's are in UTC, and do not say so.
            if own[name] and not own[name].tzinfo:
                own[name] = own[name].replace(tzinfo=UTC)
        row._state = state = ModelState()
        state.adding, state.db = False, alias
    return found
