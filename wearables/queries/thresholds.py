"""The thresholds that held on a day: the athlete's own entry, else a source's, else a file's, else an estimate.

A resting heart rate that a device measured comes before the one that is assumed.
"""

import statistics
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from wearables.access import Authorised, guests
from wearables.analysis import loads
from wearables.analysis.loads import OF_THE_HEART, Measures, Setting, Threshold, Thresholds
from wearables.analysis.sports import family
from wearables.basics import fast_json
from wearables.basics.days import DAY, Span
from wearables.metrics import GUEST_MARK
from wearables.providers.activities import Dated
from wearables.providers.registry import provider_of
from wearables.queries import roles, stored

# An estimate also looks ahead, or the first activity of all would be its own measure.
BEHIND, AHEAD = 365 * DAY, 90 * DAY
# An entered FTP is for cycling, and an entered pace for running.
ENTERED_FOR: dict[Setting, str] = {"ftp": "ride", "threshold_speed": "run"}
# The days behind and ahead whose resting heart rates count: the second only where the first has too few.
RESTING_WINDOWS = ((27 * DAY, 0 * DAY), (90 * DAY, 28 * DAY))
FEWEST_RESTING = 3
Key = tuple[Setting, str]
"""With a family of sports, or none where it holds for all."""


class Timeline:
    def __init__(self, values: Iterable[tuple[date, float]] = ()) -> None:
        ordered = sorted(values, key=lambda each: each[0])
        self._days, self._values = [day for day, _ in ordered], [value for _, value in ordered]

    def latest(self, day: date, since: date = date.min) -> float | None:
        place = bisect_right(self._days, day) - 1
        return self._values[place] if place >= 0 and self._days[place] >= since else None

    def between(self, first: date, last: date) -> list[float]:
        return self._values[bisect_left(self._days, first) : bisect_right(self._days, last)]


def _timelines(found: Iterable[Dated]) -> dict[Key, Timeline]:
    grouped = defaultdict(list)
    for each in found:
        grouped[each.setting, each.family].append((each.since, each.value))
    return defaultdict(Timeline, {key: Timeline(values) for key, values in grouped.items()})


def _key(setting: Setting, kin: str) -> Key:
    return setting, "" if setting in OF_THE_HEART else kin


class History:
    """For the days of `span`. No value depends on how long that is."""

    def __init__(self, who: Authorised, span: Span) -> None:
        self._who, self.span = who, span
        self._entered = _timelines(
            Dated(setting, ENTERED_FOR.get(setting, ""), date.fromisoformat(since) if since else date.min, value)
            for setting, entries in who.athlete.thresholds.items()
            for since, value in entries.items()
        )

    @cached_property
    def _of_sources(self) -> dict[str, dict[Key, Timeline]]:
        """By label. One that still syncs comes before one that is only history."""
        who, ordered = self._who, sorted(self._who.connections, key=lambda each: each.is_only_history)
        readers = ((each, provider_of(each).thresholds) for each in ordered)
        return {each.label: _timelines(read(who, each, self.span)) for each, read in readers if read}

    @cached_property
    def _recorded(self) -> tuple[dict[Key, Timeline], dict[Key, Timeline]]:
        """What the devices were set to, and what the efforts suggest."""
        days = (self.span.start - BEHIND, self.span.end + AHEAD)
        rows = guests.readable_activities(self._who, self._who.connections).filter(
            day__range=days, impossible__isnull=True
        )
        rows = rows.exclude(measured="").order_by("start_local", "remote_id")
        settings, suggested = [], list[Dated]()
        for day, sport, text in rows.values_list("day", "sport", "measured"):
            measures, kin = Measures(**fast_json.loads(text)), family(sport)
            if measures.is_trusted:
                settings += [Dated(*_key(name, kin), day, value) for name, value in measures.settings.items()]
                suggested += [Dated(*_key(name, kin), day, v) for name, v in loads.suggested(sport, measures).items()]
        # One a day, so that copies of a faulty recording do not vouch for each other.
        daily = {each[:3]: each for each in sorted(suggested, key=lambda each: each.value)}
        return _timelines(settings), _timelines(daily.values())

    @cached_property
    def _resting(self) -> dict[str, Timeline]:
        """By device, the best ranked first, and guests last."""
        who, (behind, ahead) = self._who, RESTING_WINDOWS[-1]
        span, (low, high) = Span(self.span.start - behind, self.span.end + ahead), loads.PLAUSIBLE["resting_hr"]
        found = {}
        for connection in (each for each in roles.devices(who) if provider_of(each).collection_of("resting_hr")):
            days = stored.days(who, connection, span)
            for key in sorted(set[str]().union(*days.values())):
                metric, _, guest = key.partition(GUEST_MARK)
                if metric == "resting_hr" and (not guest or guests.may_read(who, connection, guest)):
                    values = ((day, row.get(key)) for day, row in days.items())
                    found[guest, connection.label] = Timeline(
                        (day, bpm) for day, bpm in values if isinstance(bpm, int | float) and low <= bpm <= high
                    )
        ordered = sorted(found, key=lambda each: bool(each[0]))
        return {" via ".join(filter(None, each)): found[each] for each in ordered}

    def _measured_resting(self, day: date) -> Threshold | None:
        for behind, ahead in RESTING_WINDOWS:
            for device, readings in self._resting.items():
                if len(values := readings.between(day - behind, day + ahead)) >= FEWEST_RESTING:
                    return Threshold(round(statistics.median(values)), "measured", device)
        return None

    def one(self, setting: Setting, sport: str, day: date, own: Measures | None = None) -> Threshold | None:
        key = _key(setting, kin := family(sport))
        if value := self._entered[key].latest(day):
            return Threshold(value, "entry")
        for label, given in self._of_sources.items():
            if value := given[setting, kin].latest(day) or given[key].latest(day):
                return Threshold(value, "source", label)
        if value := (own and own.settings.get(setting)) or self._recorded[0][key].latest(day, day - BEHIND):
            return Threshold(value, "file")
        if setting == "resting_hr":
            return self._measured_resting(day)
        value = loads.estimate(setting, self._recorded[1][key].between(day - BEHIND, day + AHEAD))
        return Threshold(value, "estimate") if value else None

    def of_the_heart(self, sport: str, day: date, own: Measures | None = None) -> Thresholds:
        return loads.whole_heart({name: self.one(name, sport, day, own) for name in OF_THE_HEART})

    def all(self, sport: str, day: date, own: Measures | None = None) -> Thresholds:
        names: list[Setting] = ["ftp", "threshold_speed"] if family(sport) in loads.SHORTEST_TEST_M else ["ftp"]
        others = {name: found for name in names if (found := self.one(name, sport, day, own))}
        return {**others, **self.of_the_heart(sport, day, own)}


def history(who: Authorised, days: Iterable[date]) -> History:
    """One for a request, widened as it asks for more."""
    known: History | None = who.snapshot.worked_out.get("thresholds")
    days = list(days)
    if known is None or min(days) not in known.span or max(days) not in known.span:
        days += [known.span.start, known.span.end] if known else []
        known = who.snapshot.worked_out["thresholds"] = History(who, Span(min(days), max(days)))
    return known
