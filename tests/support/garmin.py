from datetime import timedelta

from tests.support.people import Connected
from wearables.simulator.files import fit
from wearables.simulator.garmin import records
from wearables.simulator.garmin.account import Account


def garmin_account(simulator, name, zone="UTC"):
    simulator.garmin.accounts[name] = Account(f"guid-{name}", f"GCDC_key-of-{name}", zone)
    return simulator.garmin.accounts[name]


def steady_file(start, sport="Ride", minutes=10, **options):
    """At 200 W, 150 bpm and 4 m/s, with a point every 10 s and two laps."""
    times, half = list(range(0, minutes * 60, 10)), minutes * 30
    streams = {"time": times, "distance": [4 * time for time in times]}
    streams |= {name: [value] * len(times) for name, value in (("watts", 200), ("heartrate", 150))}
    laps = [{"start_time": at, "timer_s": half, "metres": 4 * half} for at in (0, half)]
    return fit.encoded(fit.activity(start, sport, streams, laps=laps, metres=240 * minutes, **options))


class Watch(Connected):
    provider = "garmin"
    may_refuse = True

    @classmethod
    def connect(cls, simulator, name="alex", zone="UTC"):
        from wearables.people.athletes import add_athlete
        from wearables.providers.garmin import account

        watch = cls(add_athlete(name, timezone=zone), garmin_account(simulator, name, zone))
        account.connect(watch.athlete, watch.account.key)
        return watch

    def add_night(self, days_ago, hours=7.0, hrv=50, **fields):
        """From 23:00, with the HRV curve and the day's summary."""
        day, start = self.day(days_ago), self.at(days_ago + 1, 23)
        self.account.sleep.append(records.sleep(day, start, round(hours * 3600), **fields))
        self.account.hrv.append(records.hrv(day, hrv))
        self.account.curves[str(day)] = lambda: records.readings(start, [hrv - 10] * 3 + [hrv + 10] * 3)
        self.account.days.append(records.summary(day, 9000, 48))

    def add_activity(self, days_ago, *, hour=9, minutes=10, **fields):
        start, number = self.at(days_ago, 0) + timedelta(hours=hour), 1000 + len(self.account.activities)
        row = records.activity(number, start, "road_biking", minutes * 60, distance=240.0 * minutes) | fields
        self.account.activities.append(row)
        self.account.files[number] = lambda: steady_file(start, minutes=minutes)
        return row
