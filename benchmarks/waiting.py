"""How long others wait while long work runs. `python -m benchmarks.waiting [--postgres]`"""

import argparse
import random
import re
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks.postgresql import cluster
from benchmarks.support import Client, Refused, Scorecard, Site, memory_mb, site
from benchmarks.ten_years import write_file
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import populate
from wearables.simulator.server import Simulator

PASSWORD = "only-for-the-benchmark"
LONGEST_S = {"get_sleep": 1, "home": 1, "/healthz": 0.3}
CROWD, CROWD_S = 40, 60
PLAIN = "get_sleep get_training_readiness explain_day get_night list_activities get_training_summary get_events"
QUESTIONS: dict[str, dict[str, Any]] = {
    **{tool: {} for tool in (*PLAIN.split(), "get_wellness", "get_training_load_chart")},
    **{tool: {"metrics": "total_h,avg_hrv"} for tool in ("get_metrics", "analyze_trend", "get_metric_chart")},
    "analyze_effect": {"cause": "load"},
}


class Operator:
    def __init__(self, server: Site) -> None:
        self._http = httpx.Client(base_url=f"http://localhost:{server.port}", timeout=120, trust_env=False)
        self.send("/login/", username="operator", password=PASSWORD)

    def get(self, path: str) -> str:
        return self._http.get(path).raise_for_status().text

    def send(self, path: str, file: Path | None = None, **fields: str) -> str:
        """Returns where the form leads."""
        fields["csrfmiddlewaretoken"] = re.findall(r'csrfmiddlewaretoken" value="(\w+)', self.get(path))[0]
        files = {"file": (file.name, file.read_bytes())} if file else None
        return self._http.post(path, data=fields, files=files).headers["location"]

    def page_of(self, name: str) -> str:
        return str(re.findall(rf'href="(/athletes/\d+/)">(?:\s*<[^>]+>)+{name}<', self.get("/"))[0])

    def import_into(self, names: list[str], file: Path) -> None:
        def send_and_follow(page: str) -> None:
            task = self.send(f"{page}import/", file, shared="yes")
            while not (progress := self._http.get(f"{task}?progress").json())["over"]:
                time.sleep(0.5)
            if not progress["status"].startswith("Stored"):
                raise Refused(progress["status"])

        with ThreadPoolExecutor(len(names)) as pool:
            list(pool.map(send_and_follow, list(map(self.page_of, names))))

    def await_tasks(self) -> None:
        while "data-task" in self.get("/"):
            time.sleep(1)


@contextmanager
def watching(card: Scorecard, what: str, probes: dict[str, Callable[[], object]]) -> Iterator[None]:
    """Each probe asks again and again, until the block ends."""
    is_over, started = threading.Event(), time.perf_counter()

    def longest_wait(name: str) -> float:
        waits = [0.0]
        while not is_over.wait(0.05 if name == "get_sleep" else 0.5):
            asked_at = time.perf_counter()
            probes[name]()
            waits.append(time.perf_counter() - asked_at)
        return max(waits)

    with ThreadPoolExecutor(len(probes)) as pool:
        waits = pool.map(longest_wait, probes)
        try:
            yield
        finally:
            is_over.set()
        card.say(f"{what}: {time.perf_counter() - started:.0f} s")
        for name, wait in zip(probes, waits, strict=True):
            card.at_most(f"  longest wait for {name}", wait, LONGEST_S[name], "s")


