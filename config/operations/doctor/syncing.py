"""The worker, and each connection as its provider answers it now."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import connections

from config.operations.doctor import Finding, ok, problem, warning
from wearables.access import Authorised
from wearables.basics.program import COMMAND
from wearables.management.selection import chosen_athletes
from wearables.models import Connection
from wearables.providers.base import Job
from wearables.providers.errors import ReconnectNeeded, UpstreamError
from wearables.providers.registry import apis, provider_of
from wearables.queries import remedies
from wearables.queries.status import ConnectionStatus, statuses
from wearables.sync import worker
from wearables.sync.plan import horizon

PROBE_S = 10


def check_worker() -> Iterator[Finding]:
    if worker.is_alive():
        yield ok("A sync worker is running")
    else:
        # Without PUBLIC_URL, this is probably someone who uses `stdio` alone.
        matters = settings.PUBLIC_URL_IS_SET and Connection.objects.filter(state=Connection.State.CONNECTED).exists()
        yield (problem if matters else warning)(
            f"No sync worker is running, so no new data arrives: start `{COMMAND} serve` or `{COMMAND} sync --watch`. "
            "`stdio` runs one only while its client is open."
        )


def check_connections() -> Iterator[Finding]:
    everything = [(who, status) for who in chosen_athletes(None) for status in statuses(who)]
    if not everything:
        yield warning(f"Nothing is connected: add a source in the browser, or see `{COMMAND} connect --help`.")
    with ThreadPoolExecutor(4) as threads:
        yield from threads.map(lambda pair: _check(*pair), everything)


def _check(who: Authorised, status: ConnectionStatus) -> Finding:
    connection = status.connection
    if connection.is_only_history:
        return ok(f"{connection} holds history only, and does not sync")
    if connection.state != Connection.State.CONNECTED or (connection.is_paused and connection.rate_limited):
        return problem(f"{connection}: {' '.join(status.problems)}")
    if refusal := _probe(who, connection):
        return problem(f"{connection}: {refusal}")
    if status.problems:
        return warning(f"{connection}: {' '.join(status.problems)} To try again now, run `{COMMAND} sync`.")
    synced = f"synced {remedies.age(status.synced_at)} ago" if status.synced_at else "not synced yet"
    return ok(f"{connection} answers; {synced}")


def _probe(who: Authorised, connection: Connection) -> str | None:
    """Asks for one day, and stores nothing."""
    provider = provider_of(connection)
    collection = next(iter(provider.collections.values()))
    job = Job(collection, horizon(connection, collection).last(1), asked=True, deadline=time.monotonic() + PROBE_S)
    try:
        apis()[provider.name].fetch(connection, job)
    except ReconnectNeeded as error:
        return f"{error} {remedies.reconnecting(who, connection)}"
    except UpstreamError as error:
        return str(error) if ": " in str(error) else f"{error} Syncing tries again by itself."
    finally:
        connections.close_all()
    return None
