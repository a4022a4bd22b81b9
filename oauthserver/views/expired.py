from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from oauthserver import steps


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Usually a second tab that was open during a sign-in, or a client that was given the address without /mcp."""
    if request.path == "/":
        steps.log("challenge", "not sent: a client posted to /, and its address needs /mcp at the end")
    elif request.path.startswith(("/login/", "/oauth/")):
        steps.log("sign-in", "a stale form was sent")
    return render(request, "403_csrf.html", status=403)