def long_work(card: Scorecard, server: Site, simulator: Simulator) -> None:
    decade, month = write_file(server.folder / "decade.zip"), write_file(server.folder / "month.zip", 30)
    large, small = [f"large{n}" for n in range(4)], [f"small{n}" for n in range(12)]
    for name in large + small:
        server.run("athlete", "add", name, "--timezone", "UTC")
    operator, onlooker, client = Operator(server), Operator(server), Client(server.port, server.key("alex"))
    probes: dict[str, Callable[[], object]] = {
        "get_sleep": partial(client.call, "get_sleep"),
        "home": partial(onlooker.get, "/"),
        "/healthz": partial(onlooker.get, "/healthz"),
    }
    during = partial(watching, card, probes=probes)
    for probe in probes.values():
        probe()

    with during("Ten years are imported by the command"):
        server.measure("importdata", decade, "--athlete", large[0], "--share")
    with during("Those are rebuilt"):
        server.run("rebuild", "--athlete", large[0])
    with during("Their time zone changes, on their page"):
        operator.send(operator.page_of(large[0]), timezone="Asia/Tokyo")
        operator.await_tasks()
    with during("Three large imports at once, from the browser"):
        operator.import_into(large[1:], decade)
    with during("Twelve small imports at once"):
        operator.import_into(small, month)
    with during("Ten years are erased, on their page"):
        operator.send(f"{operator.page_of(large[0])}erase/", confirmation=large[0])
        operator.await_tasks()
    with during("rotate_secrets"):
        server.run("rotate_secrets")

    newcomers = [replace(PEOPLE[0], name=f"new{n}") for n in range(7)]
    for number, person in enumerate(newcomers, start=len(PEOPLE)):
        populate(simulator, person, number=number)
    with during("Seven athletes sync a year for the first time"), ThreadPoolExecutor(2) as pool:
        list(pool.map(server.connect, newcomers))
        everyone = Client(server.port, server.key(*(person.name for person in newcomers)))
        while "syncing" in str(everyone.call("get_status")):
            time.sleep(2)


def crowd(card: Scorecard, server: Site, memory: Callable[[], float]) -> None:
    names = [f"new{n}" for n in range(7)]
    clients = [Client(server.port, server.key(names[n % len(names)])) for n in range(CROWD)]
    ends_at, waits, peak_mb = time.monotonic() + CROWD_S, defaultdict(list), 0.0

    def ask(seed: int) -> None:
        chance = random.Random(seed)
        while time.monotonic() < ends_at:
            tool, asked_at, outcome = chance.choice(list(QUESTIONS)), time.perf_counter(), "answered"
            try:
                clients[seed].call(tool, **QUESTIONS[tool])
            except Refused as refusal:
                outcome = "refused" if "ask again in a few seconds" in str(refusal) else f"failed, {refusal}"
            waits[f"{'charts' if tool.endswith('_chart') else 'others'} {outcome}"].append(
                time.perf_counter() - asked_at
            )

    with ThreadPoolExecutor(CROWD) as pool:
        asking = pool.map(ask, range(CROWD))
        while time.monotonic() < ends_at:
            peak_mb = max(peak_mb, memory())
            time.sleep(0.5)
        list(asking)
    card.say(f"{CROWD} clients ask for everything, for {CROWD_S} s")
    for outcome, seconds in sorted(waits.items()):
        card.say(f"     {len(seconds):,} {outcome}: median {median(seconds):.2f} s, longest {max(seconds):.2f} s")
    card.expect("  nothing failed", not any("failed" in outcome for outcome in waits))
    card.at_most(
        "  longest wait for a chart or its refusal", max(waits["charts answered"] + waits["charts refused"]), 5, "s"
    )
    card.at_most("  the server's memory", peak_mb, 350, "MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    card = Scorecard()
    with ExitStack() as stack:
        database_url = stack.enter_context(cluster()).url if parser.parse_args().postgres else ""
        simulator = stack.enter_context(Simulator())
        server = stack.enter_context(site(simulator.url, database_url))
        server.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
        server.run("createsuperuser", "--noinput", "--username", "operator", "--email", "operator@example.invalid")
        populate(simulator, PEOPLE[0])
        server.connect(PEOPLE[0])
        server.run("sync")
        process = server.serve()
        long_work(card, server, simulator)
        crowd(card, server, partial(memory_mb, process))
    return card.misses


if __name__ == "__main__":
    sys.exit(main())
