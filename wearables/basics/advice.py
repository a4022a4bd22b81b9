"""Remedies for two readers: a server's operator, and the bundle's user, who has no terminal, settings or log."""

from django.conf import settings

RESTART = "restart Claude Desktop"


def unless_desktop(on_a_server: str, in_the_bundle: str = "") -> str:
    return in_the_bundle if settings.DESKTOP else on_a_server


def if_it_persists() -> str:
    return unless_desktop("the operator should check the log", RESTART)
