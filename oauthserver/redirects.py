"""Where an authorization may return to."""

import re
from urllib.parse import urlsplit

from django.conf import settings

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
# No space, backslash or control character: browsers and Python read those differently.
PLAIN_URI = re.compile(r"[A-Za-z0-9._~:/?\[\]@!$&'()*+,;=%-]{1,500}")


def origin_of(uri: str) -> str | None:
    """None for anything but a plain absolute URI."""
    try:
        parts = urlsplit(uri)
        port = parts.port
    except ValueError:
        return None
    if not PLAIN_URI.fullmatch(uri) or not parts.hostname or "@" in parts.netloc:
        return None
    is_default = port is None or port == {"https": 443, "http": 80}.get(parts.scheme)
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return f"{parts.scheme}://{host}{'' if is_default else f':{port}'}"


def is_loopback(uri: str) -> bool:
    parts = urlsplit(origin_of(uri) or "")
    return parts.scheme in ("http", "https") and parts.hostname in LOOPBACK_HOSTS


def is_listed(uri: str) -> bool:
    origin = origin_of(uri)
    return origin is not None and origin in map(origin_of, settings.OAUTH_ALLOWED_REDIRECT_ORIGINS)


def is_allowed(uri: str) -> bool:
    return is_loopback(uri) or is_listed(uri)


def acceptable(uris: object) -> list[str]:
    """One unusable address does not spoil a client's others."""
    listed = uris if isinstance(uris, list) else []
    return list(dict.fromkeys(uri for uri in listed if isinstance(uri, str) and is_allowed(uri)))[:20]
