"""The real settings, in a throw-away folder, with no way to a real provider."""

import atexit
import os
import shutil
import tempfile

from wearables.simulator.server import environment_for

_data_dir = tempfile.mkdtemp(prefix="wearables-mcp-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
if (_urls := os.environ.get("TEST_DATABASE_URL", "").split()) and (_worker := os.environ.get("PYTEST_XDIST_WORKER")):
    os.environ["TEST_DATABASE_URL"] = _urls[int(_worker.removeprefix("gw")) % len(_urls)]
os.environ.update(
    environment_for("http://simulator.invalid"),
    DATA_DIR=_data_dir,
    DATABASE_URL=os.environ["TEST_DATABASE_URL"].split()[0] if _urls else f"sqlite:///{_data_dir}/unused.sqlite3",
    TIME_ZONE="UTC",
    # Every log is searched for secrets, so it should say all that it can.
    LOG_LEVEL="DEBUG",
    # A developer's own .env must not reach the tests, or the commands that they start.
    WEARABLES_MCP_IGNORE_DOTENV="1",
    # No authority is trusted, which spares each HTTP client a tenth of a second of reading them.
    SSL_CERT_DIR=_data_dir,
)
os.environ.pop("SSL_CERT_FILE", None)
os.environ.pop("PUBLIC_URL", None)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because other threads and processes share it.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", "oauthserver.hashers.ClientSecretHasher"]
