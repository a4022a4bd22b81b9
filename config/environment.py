"""Where settings come from: the environment, then `.env` beside manage.py, then `.env` in DATA_DIR."""

import io
import os
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import parse_stream

from wearables.basics.decoding import decode_file
from wearables.basics.program import IN_CHECKOUT, PROJECT_DIR

DEMO_MARKER = "WEARABLES_MCP_DEMO"
DESKTOP_MARKER = "WEARABLES_MCP_DESKTOP"


def setting(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def list_setting(name: str, default: str = "") -> list[str]:
    return setting(name, default).replace(",", " ").split()


def number_setting(name: str, default: int) -> int:
    value = setting(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"Set {name} to a whole number from 1 up, such as {default}.")
    return int(value)


def url_setting(name: str, default: str = "") -> str:
    value = setting(name, default)
    try:
        parts = urlsplit(value)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        raise ImproperlyConfigured(f"Set {name} to a full URL, such as {default or 'https://example.org'}.")
    return value


def public_origin() -> str:
    """PUBLIC_URL in the one spelling that clients compare: lower case, no default port, no final slash."""
    if setting(DESKTOP_MARKER):
        # Its pages are on loopback, even if it shares its folder, and so its `.env`, with a public server.
        return ""
    parts = urlsplit(url_setting("PUBLIC_URL"))
    if parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise ImproperlyConfigured("Set PUBLIC_URL to a scheme and host only, such as https://example.org.")
    host = parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else ":80")
    return f"{parts.scheme}://{host}" if host else ""


def read_dotenv(path: Path) -> dict[str, str]:
    try:
        text = decode_file(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot read {path} ({error.strerror}): fix its permissions.") from None
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            source = binding.original.string
            line = binding.original.line + source[: len(source) - len(source.lstrip())].count("\n")
            raise ImproperlyConfigured(f"Write line {line} of {path} as NAME=value, or start it with #.")
        if binding.key and binding.value:
            values[binding.key.upper()] = binding.value
    return values


def load() -> Path:
    """Apply both `.env` files and return DATA_DIR, created and private."""
    if IN_CHECKOUT and not setting("WEARABLES_MCP_IGNORE_DOTENV"):
        _apply(PROJECT_DIR / ".env")
    data_dir = Path(setting("DATA_DIR", platformdirs.user_data_dir("wearables-mcp"))).expanduser().resolve()
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if data_dir.stat().st_mode & 0o077:
            data_dir.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {data_dir} ({error.strerror}): set DATA_DIR, or the extension's data folder, "
            "to a folder that you own."
        ) from None
    _apply(data_dir / ".env")
    return data_dir


def _apply(path: Path) -> None:
    for name, value in read_dotenv(path).items():
        if name == "DATA_DIR" and not value.startswith("~"):
            # MCP clients start `stdio` from any working directory.
            value = str(path.parent / value)
        if not setting(name):
            os.environ[name] = value


def switch_to_demo() -> None:
    """Move this process to the demo's own folder and database, before the settings are read."""
    os.environ["DATA_DIR"] = str(load() / "demo")
    os.environ[DEMO_MARKER] = "1"
