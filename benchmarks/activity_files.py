"""Imports 500 FIT files, against a bare pass of the library. `python -m benchmarks.activity_files`"""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

import fitdecode

from benchmarks.speed import TEN_YEARS, database, times_ms
from benchmarks.support import Client, Scorecard, Site, site
from wearables.simulator.files import fit
from wearables.simulator.files.synthetic import messages_of
from wearables.simulator.life import Life
from wearables.simulator.people import ON_FILES_ALONE

FILES, KINDS_OVER_DAYS = 500, 14
# The library's time goes with the bytes, so every fifth file stands for them all.
BARE_EVERY = 5
TIMES = ("timestamp", "start_time", "local_timestamp")


def write_files(folder: Path) -> list[Path]:
    """A fortnight's sessions at a point a second, again and again, spread over ten years."""
    folder.mkdir()
    life = Life(ON_FILES_ALONE, datetime.now(UTC).date() - timedelta(days=1), KINDS_OVER_DAYS)
    paths = [folder / f"{number}.fit" for number in range(FILES)]
    for number, (path, (_, messages)) in enumerate(zip(paths, cycle(messages_of(life)), strict=False)):
        earlier_s = 86_400 * (number * (TEN_YEARS - KINDS_OVER_DAYS) // FILES)
        moved = ((name, row | {key: row[key] - earlier_s for key in TIMES if key in row}) for name, row in messages)
        path.write_bytes(fit.encoded(moved))
    return paths


def bare_pass_s(paths: list[Path]) -> float:
    started = time.perf_counter()
    for path in paths[::BARE_EVERY]:
        for _ in fitdecode.FitReader(path):
            pass
    share = sum(path.stat().st_size for path in paths[::BARE_EVERY]) / sum(path.stat().st_size for path in paths)
    return (time.perf_counter() - started) / share


def imported(server: Site, folder: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the command and its workers together."""
    started, peak_mb = time.perf_counter(), 0.0
    process = server.start("importdata", folder, "--athlete", "gus")
    while process.poll() is None:
        rows = (
            line.split() for line in subprocess.check_output(["ps", "-eo", "pid=,ppid=,rss="], text=True).splitlines()
        )
        peak_mb = max(peak_mb, sum(int(rss) for *pids, rss in rows if str(process.pid) in pids) / 1024)
        time.sleep(0.25)
    if process.returncode:
        raise RuntimeError(server.log.read_text())
    return time.perf_counter() - started, peak_mb


def fill_every_day(server: Site) -> int:
    """Copies each activity's row to the six days before it. Returns how many there are then."""
    with closing(sqlite3.connect(database(server))) as db, db:
        for table, key in (("wearables_document", "id"), ("wearables_activity", "document_id")):
            moved = {key: f"{key} + :n * 100000", "remote_id": "remote_id || :n", "day": "date(day, :back)"}
            moved |= {"start_local": "strftime('%Y-%m-%dT%H:%M:%S', start_local, :back)"}
            moved |= {"started_at": "datetime(started_at, :back)"}
            cells = ", ".join(moved.get(row[1], row[1]) for row in db.execute(f"PRAGMA table_info({table})"))
            statement = f"INSERT INTO {table} SELECT {cells} FROM {table} WHERE {key} < 100000"
            db.executemany(statement, [{"n": n, "back": f"-{n} days"} for n in range(1, 7)])
        return int(db.execute("SELECT count(*) FROM wearables_activity").fetchone()[0])


def main() -> int:
    card = Scorecard()
    with site() as server:
        server.run("athlete", "add", "gus", "--timezone", ON_FILES_ALONE.zone)
        paths = write_files(folder := server.folder / "files")
        card.say(f"{FILES} files of {sum(path.stat().st_size for path in paths) / FILES / 1000:.0f} kB on average")
        bare_s, (first_s, peak_mb), (again_s, _) = (
            bare_pass_s(paths),
            imported(server, folder),
            imported(server, folder),
        )
        card.say(f"     a bare fitdecode pass: {bare_s:.0f} s; the import: {first_s:.0f} s; again: {again_s:.1f} s")
        card.expect("all are stored", f"Stored {FILES} new" in server.log.read_text())
        card.at_most("the import against the bare pass", first_s / bare_s, 1, "times")
        card.at_most("its peak memory, workers included", peak_mb, 400, "MB")
        card.at_most("importing again, against the first time", again_s / first_s, 0.1, "times")
        client = Client(server.port, server.key("gus"))
        server.serve("--no-sync")
        for is_daily in (False, True):
            stored = fill_every_day(server) if is_daily else FILES
            bests = partial(client.call, "get_best_efforts", days_back=TEN_YEARS)
            times = times_ms({"bests": bests, "form": partial(client.call, "get_training_readiness")}, 3, 5)
            card.at_most(f"best efforts over ten years, of {stored:,} activities", median(times["bests"]), 200, "ms")
            card.say(f"     get_training_readiness: {median(times['form']):.0f} ms")
    return card.misses


if __name__ == "__main__":
    sys.exit(main())
