"""The ASGI router: MCP paths go to the gateway, and everything else to Django."""

import asyncio
from contextlib import AsyncExitStack, suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.core.signals import request_finished
from django.db import connections
from django.dispatch import receiver
from django.urls import re_path
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from config.serving import bodies
from mcpgateway import http
from wearables.views.progress import SyncProgress

# Django gives each request a thread and so a database connection. Further requests wait their turn.
PAGES_AT_ONCE = 12


@receiver(request_finished)
def close_connections(**details: Any) -> None:
    """The request's thread ends here, and would leave its connection open until the next garbage collection."""
    connections.close_all()


def _in_turn(pages: Any) -> ASGIApp:
    turns = asyncio.Semaphore(PAGES_AT_ONCE)

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        async with AsyncExitStack() as held:

            async def receive_then_wait() -> Message:
                """The turn starts once the body is in, so a slow sender holds none."""
                message = await receive()
                if message["type"] == "http.request" and not message.get("more_body"):
                    await held.enter_async_context(turns)
                return message

            await pages(scope, receive_then_wait, send)

    return application


def _outlasting_hang_ups(pages: ASGIApp) -> ASGIApp:
    """Django cancels a request whose connection closes, as on a second click.

    A form would then lose its reply, though the work is done, and a static file that is being opened would stay open.
    """
    under_way: set[asyncio.Future[None]] = set()

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST" and not scope["path"].startswith(settings.STATIC_URL):
            return await pages(scope, receive, send)
        has_body = False

        async def receive_body_alone() -> Message:
            nonlocal has_body
            if has_body:
                await asyncio.Event().wait()
            message = await receive()
            has_body = message["type"] == "http.request" and not message.get("more_body")
            return message

        under_way.add(work := asyncio.ensure_future(pages(scope, receive_body_alone, send)))
        work.add_done_callback(under_way.discard)
        # Daphne cancels what is still running some seconds after its connection has closed.
        return await asyncio.shield(work)

    return application


async def _lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    for stage in ("startup", "shutdown"):
        await receive()
        await send({"type": f"lifespan.{stage}.complete"})


def _client_of(scope: Scope) -> tuple[str, int]:
    """Only the last hop of X-Forwarded-For is the proxy's own word. The caller wrote the rest."""
    host, port = scope.get("client") or ("", 0)
    forwarded = ",".join(Headers(scope=scope).getlist("x-forwarded-for")).rpartition(",")[2].strip()
    with suppress(ValueError):
        if forwarded and any(ip_address(host) in network for network in settings.TRUSTED_PROXIES):
            return str(ip_address(forwarded)), 0
    return host, port


def build_application(pages: Any) -> ASGIApp:
    routes: list[tuple[str, Any]] = [
        (r"^mcp/?$", http.streamable),
        (r"^(?!\.well-known/)(?P<key>[^/]+)/mcp/?$", http.streamable),
        (r"^(?P<key>[^/]+)/sse/?$", http.sse_stream),
        (r"^(?P<key>[^/]+)/messages/?$", http.sse_message),
        # A busy server is not an unhealthy one, so this waits for no other page.
        (r"^(?=healthz$)", _in_turn(pages)),
        (r"", _outlasting_hang_ups(_in_turn(pages))),
    ]
    router = ProtocolTypeRouter(
        {
            "http": bodies.capped(URLRouter([re_path(*route) for route in routes])),
            "websocket": CookieMiddleware(SyncProgress.as_asgi()),
            "lifespan": _lifespan,
        }
    )

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # Any client can set daphne's root path by header, and only PUBLIC_URL knows about TLS.
            scope = {
                **scope,
                "root_path": "",
                "scheme": urlsplit(settings.PUBLIC_URL).scheme,
                "client": _client_of(scope),
            }
        await router(scope, receive, send)

    return application
