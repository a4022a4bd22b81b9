"""Who wrote a record: one of Apple's own devices, or a guest."""

import re
import zlib
from dataclasses import dataclass, field

from wearables.basics.text import clean, name_key
from wearables.providers.apple_health.normalize.kinds import Kind

OURA, GARMIN = "Oura", "Garmin Connect"
# Sources in their own right, whose values must never pass for Apple's. Garmin's app calls itself Connect.
MAKERS = {OURA: r"\b[oō]ura(ring)?(?![a-z])", "WHOOP": r"\bwhoop", GARMIN: r"\bgarmin|^connect$"}
_APPLE_NAME = re.compile(r"apple ?watch|iphone|ipad|ipod|(^|['’]s )watch$")
# Health, in which entries are made by hand, and Apple's other apps that write.
_APPLE_APPS = (
    "health, salud, salut, santé, salute, saúde, gezondheid, hälsa, helse, sundhed, terveys, zdrowie, zdraví, zdravie, "
    "zdravlje, egészség, sănătate, sağlık, υγεία, здоровье, здоровʼя, здоров’я, ヘルスケア, 健康, 건강, สุขภาพ, "
    "sức khỏe, kesehatan, kesihatan, בריאות, صحتي, सेहत, clock, uhr, horloge, reloj, orologio, klok, fitness, workout, "
    "blood oxygen, sleep, siri"
)
_APPLE_APP_KEYS = frozenset(map(name_key, _APPLE_APPS.split(", ")))
# These run on the Watch, and may give it as their device.
_WATCH_APPS = re.compile(r"autosleep|pillow|sleep ?(cycle|watch|\+\+)|strava|workoutdoors|nike|athlytic")
_APPLE_DEVICE = re.compile(r"manufacturer:Apple\b|hardware:(Watch|iPhone)\d")
_SYSTEM_VERSION = re.compile(r"software:([\d.]+)")


def _maker(text: str) -> str:
    return next((maker for maker, pattern in MAKERS.items() if re.search(pattern, text)), "")


@dataclass
class _Source:
    """All that writes under one name. Only some of its records say what it is: those of sleep name no device."""

    name: str
    is_system: bool = False
    kinds: set[str] = field(default_factory=set)

    @property
    def is_apple(self) -> bool:
        key = name_key(self.name)
        is_named_so = bool(_APPLE_NAME.search(key)) or key in _APPLE_APP_KEYS
        is_an_app = _maker(key) or _WATCH_APPS.search(key)
        return (is_named_so and self.is_system) if is_an_app else (is_named_so or self.is_system)


class Writers:
    """Each is a number. Whose it is can be told only once the whole export has been read."""

    def __init__(self) -> None:
        self._sources: dict[str, _Source] = {}
        self._numbers: dict[tuple[str, str], int] = {}
        self._guests: list[str] = []
        self._listed: list[tuple[_Source, str]] = []

    def __len__(self) -> int:
        return len(self._listed)

    def number(self, name: str, version: str, device: str, kind: str) -> int:
        name = clean(name, 60)
        source = self._sources.setdefault(name, _Source(name))
        source.kinds.add(kind)
        # An app may name the Watch that it runs on, but its version is then not that of the system.
        system, is_apples = _SYSTEM_VERSION.search(device), bool(_APPLE_DEVICE.search(device))
        source.is_system |= is_apples and (not (system and version) or version == system[1])
        # No app may write wrist temperature.
        source.is_system |= kind == "temperature"
        key = name, "" if is_apples else _maker(name_key(device))
        if key not in self._numbers:
            self._numbers[key] = len(self._listed)
            self._listed.append((source, key[1]))
        return self._numbers[key]

    def settle(self) -> None:
        self._guests = [_guest(source, device_maker) for source, device_maker in self._listed]

    @property
    def guests(self) -> set[str]:
        return set(self._guests) - {""}

    def guest(self, number: int, kind: Kind | None = None) -> str:
        """Empty for what is Apple's own."""
        guest, source = self._guests[number], self._listed[number][0]
        if kind and guest not in MAKERS:
            # A change of scales, or of the app that counts the phone's steps, is no change of device.
            is_worn = not source.kinds.isdisjoint(("sleep", "heartrate"))
            return "" if kind.name == "weight_kg" or (kind.name == "steps" and not is_worn) else guest
        return guest

    def counter(self, number: int) -> str:
        return f"{zlib.crc32(self._listed[number][0].name.encode()):x}"


def _guest(source: _Source, device_maker: str) -> str:
    if source.is_apple:
        # A chest strap of Garmin's that is paired with the Watch is the Watch's sensor.
        return "" if device_maker == GARMIN else device_maker
    return _maker(name_key(source.name)) or device_maker or source.name or "An unnamed app"
