from datetime import datetime
from zoneinfo import ZoneInfo

from wearables.simulator.garmin import synthetic as watch
from wearables.simulator.intervals import synthetic as training
from wearables.simulator.life import Life
from wearables.simulator.oura import synthetic as ring
from wearables.simulator.people import PEOPLE, Person
from wearables.simulator.server import Simulator


def until_today(person: Person, days: int, earlier_days: int = 0) -> Life:
    return Life(person, datetime.now(ZoneInfo(person.zone)).date(), days, earlier_days)


def populate(
    simulator: Simulator, person: Person, days: int = 366, earlier_days: int = 0, number: int | None = None
) -> Life:
    """Give `person` accounts whose history ends today, and return what happened. One not in PEOPLE needs a number."""
    life = until_today(person, days, earlier_days)
    if person.has_ring:
        simulator.oura.accounts[person.name] = ring.account(life)
    simulator.intervals.accounts["coach"] = training.COACH
    number = [each.name for each in PEOPLE].index(person.name) if number is None else number
    simulator.intervals.accounts[person.name] = training.account(life, number)
    return life


def add_garmin(simulator: Simulator, life: Life, step_s: int = 5) -> str:
    """Returns the account's key. Its files have a point every `step_s`."""
    account = simulator.garmin.accounts[life.person.name] = watch.account(life, step_s)
    return account.key
