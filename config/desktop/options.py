"""The extension's settings. The host shows them as a form, and hands each over in a variable."""

import os
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from config import environment
from wearables.basics.program import PROJECT_DIR

DEFAULT_PORT = 8766
PORTS = range(1024, 65536)
PORT_FILE = "desktop.port"

FORM: dict[str, dict[str, Any]] = {
    "data_dir": {
        "type": "directory",
        "title": "Data folder",
        "description": "Leave it empty for your user's usual folder. Changing it does not move what is stored.",
    },
    "port": {
        "type": "number",
        "title": "Port of the pages",
        "description": "They open only on this computer. An Oura app's redirect URI names this port.",
        "default": DEFAULT_PORT,
        "min": PORTS[0],
        "max": PORTS[-1],
    },
    "athletes": {
        "type": "string",
        "title": "Athletes",
        "description": "Whom Claude may read, with commas between names. Leave it empty for all who allow it.",
    },
    "location": {
        "type": "boolean",
        "title": "Allow location",
        "description": "Let Claude read where activities took place, for athletes who allow it.",
        "default": False,
    },
    "cycle": {
        "type": "boolean",
        "title": "Allow cycle data",
        "description": "Let Claude read menstrual cycle data, for athletes who allow it.",
        "default": False,
    },
}


def variable(option: str) -> str:
    return f"WEARABLES_MCP_{option.upper()}"


def chosen(option: str) -> str:
    """Hosts leave the placeholder in place of a setting that has no value."""
    value = environment.setting(variable(option))
    return "" if value.startswith("${user_config.") else value


def is_on(option: str) -> bool:
    return chosen(option).lower() == "true"


def port() -> int:
    value = chosen("port") or str(DEFAULT_PORT)
    if not value.isdecimal() or int(value) not in PORTS:
        raise ImproperlyConfigured(
            f"In the extension's settings, set the port to a whole number from {PORTS[0]} to {PORTS[-1]}."
        )
    return int(value)


def switch_to_desktop() -> None:
    """Before the settings are read."""
    os.environ[environment.DESKTOP_MARKER] = "1"
    if folder := chosen("data_dir"):
        os.environ["DATA_DIR"] = str(data_dir_in(Path(folder).expanduser()))


def data_dir_in(folder: Path) -> Path:
    """Someone's Documents must not be made private, strewn with our files, or have its `.env` taken for ours."""
    fix = "in the extension's settings, choose another data folder"
    if not folder.is_absolute() or folder.resolve().is_relative_to(PROJECT_DIR):
        raise ImproperlyConfigured(f"An update would delete what is kept in {folder}: {fix}, by its full path.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir()}
        if names and not names & {PORT_FILE, "wearables.sqlite3"}:
            return folder / "wearables-mcp"
        # A copy that starts at the same moment must find the folder empty, or else marked as ours.
        (folder / PORT_FILE).touch()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {folder} ({error.strerror}): {fix}.") from None
    return folder
