from collections.abc import Callable

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from wearables import outages


class OutageMiddleware:
    """Being synchronous, it also keeps the middleware around it on one thread, which spares a hop for each."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, OperationalError):
            return None
        message, headers = outages.report(exception), {"Retry-After": "5"}
        if "text/html" in request.headers.get("Accept", ""):
            # Rendered without the request, whose user and messages are in the database.
            return HttpResponse(render_to_string("503.html", {"message": message}), status=503, headers=headers)
        body = {"error": "temporarily_unavailable", "error_description": message}
        return JsonResponse(body, status=503, headers=headers)
