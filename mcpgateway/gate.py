"""The checks in front of every MCP request over HTTP. These requests bypass Django's middleware."""

from collections.abc import Awaitable, Callable
from functools import wraps

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from mcpgateway.threads import in_thread
from oauthserver import identity, keys, redirects, steps, tokens
from oauthserver.models import Grant
from wearables.program import COMMAND

Endpoint = Callable[[Scope, Receive, Send], Awaitable[None]]
EXPOSED_HEADERS = "WWW-Authenticate, MCP-Protocol-Version, Retry-After"


def guarded(endpoint: Endpoint) -> Endpoint:
    """Runs `endpoint` with `scope["grant"]` set. The credential comes first, so that any client is challenged."""

    @wraps(endpoint)
    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if _is_allowed_origin(headers.get("origin", "")):
            send = _with_cors(send, headers["origin"])
            # A browser never sends credentials on its preflight.
            if scope["method"] == "OPTIONS" and "access-control-request-method" in headers:
                await _preflight(headers)(scope, receive, send)
                return
        grant = await current_grant(scope)
        refusal = _challenge(scope, headers) if grant is None else _misdirected(headers)
        await (refusal or endpoint)({**scope, "grant": grant}, receive, send)

    return check


def _preflight(headers: Headers) -> Response:
    allowed = {
        "Access-Control-Allow-Methods": "GET, POST, DELETE",
        "Access-Control-Allow-Headers": headers.get("access-control-request-headers", "authorization"),
        "Access-Control-Max-Age": "3600",
    }
    return Response(status_code=204, headers=allowed)


def _with_cors(send: Send, origin: str) -> Send:
    async def send_with_cors(message: Message) -> None:
        if message["type"] == "http.response.start":
            added = {
                "Access-Control-Allow-Origin": origin,
                "Access-Control-Expose-Headers": EXPOSED_HEADERS,
                "Vary": "Origin",
            }
            MutableHeaders(scope=message).update(added)
        await send(message)

    return send_with_cors


def path_key(scope: Scope) -> str | None:
    key: str | None = scope["url_route"]["kwargs"].get("key")
    return key


async def current_grant(scope: Scope) -> Grant | None:
    scheme, _, bearer = Headers(scope=scope).get("authorization", "").partition(" ")
    secret = path_key(scope) or (bearer.strip() if scheme.lower() == "bearer" else "")
    return await in_thread(lambda: _resolve(secret, in_url=bool(path_key(scope)))) if secret else None


def _resolve(secret: str, *, in_url: bool) -> Grant | None:
    is_token = secret.startswith(tokens.ACCESS_PREFIX) and not in_url
    if grant := (tokens.grant_for if is_token else keys.grant_for)(secret):
        if is_token and grant.last_used_at is None:
            steps.log("call", "the first one arrived", grant=grant.pk, client=grant.label)
        keys.note_use(grant)
    return grant


def _error(status: int, code: str, description: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": code, "error_description": description}, status, headers)


def _challenge(scope: Scope, headers: Headers) -> Response:
    if path_key(scope):
        # No pointer to OAuth: its tokens are for /mcp, not for this address.
        advice = f"This key is not valid. Make one on the page /assistants/, or with `{COMMAND} key create NAME`."
        return _error(401, "invalid_token", advice, {"WWW-Authenticate": "Bearer"})
    if "authorization" not in headers:
        steps.log("challenge", "sent", agent=headers.get("user-agent"))
    challenge = identity.challenge(token_was_sent="authorization" in headers)
    return _error(
        401, "invalid_token", "Sign in with OAuth, or send an access key as Bearer.", {"WWW-Authenticate": challenge}
    )


def _misdirected(headers: Headers) -> Response | None:
    if not validate_host(split_domain_port(headers.get("host", ""))[0], settings.ALLOWED_HOSTS):
        steps.log("call", "refused: unknown host", host=headers.get("host"))
        return _error(421, "unknown_host", "This host name is not the server's: set PUBLIC_URL to it.")
    if "origin" in headers and not _is_allowed_origin(headers["origin"]):
        steps.log("call", "refused: unknown origin", origin=headers["origin"])
        return _error(403, "unknown_origin", "To allow this origin, add it to OAUTH_ALLOWED_REDIRECT_ORIGINS.")
    return None


def _is_allowed_origin(origin: str) -> bool:
    return redirects.is_allowed(origin) or origin.lower() == identity.issuer()
