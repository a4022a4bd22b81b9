"""A first sync of five years from Garmin, by the real clock, against a simulator that holds the reported limit."""

import argparse
import sys
import time
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from benchmarks.support import Client, Refused, Scorecard, site
from wearables.basics.days import Span
from wearables.simulator.garmin.api import REPORTED_LIMIT
from wearables.simulator.life import Life
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import add_garmin
from wearables.simulator.server import Simulator

RECENT_DAYS = 14
GIVE_UP_S = 2 * 3600


def _has_recent_days(client: Client, life: Life) -> bool:
    recent = Span.ending(life.today, RECENT_DAYS)
    days, dates = life.days[-RECENT_DAYS:], {"start_date": str(recent.start), "end_date": str(recent.end)}
    with suppress(Refused):
        nights = client.call("get_metrics", metrics=["total_h", "avg_hrv", "resting_hr"], **dates).get("rows", [])
        done = client.call("list_activities", **dates).get("rows", [])
        whole = [row for row in nights if len(row) == 4 and None not in row]
        return (len(whole), len(done)) == (sum(bool(day.night) for day in days), sum(bool(day.done) for day in days))
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=1826)
    card, person = Scorecard(), PEOPLE[0]
    life = Life(person, datetime.now(ZoneInfo(person.zone)).date(), parser.parse_args().days)
    with Simulator() as simulator, site(simulator.url) as server:
        del server.env["GARMIN_REQUESTS_PER_MINUTE"]
        key, garmin = add_garmin(simulator, life, step_s=10), simulator.garmin
        garmin.limit = REPORTED_LIMIT
        server.run("athlete", "add", person.name, "--timezone", person.zone)
        client = Client(server.port, server.key(person.name))
        server.serve()
        server.run("connect", "garmin", person.name, stdin=key)
        started = time.monotonic()
        while not _has_recent_days(client, life) and time.monotonic() < started + GIVE_UP_S:
            time.sleep(0.5)
        card.at_most("The last 14 days answer, with their activities", time.monotonic() - started, 60, "s")
        server.run("sync")
        minutes, paths = (time.monotonic() - started) / 60, [request.path for request in simulator.requests]
        files = [path for path in paths if "/download-service/" in path]
        card.say(
            f"     All history: {minutes:.1f} min, {len(paths):,} requests, at most {garmin.busiest_minute} a minute"
        )
        card.at_most("Answered with 429", garmin.refused, 0, "requests")
        expected = len(garmin.accounts[person.name].activities)
        card.expect(f"Each of {expected:,} files is downloaded once", len(files) == len(set(files)) == expected)
    sys.exit(bool(card.misses))


if __name__ == "__main__":
    main()
