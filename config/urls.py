from django.urls import include, path

from config.health import healthz
from mcpgateway.views import access_log
from wearables.admin.site import site

urlpatterns = [
    path("healthz", healthz),
    path("admin/", site.urls),
    path("log/", access_log, name="access_log"),
    path("", include("wearables.urls")),
    path("", include("oauthserver.urls")),
]
