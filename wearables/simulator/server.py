"""The simulator's HTTP server, which records requests and can be told to fail."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl

from wearables.simulator.garmin import api as garmin
from wearables.simulator.intervals.api import PREFIX, IntervalsApi
from wearables.simulator.oura import auth
from wearables.simulator.oura.api import OuraApi
from wearables.simulator.wire import Reply, Request


def settings_for(url: str) -> dict[str, Any]:
    """Every setting that points the product at a simulator and away from the real providers."""
    return {
        "OURA_API_URL": url,
        "OURA_AUTHORIZE_URL": url + auth.AUTHORIZE_PATH,
        "OURA_TOKEN_URL": url + auth.TOKEN_PATH,
        "OURA_REVOKE_URL": url + auth.REVOKE_PATH,
        "OURA_CLIENT_ID": auth.CLIENT_ID,
        "OURA_CLIENT_SECRET": auth.CLIENT_SECRET,
        "OAUTH_CLIENT_DOCUMENTS": "known",
        "INTERVALS_API_URL": url + PREFIX,
        "INTERVALS_REQUESTS_PER_SECOND": 1000,
        "GARMIN_API_URL": url + garmin.PREFIX,
        "GARMIN_REQUESTS_PER_MINUTE": 600_000,
    }


def environment_for(url: str) -> dict[str, str]:
    return {name: str(value) for name, value in settings_for(url).items()}


@dataclass
class Fault:
    path_part: str
    reply: Reply | Callable[[Request], Reply | None]
    times: float
    after: int


class Simulator:
    def __init__(self, port: int = 0) -> None:
        self._lock = threading.Lock()
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _handler_for(self.answer))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def reset(self) -> None:
        self.oura, self.intervals, self.garmin = OuraApi(), IntervalsApi(), garmin.GarminApi()
        self.requests: deque[Request] = deque(maxlen=20_000)
        self.faults: list[Fault] = []

    def fail(
        self,
        path_part: str,
        reply: Reply | Callable[[Request], Reply | None],
        *,
        times: float = float("inf"),
        after: int = 0,
    ) -> None:
        """Answer matching requests with `reply`, skipping the first `after`. A function may delay, or return None."""
        self.faults.append(Fault(path_part, reply, times, after))

    def answer(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            fault = self._fault_for(request)
        if fault and (reply := fault.reply(request) if callable(fault.reply) else fault.reply):
            return reply
        with self._lock:
            if request.path.startswith(garmin.PREFIX):
                return self.garmin.answer(request)
            return (self.intervals if request.path.startswith(PREFIX) else self.oura).answer(request)

    def _fault_for(self, request: Request) -> Fault | None:
        for fault in self.faults:
            if fault.path_part in request.path and fault.times > 0:
                fault.after -= 1
                if fault.after < 0:
                    fault.times -= 1
                    return fault
        return None


def _handler_for(answer: Callable[[Request], Reply]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            path, _, query = self.path.partition("?")
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            headers = {name.lower(): value for name, value in self.headers.items()}
            reply = answer(Request(self.command, path, dict(parse_qsl(query)), headers, dict(parse_qsl(form))))
            content_type, content = reply.encoded()
            self.send_response(reply.status)
            usual = {"Content-Type": content_type, "Content-Length": str(len(content))}
            for name, value in (usual | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_PUT = do_DELETE = do_GET

        def log_message(self, format: str, *args: Any) -> None:
            """Requests are kept in `Simulator.requests` instead."""

    return Handler
