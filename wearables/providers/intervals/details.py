"""Replies too large to prefetch: fetched when first asked for, stored, and fetched again once out of date."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.db import IntegrityError, transaction
from pydantic import ValidationError

from wearables.basics.errors import NotFetched, UserError
from wearables.models import Connection, Detail, Document
from wearables.providers.errors import BadPayload, ReconnectNeeded, UpstreamError
from wearables.providers.intervals import client
from wearables.providers.intervals.quota import Urgency
from wearables.sync import demand, faults

T = TypeVar("T")
MOST_CURVES_KEPT = 60


def ask(connection: Connection, path: str, query: Mapping[str, str]) -> Any:
    """One request on behalf of a question."""
    if connection.state != Connection.State.CONNECTED:
        raise ReconnectNeeded(f"{connection.label} is not connected: get_status says how to connect it.")
    demand.before_blocking()
    deadline = demand.detail_deadline()
    try:
        return client.get(client.key_of(connection), path, query, Urgency.QUESTION, deadline)
    except UpstreamError as error:
        if faults.affects_connection(error):
            faults.stop(connection, error)
        raise


def check_confirmed(activity: Document) -> None:
    """Before its id is sent upstream. A coach's key would open any id that an edited file named."""
    if activity.unconfirmed:
        raise UserError(
            "That activity is a copy from an imported file, which lacks this detail: use get_activity. It can be "
            "fetched once Intervals.icu is connected for this athlete, and a sync has listed the activity."
        )


def stored_or_fetched(
    connection: Connection,
    key: str,
    *,
    version: str,
    request: tuple[str, Mapping[str, str]],
    read: Callable[[Any], T],
    document: Document | None = None,
) -> tuple[T, list[str]]:
    """The detail, and a note if it had to be an outdated copy."""
    stored = connection.details.filter(key=key).first()
    is_withheld = document is not None and document.withheld
    if stored and (stored.version == version or is_withheld):
        return read(stored.content), []
    if stored and document and document.unconfirmed:
        return read(stored.content), ["This copy, from an imported file, is from before the latest edit."]
    if is_withheld:
        raise UserError("Intervals.icu now withholds this activity, and only its summary was stored: use get_activity.")
    try:
        if document:
            check_confirmed(document)
        reply = ask(connection, *request)
        try:
            detail = read(reply)
        except ValidationError:
            raise BadPayload(f"{connection.label}'s reply could not be read.") from None
    except UpstreamError as error:
        if stored:
            return read(stored.content), [f"This copy is from before the latest edit. {error}"]
        failed = f"This needs a request to {connection.label}, which failed. {error}"
        if isinstance(error, client.NotAvailable):
            raise UserError(f"{failed} It has no such data.") from None
        raise NotFetched(f"{failed} Try again later.") from None
    _keep(connection, key, version, reply, document)
    return detail, []


def _keep(connection: Connection, key: str, version: str, reply: Any, document: Document | None) -> None:
    compressed = Detail.pack(reply)
    try:
        with transaction.atomic():
            fields = {"version": version, "compressed": compressed, "document": document}
            connection.details.update_or_create(key=key, defaults=fields)
            curves = connection.details.filter(document=None).order_by("-pk").values_list("pk", flat=True)
            Detail.objects.filter(pk__in=list(curves[MOST_CURVES_KEPT:])).delete()
    except IntegrityError:
        raise UserError("That data was removed while it was being fetched: ask again.") from None
