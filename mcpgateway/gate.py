"""The checks in front of every MCP request over HTTP. These requests bypass Django's middleware."""

from collections.abc import Awaitable, Callable
from functools import wraps
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from mcpgateway.threads import in_thread
from oauthserver import keys
from oauthserver.models import Grant
from wearables.program import COMMAND

Endpoint = Callable[[Scope, Receive, Send], Awaitable[None]]
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def guarded(endpoint: Endpoint) -> Endpoint:
    """Runs `endpoint` with `scope["grant"]` set. The credential comes first, so that any client is challenged."""

    @wraps(endpoint)
    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        grant = await current_grant(scope)
        refusal = _challenge() if grant is None else _misdirected(Headers(scope=scope))
        await (refusal or endpoint)({**scope, "grant": grant}, receive, send)

    return check


def path_key(scope: Scope) -> str | None:
    key: str | None = scope["url_route"]["kwargs"].get("key")
    return key


async def current_grant(scope: Scope) -> Grant | None:
    scheme, _, bearer = Headers(scope=scope).get("authorization", "").partition(" ")
    secret = path_key(scope) or (bearer.strip() if scheme.lower() == "bearer" else "")
    return await in_thread(lambda: _resolve(secret)) if secret else None


def _resolve(secret: str) -> Grant | None:
    if grant := keys.grant_for(secret):
        keys.note_use(grant)
    return grant


def _error(status: int, code: str, description: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": code, "error_description": description}, status, headers)


def _challenge() -> Response:
    advice = f"Send a valid access key. The operator makes one with `{COMMAND} key create NAME`."
    return _error(401, "invalid_token", advice, {"WWW-Authenticate": "Bearer"})


def _misdirected(headers: Headers) -> Response | None:
    if not validate_host(split_domain_port(headers.get("host", ""))[0], settings.ALLOWED_HOSTS):
        return _error(421, "unknown_host", "This host name is not the server's: set PUBLIC_URL to it.")
    if "origin" in headers and not _is_allowed_origin(headers["origin"].lower()):
        return _error(403, "unknown_origin", "To allow this origin, add it to OAUTH_ALLOWED_REDIRECT_ORIGINS.")
    return None


def _is_allowed_origin(origin: str) -> bool:
    try:
        is_local = urlsplit(origin).hostname in LOOPBACK_HOSTS
    except ValueError:
        return False
    return is_local or origin in (settings.PUBLIC_URL, *settings.OAUTH_ALLOWED_REDIRECT_ORIGINS)
