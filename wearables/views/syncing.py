"""The Sync now button, on the athlete's page and in the admin."""

from collections.abc import Iterable

from django.contrib import messages
from django.http import HttpRequest

from wearables.basics.advice import RESTART, unless_desktop
from wearables.models import Connection
from wearables.queries import remedies
from wearables.sync import manual, worker

CANNOT_SYNC: dict[str, str] = {
    Connection.State.RECONNECT_NEEDED: "must be connected again before it can sync",
    Connection.State.DISCONNECTED: "is disconnected, so it does not sync",
    Connection.State.IMPORTED: "is imported from files, so it does not sync",
}


def _obstacle(connection: Connection) -> str | None:
    if remedies.needs_key(connection):
        return f"{remedies.NEEDS_KEY} before it can sync"
    if connection.state in CANNOT_SYNC:
        return CANNOT_SYNC[connection.state]
    if connection.rate_limited and connection.is_paused and connection.paused_until:
        return f"has met a rate limit, and waits until {connection.athlete.time_in_words(connection.paused_until)}"
    return None


def start_sync(request: HttpRequest, connections: Iterable[Connection]) -> None:
    obstacles = {connection: _obstacle(connection) for connection in connections}
    for connection, obstacle in obstacles.items():
        manual.make_due(connection)
        if obstacle:
            messages.warning(request, f"{connection} {obstacle}.")
    worker.wake()
    started = [str(connection) for connection, obstacle in obstacles.items() if not obstacle]
    if not obstacles:
        messages.warning(request, "No source is connected, so there is nothing to sync.")
    elif started and worker.is_alive():
        messages.success(request, f"Syncing now. {'; '.join(started)}.")
    elif started:
        until = unless_desktop("the operator starts one", f"you {RESTART}")
        messages.error(request, f"No sync worker is running, so this will wait until {until}.")
