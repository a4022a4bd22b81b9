"""Every source. They are loaded at first use, so that the models can ask about them and import none."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from django.utils.module_loading import import_string

from wearables.basics import lazy

if TYPE_CHECKING:
    from wearables.models import Connection
    from wearables.providers.base import Api, Provider

SOURCES = [
    "wearables.providers.oura.provider.OURA",
    "wearables.providers.intervals.provider.INTERVALS",
    "wearables.providers.files.provider.FILES",
    "wearables.providers.garmin.provider.GARMIN",
    "wearables.providers.apple_health.provider.APPLE_HEALTH",
    "wearables.providers.whoop.provider.WHOOP",
]


def providers() -> dict[str, Provider]:
    return _loaded(*SOURCES)


@cache
def _loaded(*paths: str) -> dict[str, Provider]:
    with lazy.importing:
        return {provider.name: provider for provider in map(import_string, paths)}


def provider_of(connection: Connection) -> Provider:
    return providers()[connection.provider]


def apis() -> dict[str, Api]:
    return {name: provider.api for name, provider in providers().items() if provider.api}


def choices() -> list[tuple[str, str]]:
    return [(name, provider.label) for name, provider in providers().items()]


def preferences() -> list[tuple[str, str]]:
    of_nights = [(name, each.label) for name, each in providers().items() if each.in_role("nights")]
    return [("", "Automatic"), *of_nights]
