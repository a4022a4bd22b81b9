from importlib import import_module

from django.apps import AppConfig


class OAuthServerConfig(AppConfig):
    name = "oauthserver"

    def ready(self) -> None:
        import_module("oauthserver.signals")
