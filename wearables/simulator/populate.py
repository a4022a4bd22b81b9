from datetime import datetime
from zoneinfo import ZoneInfo

from wearables.simulator.life import Life
from wearables.simulator.oura import synthetic
from wearables.simulator.people import Person
from wearables.simulator.server import Simulator


def populate(simulator: Simulator, person: Person, days: int = 366) -> Life:
    """Give `person` their accounts, with a history that ends today. Returns what really happened."""
    life = Life(person, datetime.now(ZoneInfo(person.zone)).date(), days)
    simulator.oura.accounts[person.name] = synthetic.account(life)
    return life
