from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from config.health import healthz
from wearables.views.home import home

urlpatterns = [
    path("", home, name="home"),
    path("healthz", healthz),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
]
