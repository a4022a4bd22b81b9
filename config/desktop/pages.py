"""A host starts several copies, and ends them in any order. One at a time serves the pages, and all know where."""

import logging
import socket
from contextlib import suppress

from django.conf import settings
from filelock import FileLock, Timeout

from config.desktop.options import PORT_FILE
from config.serving import launcher
from wearables.basics.errors import UserError

logger = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"


class Pages:
    def __init__(self, port: int) -> None:
        self._wanted, self._record = port, settings.DATA_DIR / PORT_FILE
        self._serving = FileLock(settings.DATA_DIR / "desktop-pages.lock")
        self._choosing = FileLock(settings.DATA_DIR / "desktop-port.lock")

    def claim(self) -> socket.socket | None:
        """A listener, unless another copy has one. Either way, PUBLIC_URL then names the pages."""
        with self._choosing:
            try:
                self._serving.acquire(blocking=False)
            except Timeout:
                settings.PUBLIC_URL = f"http://localhost:{self._last_port()}"
                return None
            listener = self._listen()
            port = listener.getsockname()[1]
            self._record.write_text(str(port))
        if port != self._wanted:
            logger.warning("Port %s is taken, so the pages are on port %s.", self._wanted, port)
        return listener

    def _last_port(self) -> int:
        try:
            return int(self._record.read_text())
        except (FileNotFoundError, ValueError):
            return self._wanted

    def _listen(self) -> socket.socket:
        # The last stand-in comes second, so that links and Oura's redirect URI last while the port stays taken.
        for port in (self._wanted, self._last_port()):
            with suppress(UserError):
                return launcher.listen(LOOPBACK, port)
        return launcher.listen(LOOPBACK, 0)
