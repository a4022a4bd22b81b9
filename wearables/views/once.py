"""A form that is sent twice, as by a double click, is carried out once and answered twice."""

import base64
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone

from wearables.models import Sending
from wearables.storage import crypto

Answer = Callable[[], HttpResponseBase]

# As long as an answer from Oura can be used.
REMEMBERED_FOR = timedelta(minutes=30)
# A first sending that takes longer is given up for lost.
WAITED_FOR = timedelta(minutes=2)
POLL_S = 0.05


def outcome(page: HttpResponse) -> HttpResponse:
    """Marks a page that reports something done. Any other page may be a refusal, which is worth trying again."""
    page.is_outcome = True  # type: ignore[attr-defined]
    return page


def form_once(request: HttpRequest, answer: Answer) -> HttpResponseBase:
    """Django masks the CSRF token anew for each page that it draws, so the token tells one page from another."""
    is_form = request.method == "POST" and settings.CSRF_COOKIE_NAME in request.COOKIES
    token = request.POST.get("csrfmiddlewaretoken", "") if is_form else ""
    if len(token) != CSRF_TOKEN_LENGTH:
        return answer()
    files = [(file.name, file.size) for _, sent in request.FILES.lists() for file in sent]
    return once(request, token, repr((request.get_full_path(), list(request.POST.lists()), files)), answer)


def once(request: HttpRequest, secret: str, content: str, answer: Answer) -> HttpResponseBase:
    """The reply may hold a key or a session, so it is sealed with `secret`, which is not stored."""
    sending = {"origin": crypto.digest(secret), "content": crypto.digest(f"content {secret} {content}")}
    key = base64.urlsafe_b64encode(bytes.fromhex(crypto.digest(f"key {secret} {content}"))).decode()
    if earlier := crypto.unseal(_first_reply(**sending), [key]):
        # Otherwise another site could make a browser repeat a stranger's sign-in.
        return _thawed(earlier) if _browser(request.COOKIES) in earlier["browsers"] else answer()
    row, sealed = Sending.objects.filter(**sending), ""
    try:
        reply = answer()
        if isinstance(reply, HttpResponse) and (reply.has_header("Location") or hasattr(reply, "is_outcome")):
            sealed = crypto.seal(_frozen(request, reply), [key])
        return reply
    finally:
        # What was done stays done, so its reply must still go out.
        with suppress(DatabaseError):
            if sealed:
                row.update(sealed=sealed, expires_at=timezone.now() + REMEMBERED_FOR)
            else:
                row.delete()


def _first_reply(origin: str, content: str) -> str:
    """Waits for it if need be. Empty if this sending is the first."""
    while True:
        now = timezone.now()
        if first := Sending.objects.filter(origin=origin, content=content, expires_at__gt=now).first():
            if first.sealed:
                return first.sealed
            time.sleep(POLL_S)
            continue
        Sending.objects.filter(Q(expires_at__lte=now) | (Q(origin=origin) & ~Q(content=content))).delete()
        claim = {"content": content, "expires_at": now + WAITED_FOR}
        if Sending.objects.get_or_create(origin=origin, defaults=claim)[1]:
            return ""


def _browser(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]


def _frozen(request: HttpRequest, reply: HttpResponse) -> dict[str, Any]:
    afterwards = request.COOKIES | {name: cookie.value for name, cookie in reply.cookies.items()}
    return {
        "browsers": [_browser(request.COOKIES), _browser(afterwards)],
        "status": reply.status_code,
        "headers": dict(reply.items()),
        "cookies": [cookie.OutputString() for cookie in reply.cookies.values()],
        "text": reply.text,
    }


def _thawed(frozen: dict[str, Any]) -> HttpResponse:
    reply = HttpResponse(frozen["text"], status=frozen["status"], headers=frozen["headers"])
    for cookie in frozen["cookies"]:
        reply.cookies.load(cookie)
    return reply
