"""Sixteen clients for five minutes while everything that can fail does. `python -m benchmarks.soak [--postgres]`"""

import argparse
import random
import subprocess
import sys
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from benchmarks.postgresql import Cluster, cluster
from benchmarks.support import Client, Refused, Scorecard, Site, memory_mb, site
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import populate
from wearables.simulator.server import Simulator
from wearables.simulator.wire import Reply

NAMES = [person.name for person in PEOPLE]
CLIENTS, HISTORY_DAYS, ROUND_S = 16, 180, 10
FAILURES = (Reply(500, {}), Reply(502, "Bad gateway"), Reply(503, {}), Reply(429, {}, {"Retry-After": "1"}))
# The last part of the run leaves the server alive, so that its memory can be watched.
SERVER_SPARED_FROM = 0.5
MOST_GROWTH_MB = 10
QUESTIONS: dict[str, dict[str, Any]] = {
    "get_metrics": {"metrics": "total_h,avg_hrv", "days_back": 60, "bucket": "day"},
    "list_activities": {"days_back": 30},
    "get_sleep": {"days_back": 30},
    "get_training_readiness": {},
    "get_status": {},
}


@dataclass
class Load:
    """Each client holds a key to one athlete."""

    own_values: dict[str, set[tuple[Any, ...]]]
    outcomes: Counter[str] = field(default_factory=Counter)
    stop: threading.Event = field(default_factory=threading.Event)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def ask_until_stopped(self, client: Client, name: str, seed: int) -> None:
        chance = random.Random(seed)
        while not self.stop.is_set():
            tool = chance.choice(list(QUESTIONS))
            try:
                outcome = self._judge(name, tool, client.call(tool, **QUESTIONS[tool]))
            except Refused as refusal:
                is_outage = str(refusal).startswith("0 ") or "cannot reach its database" in str(refusal)
                outcome = "outage" if is_outage else f"failed: {tool}: {refusal}"
                time.sleep(0.2)
            with self._lock:
                self.outcomes[outcome] += 1

    def _judge(self, name: str, tool: str, answer: dict[str, Any]) -> str:
        if [each["athlete"] for each in answer.get("athletes", [answer])] != [name]:
            return f"wrong: {name}, {tool}"
        if tool not in ("get_metrics", "list_activities") or not answer.get("rows"):
            return "answered"
        strangers = fingerprints(answer) - self.own_values[name]
        return f"wrong: {name}, {min(strangers)}" if strangers else "checked"


def fingerprints(answer: dict[str, Any]) -> set[tuple[Any, ...]]:
    """Activities' ids, and the ring's dated values. Until a ring has synced, the other source stands in for it."""
    rows = [dict(zip(answer["columns"], row, strict=True)) for row in answer["rows"]]
    if "id" in answer["columns"]:
        return {(row["id"],) for row in rows if row["id"]}
    is_rings = answer.get("source") == "oura"
    return {(row["day"], key, row[key]) for row in rows for key in ("total_h", "avg_hrv") if is_rings and row.get(key)}


def true_values(clean: Site, simulator: Simulator) -> dict[str, set[tuple[Any, ...]]]:
    client, server = Client(clean.port, clean.key(*NAMES)), clean.serve("--no-sync")
    values = {
        name: fingerprints(client.call("get_metrics", athlete=name, **QUESTIONS["get_metrics"]))
        | fingerprints(client.call("list_activities", athlete=name, days_back=40, limit=200))
        for name in NAMES
    }
    server.terminate()
    # Until Intervals.icu has synced, the ring's records of the same workouts are listed.
    for name, ring in simulator.oura.accounts.items():
        values.get(name, set()).update((workout["id"],) for workout in ring.records["workout"])
    return values


def contents(server: Site, name: str) -> dict[str, bytes]:
    server.run("exportdata", "--athlete", name, "--output", server.folder / "export.zip", "--force")
    with zipfile.ZipFile(server.folder / "export.zip") as export:
        return {member: export.read(member) for member in export.namelist() if member != "manifest.json"}


