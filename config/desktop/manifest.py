"""The files that only the bundle has: what the host reads, and what uv builds the environment from."""

import json
import tomllib
from pathlib import Path
from typing import Any

from config.desktop import options
from mcpgateway.tools import TOOLS
from wearables import __version__

PYTHON = "3.11"
ENTRY_POINT = "server.py"
ENTRY_CODE = """\
from config.cli import main

if __name__ == "__main__":
    main(["desktop"])
"""
# Of the services that the bundle fetches from, once someone connects them.
PRIVACY_POLICIES = [
    "https://ouraring.com/privacy-policy",
    "https://www.intervals.icu/privacy-policy/",
    "https://www.garmin.com/privacy/connect/",
]


def generated(root: Path) -> dict[str, str]:
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return {
        "manifest.json": json.dumps(_manifest(project), indent=2) + "\n",
        "pyproject.toml": _pyproject(project, (root / "requirements.txt").read_text(encoding="utf-8")),
        ".python-version": PYTHON + "\n",
        ENTRY_POINT: ENTRY_CODE,
    }


def _manifest(project: dict[str, Any]) -> dict[str, Any]:
    return {
        "manifest_version": "0.4",
        "name": project["name"],
        "display_name": "Wearables",
        "version": __version__,
        "description": "Lets Claude read your sleep, recovery and training data, which is kept on this computer.",
        "long_description": (
            "For Oura, Garmin, Intervals.icu, Apple Health, WHOOP and activity files. After installing, ask Claude "
            "how you slept: it answers with a link to the set-up page on this computer."
        ),
        "author": {"name": "The wearables-mcp contributors"},
        "license": project["license"],
        "server": {
            "type": "uv",
            "entry_point": ENTRY_POINT,
            "mcp_config": {
                "command": "uv",
                # With --no-sync, a host that has not built the environment would start Python with no libraries.
                "args": ["run", "--directory", "${__dirname}", ENTRY_POINT],
                "env": {options.variable(name): f"${{user_config.{name}}}" for name in options.FORM},
            },
        },
        "user_config": options.FORM,
        "tools": [{"name": tool.name, "description": tool.title} for tool in TOOLS.values()],
        "prompts_generated": True,
        "compatibility": {"platforms": ["darwin", "win32", "linux"], "runtimes": {"python": ">=3.11 <4"}},
        "privacy_policies": PRIVACY_POLICIES,
    }


def _pyproject(project: dict[str, Any], requirements: str) -> str:
    """Pins, and no lock file, which would name the registry of whoever built the bundle."""
    pins = [line for line in requirements.splitlines() if line[:1].isalnum()]
    return (
        f'[project]\nname = "{project["name"]}"\nversion = "{__version__}"\n'
        f'requires-python = "{project["requires-python"]}"\ndependencies = {json.dumps(pins, indent=4)}\n\n'
        "[tool.uv]\npackage = false\n"
    )
