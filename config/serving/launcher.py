"""Runs the application under daphne."""

import gc
import socket
import sys
from collections.abc import Callable
from ipaddress import ip_address
from typing import TYPE_CHECKING

from django.conf import settings

from wearables.basics.errors import UserError

if TYPE_CHECKING:
    from config.serving.daphne_server import Daphne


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
        if not ip_address(listener.getsockname()[0]).is_loopback:
            listener.close()
            raise UserError(
                f"Other machines can reach {host or 'that address'}: set PUBLIC_URL to the address that they will use, "
                "such as https://wearables.example.org, or leave out --host."
            )
        settings.PUBLIC_URL = f"http://localhost:{listener.getsockname()[1]}"
    return listener


def run(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    prepare(listener, on_ready).run()


def prepare(listener: socket.socket | None, on_ready: Callable[[], None]) -> "Daphne":
    """Without a listener, it serves nothing until it adopts one."""
    from config.serving.daphne_server import Daphne  # isort: skip
    from config.asgi import application

    # What start-up made stays for good, so collections need not walk it.
    gc.freeze()
    # Each query gives up the interpreter lock, and by default waits 5 ms for a syncing thread to hand it back.
    sys.setswitchinterval(0.001)
    return Daphne(application, listener, on_ready)
