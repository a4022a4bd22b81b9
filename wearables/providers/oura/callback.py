"""Waits for Oura's redirect during `connect oura`."""

import os
import queue
import secrets
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from wearables.basics.errors import UserError
from wearables.providers.oura.oauth import Attempt

# An authorization code lasts ten minutes.
WAIT_S = 600
ANSWERED = b"Oura has answered. The terminal shows the result; you can close this tab."
NOT_AWAITED = b"This is not the answer that wearables-mcp is waiting for. Use its latest link."


class CallbackListener:
    """Takes the first redirect that carries the attempt's state, from the browser or pasted in."""

    def __init__(self, attempt: Attempt) -> None:
        self._state = attempt.state
        self._callbacks: queue.SimpleQueue[dict[str, str]] = queue.SimpleQueue()
        target = urlsplit(attempt.redirect_uri)
        is_local = target.scheme == "http" and target.hostname == "localhost"
        self._server = self._listen(target.port or 80) if is_local else None

    def __enter__(self) -> Self:
        if self._server:
            threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        threading.Thread(target=self._read_pasted, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()

    def wait(self) -> dict[str, str]:
        try:
            return self._callbacks.get(timeout=WAIT_S)
        except queue.Empty:
            raise UserError("Oura did not call back within ten minutes: run the command again.") from None

    def _callback_in(self, url: str) -> dict[str, str] | None:
        query = dict(parse_qsl(url.partition("?")[2].partition("#")[0]))
        return query if secrets.compare_digest(query.get("state", "").encode(), self._state.encode()) else None

    def _read_pasted(self) -> None:
        # A daemon thread that is blocked in sys.stdin would crash the interpreter at exit.
        with suppress(OSError):
            while pasted := os.read(0, 65_536).decode(errors="replace"):
                if callback := self._callback_in(pasted.strip()):
                    self._callbacks.put(callback)
                elif pasted.strip():
                    os.write(2, b"That is not the address Oura sent you to. Paste all of it.\n")

    def _listen(self, port: int) -> ThreadingHTTPServer:
        callback_in, callbacks = self._callback_in, self._callbacks

        class Handler(BaseHTTPRequestHandler):
            def handle(self) -> None:
                with suppress(ConnectionError):
                    super().handle()

            def do_GET(self) -> None:
                callback = callback_in(self.path)
                page = ANSWERED if callback else NOT_AWAITED
                try:
                    self.send_response(200 if callback else 400)
                    self.send_header("Content-Type", "text/plain; charset=utf-8")
                    self.send_header("Content-Length", str(len(page)))
                    self.end_headers()
                    self.wfile.write(page)
                finally:
                    # Last, because the command may then end at once, and this thread with it.
                    if callback:
                        callbacks.put(callback)

            def log_message(self, format: str, *args: Any) -> None:
                """The request line holds the authorization code."""

        try:
            return ThreadingHTTPServer(("127.0.0.1", port), Handler)
        except OSError as error:
            raise UserError(
                f"Cannot wait for Oura on port {port} ({error.strerror}): free it, or change OURA_REDIRECT_URI."
            ) from None
