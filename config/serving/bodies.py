"""How large a request's body may be. Daphne's launcher asks before it buffers one; other servers are asked here."""

import json
import re

from django.conf import settings
from django.http.cookie import parse_cookie
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcpgateway.threads import in_thread
from wearables.transfer.archive import GB, MB, MOST_UPLOAD_BYTES
from wearables.views.guards import user_of_session

MOST_BYTES = MB
IMPORT_PATH = re.compile(r"/athletes/[0-9]+/import/")


async def limit_for(path: str, cookie_header: str) -> int:
    """Worth asking only once MOST_BYTES is passed."""
    session_key = parse_cookie(cookie_header).get(settings.SESSION_COOKIE_NAME)
    if not (session_key and IMPORT_PATH.fullmatch(path)):
        return MOST_BYTES
    user = await in_thread(lambda: user_of_session(session_key))
    return MOST_UPLOAD_BYTES + MOST_BYTES if user else MOST_BYTES


def refusal() -> bytes:
    advice = (
        f"Send at most {MOST_BYTES // MB} MB. To import files of up to {MOST_UPLOAD_BYTES // GB} GB, "
        "sign in and use the athlete's page."
    )
    return json.dumps({"error": "too_large", "error_description": advice}).encode()


def capped(application: ASGIApp) -> ASGIApp:
    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        limit, received, is_refused = MOST_BYTES, 0, False

        async def refuse_if_over(size: int) -> bool:
            nonlocal limit, is_refused
            if size > limit:
                limit = await limit_for(scope["path"], headers.get("cookie", ""))
            if size > limit and not is_refused:
                is_refused = True
                await Response(refusal(), 413, {"Connection": "close"}, "application/json")(scope, receive, send)
            return is_refused

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            return {"type": "http.disconnect"} if await refuse_if_over(received) else message

        async def send_unless_refused(message: Message) -> None:
            if not is_refused:
                await send(message)

        declared = headers.get("content-length", "")
        if not await refuse_if_over(int(declared) if declared.isdecimal() else 0):
            await application(scope, receive_counted, send_unless_refused)

    return check
