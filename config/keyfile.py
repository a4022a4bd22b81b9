"""The server's own secrets, generated on first start."""

import base64
import json
import secrets
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

FILE_NAME = "secrets.json"


@dataclass(frozen=True)
class Keys:
    secret_key: str
    credential_keys: list[str]


def load(data_dir: Path) -> Keys:
    path = data_dir / FILE_NAME
    try:
        if not path.exists():
            _create(path)
        return Keys(**json.loads(path.read_bytes()))
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {path} ({error.strerror}): set DATA_DIR to a folder that you can write to."
        ) from None
    except (ValueError, TypeError):
        raise ImproperlyConfigured(
            f"{path} is damaged: put back a copy, or delete it and connect each source again."
        ) from None


def _create(path: Path) -> None:
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        fernet_key = base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()
        keys = Keys(secret_key=secrets.token_urlsafe(50), credential_keys=[fernet_key])
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            json.dump(asdict(keys), draft)
        Path(draft.name).replace(path)
