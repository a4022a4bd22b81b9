"""Times answers, a first sync and start-up against their targets. `python -m benchmarks.speed`"""

import json
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.crowd import multiply
from benchmarks.support import MANAGE, Client, Refused, Scorecard, Site, memory_mb, site
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import populate
from wearables.simulator.server import Simulator
from wearables.simulator.wire import Reply, Request

NAMES = [person.name for person in PEOPLE]
TEN_YEARS = 3653


def database(server: Site) -> Path:
    return server.folder / "data/wearables.sqlite3"


def times_ms(work: Mapping[str, Callable[[], object]], rounds: int, each: int) -> dict[str, list[float]]:
    """The kinds of work take turns, so that the machine's slow spells fall on all alike. One round warms up."""
    times: dict[str, list[float]] = {name: [] for name in work}
    for counted in [False] + [True] * rounds:
        for name, run in work.items():
            for _ in range(each):
                started = time.perf_counter()
                run()
                if counted:
                    times[name].append(1000 * (time.perf_counter() - started))
    return times


def ping(client: Client) -> None:
    if client.request("ping")[0] != 200:
        raise Refused("ping")


def mark_fresh(server: Site) -> None:
    """A worker would have. Answers about data over five minutes old also ask for a sync."""
    with closing(sqlite3.connect(database(server))) as db, db:
        db.execute("UPDATE wearables_coverage SET attempted_at = datetime('now'), synced_at = datetime('now')")


def first_sync(card: Scorecard, server: Site, simulator: Simulator) -> None:
    """Both sources of one athlete, by the worker inside `serve`. The simulator's own time is taken off."""
    upstream_s = 0.0

    def timed(request: Request) -> Reply:
        nonlocal upstream_s
        started = time.thread_time()
        reply = (simulator.intervals if "/api/v1" in request.path else simulator.oura).answer(request)
        upstream_s += time.thread_time() - started
        return reply

    server.connect(PEOPLE[0])
    client = Client(server.port, server.key("alex"))
    # Nothing is due until the server is up, so that its start is not counted.
    with closing(sqlite3.connect(database(server), timeout=30, isolation_level=None)) as db:
        db.execute("UPDATE wearables_connection SET next_sync_at = '2200-01-01'")
        process = server.serve()
        simulator.fail("/", timed)
        db.execute("UPDATE wearables_connection SET next_sync_at = '2000-01-01'")
        started = time.perf_counter()
    nights, rides = client.call("get_sleep", days_back=14), client.call("list_activities", days_back=14)
    card.expect("the first answers hold two weeks", len(nights["rows"]) > 10 and len(rides["rows"]) > 5)
    card.at_most("first sync, until the last 14 days answer", time.perf_counter() - started, 3, "s")
    while "syncing" in json.dumps(client.call("get_status")):
        time.sleep(0.5)
    elapsed = time.perf_counter() - started
    card.say(f"     {elapsed:.1f} s on the clock, of which the simulator worked for {upstream_s:.1f} s")
    card.at_most("first sync of ten years", elapsed - upstream_s, 30, "s")
    stored = client.call("get_sleep", days_back=TEN_YEARS)["stats"]["total_h"]["n"]
    card.expect(f"{stored:,} nights are stored", stored > 0.9 * TEN_YEARS)
    process.terminate()
    process.wait()
    simulator.faults.clear()


def start_up(card: Scorecard, server: Site) -> None:
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}) + "\n"
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        command = [*MANAGE, "stdio", "--athlete", "alex"]
        with subprocess.Popen(command, env=server.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdin is not None
            assert process.stdout is not None
            process.stdin.write(message.encode())
            process.stdin.flush()
            json.loads(process.stdout.readline())["result"]
            seconds.append(time.perf_counter() - started)
    card.at_most("stdio to its first reply", median(seconds), 2, "s")


def answers(card: Scorecard, small: Site, large: Site) -> None:
    multiply(database(large), 200)
    squad, club = (Client(server.port, server.key(*names)) for server, names in ((small, NAMES), (large, ["alex99"])))
    large.serve("--no-sync")
    mark_fresh(small)
    mark_fresh(large)
    process = small.serve()
    time.sleep(3)
    card.at_most("idle server", memory_mb(process), 150, "MB")

    work: dict[str, Callable[[], object]] = {
        "ping": partial(ping, squad),
        "sleep": partial(squad.call, "get_sleep", athlete="alex", days_back=30),
        "crowded": partial(club.call, "get_sleep", days_back=30),
    }
    times = times_ms(work, rounds=20, each=50)
    ms = {name: median(each) for name, each in times.items()}
    card.say(f"     ping: {ms['ping']:.2f} ms")
    card.at_most("get_sleep, 30 nights", ms["sleep"], 8, "ms")
    card.at_most("  against ping", ms["sleep"] / ms["ping"], 2, "times")
    card.at_least("  one client", 1000 * len(times["sleep"]) / sum(times["sleep"]), 150, "calls a second")
    card.say(
        f"     with 200 athletes x 10 years, {database(large).stat().st_size / 1e9:.1f} GB: {ms['crowded']:.2f} ms"
    )
    card.at_most("  against 6 x 1", ms["crowded"] / ms["sleep"], 1.3, "times")

    charts = {
        "get_metric_chart": partial(squad.call, "get_metric_chart", athlete="alex", metrics="avg_hrv"),
        "get_training_load_chart": partial(squad.call, "get_training_load_chart", athlete="alex"),
    }
    for name, each in times_ms(charts, rounds=5, each=3).items():
        card.at_most(f"{name}, warm", median(each), 150, "ms")
    card.say(f"     after those calls and charts: {memory_mb(process):.0f} MB")
    process.terminate()
    process.wait()

    multiply(database(small), 10)
    mark_fresh(small)
    sixty = Client(small.port, small.key(*(f"{name}{copy or ''}" for name in NAMES for copy in range(10))))
    small.serve("--no-sync")
    squad.request("ping")
    work = {"6": partial(squad.call, "get_roster"), "60": partial(sixty.call, "get_roster")}
    rosters = times_ms(work | {"ping": partial(ping, sixty)}, 10, 5)
    card.at_most("get_roster, 6 athletes", median(rosters["6"]), 40, "ms")
    card.say(f"     60 athletes: {median(rosters['60']):.0f} ms")
    card.at_most("  against 6", median(rosters["60"]) / median(rosters["6"]), 10, "times")
    card.at_most("  against ping", median(rosters["60"]) / median(rosters["ping"]), 30, "times")


def main() -> int:
    card = Scorecard()
    with Simulator() as year, Simulator() as decade, site(year.url) as small, site(decade.url) as large:
        populate(decade, PEOPLE[0], TEN_YEARS)
        first_sync(card, large, decade)
        for person in PEOPLE:
            populate(year, person)
            small.connect(person)
        small.run("sync")
        start_up(card, small)
        answers(card, small, large)
    return card.misses


if __name__ == "__main__":
    sys.exit(main())
