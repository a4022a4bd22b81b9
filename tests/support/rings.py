from dataclasses import dataclass
from datetime import datetime, time, timedelta
from urllib.parse import parse_qsl, urlsplit

from tests.support.http import web
from wearables.simulator.oura import records
from wearables.simulator.oura.account import Account


def consent(authorize_url, account_name):
    """What a member's browser does at Oura. Returns the address that it is sent back to."""
    return web.get(f"{authorize_url}&account={account_name}").headers["location"]


@dataclass
class Ring:
    athlete: object
    account: Account

    @classmethod
    def connect(cls, simulator, name="alex", *, zone="UTC", shared=True, withheld_scopes=()):
        from wearables.athletes import add_athlete

        athlete = add_athlete(name, timezone=zone)
        account = Account(f"ring-{athlete.pk}", zone or "UTC", withheld_scopes=set(withheld_scopes))
        simulator.oura.accounts[account.id] = account
        ring = cls(athlete, account)
        ring.authorize(shared=shared)
        return ring

    def authorize(self, *, shared=True):
        from wearables.providers.oura import account, oauth

        attempt = oauth.begin("http://localhost/callback")
        callback = dict(parse_qsl(urlsplit(consent(attempt.url, self.account.id)).query))
        account.connect(self.athlete, attempt, callback, shared=shared)

    @property
    def connection(self):
        return self.athlete.connections.get(provider="oura")

    def day(self, days_ago=0):
        return self.athlete.today() - timedelta(days=days_ago)

    def at(self, days_ago, hour, minute=0):
        return datetime.combine(self.day(days_ago), time(hour, minute), self.athlete.zone)

    def add(self, collection, *new):
        self.account.records[collection].extend(new)
        return new[-1]

    def add_night(self, days_ago, hours=7.0, **fields):
        """A night from 23:00 that ends on the morning `days_ago`."""
        night = records.sleep(self.day(days_ago), self.at(days_ago + 1, 23), round(hours * 3600), **fields)
        return self.add("sleep", night)

    def sync(self, **options):
        from wearables.sync.manual import sync_now

        sync_now(self.connection, **options)
        return self
