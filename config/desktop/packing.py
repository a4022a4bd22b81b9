"""Packs the bundle from a list of what belongs in it, so that nothing else in the folder can get in."""

import stat
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from config.desktop import manifest
from wearables.basics.errors import UserError

PACKAGES = ("config", "mcpgateway", "oauthserver", "wearables")
ASSET_FOLDERS = ("templates", "wearables/static", "mcpgateway/chat")
ASSETS = [f"{folder}/**/*.{kind}" for folder in ASSET_FOLDERS for kind in ("css", "html", "js", "svg")]


def sources(root: Path) -> tuple[list[str], list[str]]:
    """The project's own files, and those that only look like them."""
    modules = (path for package in PACKAGES for path in _modules(root / package))
    assets = (path for pattern in ASSETS for path in root.glob(pattern))
    names = {
        path.relative_to(root).as_posix()
        for path in (*modules, *assets)
        if not any(part.startswith(".") or part == "node_modules" for part in path.relative_to(root).parts)
        # A link can lead anywhere.
        and path.resolve() == path
    }
    own = names & _tracked(root) if (root / ".git").exists() else names
    return ["LICENSE", *sorted(own)], sorted(names - own)


def _modules(package: Path) -> Iterator[Path]:
    yield from (path for path in package.glob("*.py") if f"_{path.stem}".isidentifier())
    for marker in package.glob("*/__init__.py"):
        if not marker.parent.is_symlink():
            yield from _modules(marker.parent)


def _tracked(root: Path) -> set[str]:
    try:
        listed = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise UserError(f"Git cannot list the project's files: make `git ls-files` work in {root}.") from None
    return set(listed.stdout.decode(errors="replace").split("\0"))


def write(file: IO[bytes], root: Path, names: list[str]) -> None:
    """The same files give the same bytes, whatever their dates and permissions."""
    contents = {name: text.encode() for name, text in manifest.generated(root).items()}
    for name in names:
        # As in the wheel, since that is where they are looked for outside a checkout.
        contents[f"config/{name}" if name.startswith("templates/") else name] = (root / name).read_bytes()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
