"""The checks in front of every MCP request over HTTP. These requests bypass Django's middleware."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import wraps

from django.conf import settings
from django.db import DatabaseError
from django.http.request import split_domain_port, validate_host
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from mcpgateway import access_log, questions
from mcpgateway.models import Outcome
from mcpgateway.threads import at_the_door
from oauthserver import identity, keys, redirects, steps, throttles, tokens
from oauthserver.models import Grant
from wearables.basics.advice import unless_desktop
from wearables.basics.program import COMMAND
from wearables.storage import outages

Endpoint = Callable[[Scope, Receive, Send], Awaitable[None]]
ADMISSION_S = 20
SIGN_IN = "Sign in with OAuth, or send an access key as Bearer."
EXPOSED_HEADERS = "WWW-Authenticate, MCP-Protocol-Version, Retry-After"


@dataclass(frozen=True)
class OverLimit:
    """A grant's first refusal in a minute. The rest are not logged, so that a flood costs no writes."""

    grant: Grant
    reply: Response

    async def logged(self, request: Request) -> Response:
        try:
            body = await request.body()
        except ClientDisconnect:
            body = b""
        question = replace(questions.of_message(body), is_about_everyone=False)
        caller = access_log.Caller(self.grant, self.grant.access)
        await at_the_door(lambda: access_log.record(caller, caller.access(), question, Outcome.REFUSED))
        return self.reply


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
        try:
            async with asyncio.timeout(ADMISSION_S):
                outcome = await at_the_door(lambda: _admit(scope, headers))
                if isinstance(outcome, OverLimit):
                    outcome = await outcome.logged(Request(scope, receive))
        except (DatabaseError, TimeoutError) as error:
            # Never a 401, which would make clients drop their tokens.
            outcome = _error(503, "unavailable", outages.report(error), {"Retry-After": "5"})
        if isinstance(outcome, Response):
            await outcome(scope, receive, send)
        else:
            await endpoint({**scope, "grant": outcome}, receive, send)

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


def _admit(scope: Scope, headers: Headers) -> Grant | Response | OverLimit:
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    secret = path_key(scope) or (bearer.strip() if scheme.lower() == "bearer" else "")
    if not secret:
        return _challenge(scope, headers, SIGN_IN)
    is_token = secret.startswith(tokens.ACCESS_PREFIX) and not path_key(scope)
    grant = (tokens.grant_for if is_token else keys.grant_for)(secret)
    if grant is None:
        was_ours = is_token and tokens.was_issued_here(secret)
        if not was_ours and (wait_s := throttles.count_failure(scope["client"][0])):
            return too_many("This credential is wrong, as too many from this address have been: replace it.", wait_s)
        if is_token:
            tokens.log_refusal(secret)
        return _challenge(scope, headers, tokens.NO_LONGER_VALID if was_ours else SIGN_IN)
    if is_token and grant.last_used_at is None:
        steps.log("call", "the first one arrived", grant=grant.pk, client=grant.label)
    keys.note_use(grant)
    if wait_s := throttles.count_request(grant):
        limit = settings.GRANT_REQUESTS_PER_MINUTE
        reply = too_many(f"This connection has made its {limit} requests this minute: wait for the next.", wait_s)
        return OverLimit(grant, reply) if throttles.is_first_refusal(grant) else reply
    return _misdirected(headers) or grant


def too_many(description: str, wait_s: float) -> Response:
    return _error(429, "too_many_requests", description, {"Retry-After": str(math.ceil(wait_s))})


def _error(status: int, code: str, description: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": code, "error_description": description}, status, headers)


def _challenge(scope: Scope, headers: Headers, advice: str) -> Response:
    if path_key(scope):
        # No pointer to OAuth: its tokens are for /mcp, not for this address.
        command = unless_desktop(f", or with `{COMMAND} key create NAME`")
        advice = f"This key is not valid. Make one on the page /assistants/{command}."
        return _error(401, "invalid_token", advice, {"WWW-Authenticate": "Bearer"})
    if "authorization" not in headers:
        steps.log("challenge", "sent", agent=headers.get("user-agent"))
    challenge = identity.challenge(headers.get("host", ""), token_was_sent="authorization" in headers)
    return _error(401, "invalid_token", advice, {"WWW-Authenticate": challenge})


def _misdirected(headers: Headers) -> Response | None:
    if not validate_host(split_domain_port(headers.get("host", ""))[0], settings.ALLOWED_HOSTS):
        steps.log("call", "refused: unknown host", host=headers.get("host"))
        remedy = unless_desktop("set PUBLIC_URL to it", "use localhost")
        return _error(421, "unknown_host", f"This host name is not the server's: {remedy}.")
    if "origin" in headers and not _is_allowed_origin(headers["origin"]):
        steps.log("call", "refused: unknown origin", origin=headers["origin"])
        advice = unless_desktop(
            "To allow this origin, add it to OAUTH_ALLOWED_REDIRECT_ORIGINS.", "Use an assistant on this computer."
        )
        return _error(403, "unknown_origin", advice)
    return None


def _is_allowed_origin(origin: str) -> bool:
    return redirects.is_allowed(origin) or origin.lower() == identity.issuer()
