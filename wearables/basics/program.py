"""How this program is installed, for messages that tell people what to run."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT_DIR = Path(__file__).resolve().parents[2]
IN_CHECKOUT = (PROJECT_DIR / "manage.sh").exists()
COMMAND = "./manage.sh" if IN_CHECKOUT else "wearables-mcp"


def started(*arguments: str, **environment: str) -> "subprocess.Popen[bytes]":
    """One of our commands, in a process that gives way to this one."""
    code = "import os; getattr(os, 'nice', int)(10); import config.cli; config.cli.main()"
    paths = os.pathsep.join(filter(None, [str(PROJECT_DIR), os.environ.get("PYTHONPATH")]))
    environment = os.environ | environment | {"PYTHONPATH": paths}
    # Under stdio, both of these streams are the client's.
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code, *arguments], env=environment, stdin=nowhere, stdout=nowhere
    )
