"""Daphne, with the gaps closed that matter on a public address. Importing this installs Twisted's reactor."""

# Daphne has to choose the reactor before anything else asks for it.
from daphne.server import Server  # isort: skip

import asyncio
import io
import logging
import socket
from collections.abc import Callable
from typing import IO, Any

from daphne.http_protocol import HTTPFactory, WebRequest
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from twisted.internet import defer
from twisted.internet import reactor as untyped_reactor

from config.serving import bodies

logger = logging.getLogger(__name__)
reactor: Any = untyped_reactor

CHUNK_BYTES = 256 * 1024
# Closing on a client that is still sending resets the connection, and it would never read the refusal.
LINGER_S = 5
DRAIN_S = 10


class CappedRequest(WebRequest):  # type: ignore[misc]
    """Daphne's own request takes a body of any size, and holds it in memory twice."""

    content: IO[bytes]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self.large_body: IO[bytes] | None = None
        self._size, self._limit = 0, bodies.MOST_BYTES
        self._asking: asyncio.Future[int] | None = None
        self._is_refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._grow_to(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        if self._is_refused:
            return
        try:
            super().handleContentChunk(data)
        except OSError:
            logger.error("An upload could not be kept: free some space in the temporary folder.")
            self._refuse(b"507 Insufficient Storage", b'{"error":"The server\'s disk is full: tell its operator."}')
        else:
            self._grow_to(self.content.tell())

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if self._is_refused:
            self.channel.loseConnection()
            return
        if self._size > bodies.MOST_BYTES:
            self.large_body, self.content = self.content, io.BytesIO()
        super().requestReceived(command, path, version)

    def _grow_to(self, size: int) -> None:
        self._size = max(self._size, size)
        if self._size <= self._limit or self._is_refused:
            return
        if self._asking is None:
            self.transport.pauseProducing()
            cookies = (self.getHeader(b"cookie") or b"").decode("latin-1")
            self._asking = asyncio.ensure_future(bodies.limit_for(self._path(), cookies))
            self._asking.add_done_callback(self._apply_limit)
        elif self._asking.done():
            self._refuse(b"413 Content Too Large", bodies.refusal())

    def _path(self) -> str:
        # Twisted tells a request its path only once the body is in.
        path: bytes = self.channel._path
        return path.decode("latin-1").partition("?")[0]

    def _apply_limit(self, answer: "asyncio.Future[int]") -> None:
        if not answer.exception():
            self._limit = answer.result()
        if self.channel is not None:
            self.transport.resumeProducing()
            # A body that ended meanwhile is with the application, which has the same limits.
            if self.large_body is None:
                self._grow_to(self._size)

    def _refuse(self, status: bytes, body: bytes) -> None:
        self._is_refused = True
        head = b"HTTP/1.1 %b\r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
        self.transport.write(head % (status, len(body)) + body)
        reactor.callLater(LINGER_S, self.transport.abortConnection)


class CappedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = CappedRequest
        return protocol


def _reading_large_bodies(application: ASGIApp) -> ASGIApp:
    """Hands the application a large body from its file, a part at a time."""

    async def run(scope: Scope, receive: Receive, send: Send) -> None:
        file = scope.pop("large_body")
        if file is None:
            await application(scope, receive, send)
            return

        async def receive_from_file() -> Message:
            if chunk := file.read(CHUNK_BYTES):
                await asyncio.sleep(0)
                return {"type": "http.request", "body": chunk, "more_body": True}
            return await receive()

        with file:
            file.seek(0)
            await application(scope, receive_from_file, send)

    return run


class Daphne(Server):  # type: ignore[misc]
    def __init__(self, application: ASGIApp, listener: socket.socket | None, on_ready: Callable[[], None]) -> None:
        # Daphne insists on an endpoint at construction, but has none that adopts a bound socket.
        super().__init__(
            _reading_large_bodies(application),
            endpoints=["adopted"],
            ready_callable=self._adopt_listener,
            server_name="wearables-mcp",
        )
        self.endpoints: list[str] = []
        self._listener, self._on_ready = listener, on_ready
        self._ports: list[Any] = []

    def adopt(self, listener: socket.socket) -> None:
        with listener:
            self._ports.append(reactor.adoptStreamPort(listener.fileno(), listener.family, CappedFactory(self)))

    def _adopt_listener(self) -> None:
        if self._listener:
            self.adopt(self._listener)
        # By then the reactor handles signals.
        reactor.callWhenRunning(self._on_ready)

    def create_application(self, protocol: Any, scope: Scope) -> Any:
        return super().create_application(protocol, {**scope, "large_body": getattr(protocol, "large_body", None)})

    def kill_all_applications(self) -> "defer.Deferred[None]":
        for port in self._ports:
            port.stopListening()
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._drain()))

    async def _drain(self) -> None:
        """Requests under way may finish. Streams and WebSockets never would, and their clients reconnect."""
        running = {
            task: protocol
            for protocol, state in self.connections.items()
            if (task := state.get("application_instance"))
        }
        finite = [task for task, protocol in running.items() if not _is_endless(protocol)]
        if finite:
            await asyncio.wait(finite, timeout=DRAIN_S)
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        # The last replies are still in Twisted's buffers.
        await asyncio.sleep(0.05)


def _is_endless(protocol: Any) -> bool:
    if not isinstance(protocol, WebRequest):
        return True
    return b"event-stream" in b"".join(protocol.responseHeaders.getRawHeaders(b"content-type", []))
