from collections.abc import Callable

from django.db import DatabaseError, OperationalError, connections
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views import defaults
from django.views.decorators.cache import never_cache

from config.desktop.forgotten import forgotten
from config.serving.middleware import unavailable
from mcpgateway.views import access_log
from wearables.admin.site import site
from wearables.models import Athlete


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Athlete.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})


urlpatterns = [
    path("healthz", healthz),
    path("admin/", site.urls),
    path("log/", access_log, name="access_log"),
    path("forgotten/", forgotten, name="forgotten"),
    path("", include("wearables.urls")),
    path("", include("oauthserver.urls")),
]


def _closing_connections(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Django draws error pages on shared threads, where nothing would replace a connection that has broken."""

    def draw(request: HttpRequest, exception: Exception) -> HttpResponse:
        try:
            return view(request, exception)
        except OperationalError as error:
            return unavailable(request, error)
        finally:
            connections.close_all()

    return draw


handler403 = _closing_connections(defaults.permission_denied)
handler404 = _closing_connections(defaults.page_not_found)
