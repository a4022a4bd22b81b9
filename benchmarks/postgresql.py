"""A PostgreSQL server of the benchmark's own, which it is free to restart."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.support import free_port

# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


@dataclass(frozen=True)
class Cluster:
    folder: Path
    port: int

    @property
    def url(self) -> str:
        return f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def run(self, program: str, *arguments: str) -> None:
        path = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        command = [str(path), "--pgdata", str(self.folder / "data"), *arguments]
        subprocess.run(command, user=OWNER, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)

    def control(self, action: str, mode: str = "fast") -> None:
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self.run("pg_ctl", action, "--mode", mode, "--options", options, "--log", str(self.folder / "log"))


@contextmanager
def cluster() -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder:
        if OWNER:
            shutil.chown(folder, OWNER)
        own = Cluster(Path(folder), free_port())
        own.run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8")
        own.control("start")
        try:
            yield own
        finally:
            own.control("stop")