def wreak_havoc(server: Site, simulator: Simulator, database: Cluster | None, seconds: int, load: Load) -> list[float]:
    """Returns the server's memory at each round since its last start."""
    chance, rounds = random.Random(8), seconds // ROUND_S
    commands = (["serve", "--port", str(server.port)], ["sync", "--watch"], ["sync", "--full"])
    running: list[subprocess.Popen[bytes]] = [server.start(*command) for command in commands]
    memory: list[float] = []
    for number in range(1, rounds + 1):
        time.sleep(ROUND_S)
        for account in simulator.oura.accounts.values():
            chance.choice(account.records["daily_sleep"])["score"] = chance.randrange(40, 100)
        is_early = number <= rounds * SERVER_SPARED_FROM
        victim = number % 3 if is_early else 1 + number % 2
        if running[0].poll() is not None:
            load.outcomes["failed: the server ended by itself"] += 1
        memory = [*memory, memory_mb(running[0])] if victim else []
        running[victim].kill()
        running[victim].wait()
        running[victim] = server.start(*commands[victim], *(["--athlete", chance.choice(NAMES)] if victim == 2 else []))
        if database and number % 7 == 0:
            database.control("restart", "immediate" if is_early else "fast")
    load.stop.set()
    for process in running:
        process.terminate()
        process.wait()
    return memory


def soak(
    card: Scorecard, simulator: Simulator, clean: Site, tried: Site, database: Cluster | None, seconds: int
) -> None:
    for person in PEOPLE:
        populate(simulator, person, HISTORY_DAYS)
        clean.connect(person)
        tried.connect(person)
    clean.run("sync")
    load, chance = Load(true_values(clean, simulator)), random.Random(5)
    holders = [NAMES[number % len(NAMES)] for number in range(CLIENTS)]
    clients = [Client(tried.port, tried.key(name)) for name in holders]
    simulator.requests.clear()
    simulator.fail("/", lambda request: chance.choice(FAILURES) if chance.random() < 0.2 else None)
    with ThreadPoolExecutor(CLIENTS) as threads:
        asking = threads.map(load.ask_until_stopped, clients, holders, range(CLIENTS))
        try:
            memory = wreak_havoc(tried, simulator, database, seconds, load)
        finally:
            load.stop.set()
        list(asking)
    card.say(f"     {len(simulator.requests):,} upstream requests; replies: {dict(load.outcomes)}")

    simulator.faults.clear()
    tried.run("sync", "--full")
    clean.run("cache", "--clear")
    clean.run("sync")
    log, kinds = tried.log.read_text(), {outcome.partition(":")[0] for outcome in load.outcomes}
    card.expect("no reply was for the wrong athlete", kinds >= {"checked"} and "wrong" not in kinds)
    card.expect("no reply failed, but in an outage", "failed" not in kinds)
    card.expect("the data equals a clean sync", all(contents(tried, name) == contents(clean, name) for name in NAMES))
    card.expect("the database was never locked", "is locked" not in log + str(load.outcomes))
    card.expect("no process failed unexpectedly", not any(sign in log for sign in ("Traceback", '  File "')))
    settled = memory[len(memory) // 3 :]
    card.say(f"     the server's memory, every {ROUND_S} s: {' '.join(f'{each:.0f}' for each in memory)} MB")
    card.at_most("its growth once warm", max(settled) - settled[0], MOST_GROWTH_MB, "MB")
    if card.misses:
        card.say("".join(line for line in log.splitlines(True) if "sync.faults" not in line)[-6000:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="on a PostgreSQL server of its own, which it restarts")
    parser.add_argument("--seconds", type=int, default=300)
    options, card = parser.parse_args(), Scorecard()
    with ExitStack() as stack:
        simulator = stack.enter_context(Simulator())
        database = stack.enter_context(cluster()) if options.postgres else None
        clean = stack.enter_context(site(simulator.url))
        tried = stack.enter_context(site(simulator.url, database.url if database else ""))
        soak(card, simulator, clean, tried, database, options.seconds)
    return card.misses


if __name__ == "__main__":
    sys.exit(main())
