"""The ASGI router: MCP paths go to the gateway, and everything else to Django."""

from typing import Any
from urllib.parse import urlsplit

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.urls import re_path
from starlette.types import ASGIApp, Receive, Scope, Send

from config.proxies import client_of
from mcpgateway import http
from wearables.views.progress import SyncProgress


def build_application(pages: Any) -> ASGIApp:
    routes: list[tuple[str, Any]] = [
        (r"^mcp/?$", http.streamable),
        (r"^(?!\.well-known/)(?P<key>[^/]+)/mcp/?$", http.streamable),
        (r"^(?P<key>[^/]+)/sse/?$", http.sse_stream),
        (r"^(?P<key>[^/]+)/messages/?$", http.sse_message),
        (r"", pages),
    ]
    router = ProtocolTypeRouter(
        {
            "http": URLRouter([re_path(*route) for route in routes]),
            "websocket": CookieMiddleware(SyncProgress.as_asgi()),
        }
    )

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # Any client can set daphne's root path by header, and only PUBLIC_URL knows about TLS.
            scope = {
                **scope,
                "root_path": "",
                "scheme": urlsplit(settings.PUBLIC_URL).scheme,
                "client": client_of(scope),
            }
        await router(scope, receive, send)

    return application
