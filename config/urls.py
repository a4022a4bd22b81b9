from csp.decorators import csp_replace
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from config.health import healthz
from wearables.views.home import home

# Signing in can lead on to a client's callback, and browsers apply form-action to that redirect too.
sign_in = csp_replace({"form-action": None})(LoginView.as_view())

urlpatterns = [
    path("", home, name="home"),
    path("healthz", healthz),
    path("login/", sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("", include("oauthserver.urls")),
]
