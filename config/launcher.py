"""Runs the application under daphne."""

import socket
from collections.abc import Callable

from django.conf import settings

from wearables.errors import UserError


def listen(host: str, port: int) -> socket.socket:
    """Take the port before any slow work, so that a clash is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=128)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise UserError(f"Cannot listen on {host}:{port} ({reason}): pass another --port or --host.") from None
    listener.setblocking(False)
    if not settings.PUBLIC_URL_IS_SET:
        local_host = "[::1]" if family == socket.AF_INET6 else "127.0.0.1"
        settings.PUBLIC_URL = f"http://{local_host}:{listener.getsockname()[1]}"
    return listener


def run(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    from daphne.server import Server

    from config.asgi import application

    class Daphne(Server):  # type: ignore[misc]
        def adopt_listener(self) -> None:
            from twisted.internet import reactor

            reactor.adoptStreamPort(listener.fileno(), listener.family, self.http_factory)
            on_ready()

    # Daphne insists on an endpoint at construction, but has none that adopts a bound socket.
    server = Daphne(application, endpoints=["adopted"], server_name="wearables-mcp")
    server.endpoints = []
    server.ready_callable = server.adopt_listener
    server.run()
