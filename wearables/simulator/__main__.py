"""`python -m wearables.simulator` serves the synthetic athletes and prints the settings that point at it."""

import argparse
import sys
import threading
from contextlib import suppress

from wearables.simulator.people import DAYS_WITHOUT_INTERVALS, ON_GARMIN, PEOPLE, STEP_S
from wearables.simulator.populate import add_garmin, populate, until_today
from wearables.simulator.server import Simulator, environment_for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--until-input-ends", action="store_true", help="stop with the parent process")
    options = parser.parse_args()
    with Simulator(options.port) as simulator, suppress(KeyboardInterrupt):
        for person in PEOPLE:
            add_garmin(simulator, populate(simulator, person, earlier_days=person.earlier_days))
        add_garmin(simulator, until_today(ON_GARMIN, DAYS_WITHOUT_INTERVALS), STEP_S)
        lines = [f"# Simulator at {simulator.url}", *map("=".join, environment_for(simulator.url).items())]
        sys.stdout.write("\n".join(lines) + "\n")
        sys.stdout.flush()
        if options.until_input_ends:
            sys.stdin.read()
        else:
            threading.Event().wait()


if __name__ == "__main__":
    main()
