"""The server's own secrets, generated on first start."""

import base64
import json
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from wearables.storage.files import replacing

FILE_NAME = "secrets.json"


class Keys(NamedTuple):
    secret_key: str
    credential_keys: list[str]
    """The first encrypts, and any of them decrypts."""


def new_credential_key() -> str:
    return base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()


def is_credential_key(key: object) -> bool:
    return isinstance(key, str) and re.fullmatch(r"[A-Za-z0-9_-]{43}=", key) is not None


def parse(content: bytes) -> Keys:
    """Raises ValueError or TypeError."""
    keys = Keys(**json.loads(content))
    if not (keys.secret_key and keys.credential_keys and all(map(is_credential_key, keys.credential_keys))):
        raise ValueError
    return keys


def load(data_dir: Path) -> Keys:
    path = data_dir / FILE_NAME
    try:
        if not path.exists():
            with lock(data_dir):
                if not path.exists():
                    save(data_dir, Keys(secrets.token_urlsafe(50), [new_credential_key()]))
        return parse(path.read_bytes())
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {path} ({error.strerror}): set DATA_DIR, or the extension's data folder, "
            "to a folder that you can write to."
        ) from None
    except (ValueError, TypeError):
        raise ImproperlyConfigured(
            f"{path} is damaged: put back a copy, or delete it and then restore a backup or connect each source again."
        ) from None


def save(data_dir: Path, keys: Keys) -> None:
    with replacing(data_dir / FILE_NAME) as file:
        file.write(json.dumps(keys._asdict()).encode())


def lock(data_dir: Path) -> FileLock:
    """Held by whatever changes the keys, needs them to stay as they are, or has an unfinished file in DATA_DIR."""
    return FileLock(data_dir / "secrets.lock", is_singleton=True)
