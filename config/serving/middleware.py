from collections.abc import Callable

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string

from wearables.storage import outages
from wearables.views.old_pages import FOR_PROGRAMS
from wearables.views.once import form_once


class _Synchronous:
    """Being so also keeps the middleware around it on one thread, which spares a hop for each."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response


class SentTwiceMiddleware(_Synchronous):
    """It stands outside the session and CSRF middleware, so that a second sending gets the first one's cookies."""

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return form_once(request, lambda: self._get_response(request))
        except OperationalError as error:
            return unavailable(request, error)


class OutageMiddleware(_Synchronous):
    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return unavailable(request, exception) if isinstance(exception, OperationalError) else None


def unavailable(request: HttpRequest, error: OperationalError) -> HttpResponse:
    message, headers = outages.report(error), {"Retry-After": "5"}
    accepted = request.headers.get("Accept", "")
    if "text/html" in accepted or not (request.path.startswith(FOR_PROGRAMS) or "json" in accepted):
        # Rendered without the request, whose user and messages are in the database.
        return HttpResponse(render_to_string("503.html", {"message": message}), status=503, headers=headers)
    body = {"error": "temporarily_unavailable", "error_description": message}
    return JsonResponse(body, status=503, headers=headers)
