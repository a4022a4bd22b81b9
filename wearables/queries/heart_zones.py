"""The heart-rate zones of an athlete's own device, which stand in place of those worked out from a threshold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from wearables.access import Authorised
from wearables.analysis import loads, zones
from wearables.analysis.loads import Thresholds
from wearables.analysis.sports import family
from wearables.basics.text import counted
from wearables.models import Activity, Connection
from wearables.providers.activities import DeviceZones, Particulars
from wearables.providers.registry import provider_of

OURS = "this server's seven, by % of threshold heart rate"
# Where a recording says nothing of its device's settings, the present zones are taken to reach this far.
RECENT_DAYS = 30
# A device counts each second, and its file may have only every few.
SHARE_ALIKE = 0.05


class Present(NamedTuple):
    """As a source last gave them."""

    connection: Connection
    by_family: dict[str, DeviceZones]
    synced_on: date | None

    def of(self, sport: str) -> DeviceZones | None:
        return self.by_family.get(family(sport)) or self.by_family.get("")

    def named(self, own: DeviceZones) -> str:
        is_syncing = self.connection.state == Connection.State.CONNECTED and not self.connection.failures
        when = "now" if is_syncing or not self.synced_on else f"on {self.synced_on}"
        return _named(own, f"{self.connection.label}'s, as set {when}")


def present(who: Authorised) -> Present | None:
    """None where no source of the athlete's has such zones."""
    for connection in who.connections:
        if read := provider_of(connection).heart_zones:
            if "heart_zones" not in who.snapshot.worked_out:
                who.snapshot.worked_out["heart_zones"] = Present(connection, *read(who, connection))
            found: Present = who.snapshot.worked_out["heart_zones"]
            return found
    return None


def is_outranked(known: Thresholds) -> bool:
    """By a threshold heart rate that was entered, or that follows from an entered maximum."""
    threshold = known.get("threshold_hr")
    if threshold is None:
        return False
    return threshold.origin == "entry" or (threshold.origin == "estimate" and known["max_hr"].origin == "entry")


def _named(own: DeviceZones, whose: str) -> str:
    lacks_top = f"; it gives no floor for Z{len(own.floors) + 1}" if 0 < len(own.floors) < zones.OF_A_DEVICE else ""
    return whose + (f", by {zones.METHODS[own.method]}" if own.method else "") + lacks_top


def _counted(more: Particulars, floors: Sequence[int]) -> list[float]:
    """From the time below zone 1 upwards."""
    pulses = more.histograms.get("hr")
    return loads.zone_times("hr", pulses, zones.from_floors(floors)) if pulses and floors else []


def _holds(now: Present, own: DeviceZones, activity: Activity, more: Particulars) -> bool:
    if given := more.device_zones.seconds:
        ours = _counted(more, own.floors)
        moved = sum(abs(a - b) for a, b in zip(given, ours, strict=False)) / 2
        return len(ours) == len(given) and moved <= SHARE_ALIKE * sum(given)
    then = activity.measures.settings
    if shared := then.keys() & own.rests_on.keys():
        return all(then[name] == own.rests_on[name] for name in shared)
    return bool(now.synced_on and abs((now.synced_on - activity.day).days) <= RECENT_DAYS)


def in_place(now: Present, activity: Activity, more: Particulars, known: Thresholds) -> Particulars | None:
    """`more` with the device's zones, if those of its day are known and no entry outranks them."""
    # Without a recorded pulse, the device's own times are all that there is.
    if is_outranked(known) and "hr" in more.zone_times_s:
        return None
    own, whose = more.device_zones, now.connection.label
    if own.floors:
        whose = whose if activity.connection_id == now.connection.pk else "the device"
        named = _named(own, f"{whose}'s, as set on that day")
    elif (latest := now.of(activity.sport)) and _holds(now, latest, activity, more):
        own, named = replace(latest, seconds=own.seconds), now.named(latest)
    else:
        named = f"{whose}'s, as set on that day; their bounds are not known"
    if not (seconds := own.seconds or _counted(more, own.floors)):
        return None
    return replace(
        more,
        zones=more.zones | {"hr": zones.from_floors(own.floors)[1:]},
        zone_times_s=more.zone_times_s | {"hr": list(seconds[1:])},
        below_hr_zones_s=seconds[0],
        hr_zones_from=named,
    )


def list_notes(found: Iterable[Particulars]) -> list[str]:
    """For a table, whose zone numbers may not mean the same in every row."""
    counts = Counter(each.hr_zones_from for each in found if "hr" in each.zone_times_s)
    if not any(counts):
        return []
    parts = [
        f"{named or 'those of its own source'} ({counted(count, 'activity', 'activities')})"
        for named, count in counts.most_common()
    ]
    differ = " A zone's number may not mean the same in each: add hr_zones_from to columns." if len(parts) > 1 else ""
    return [f"Among all those searched, heart-rate zones are {'. Or '.join(parts)}.{differ}"]


def mix_notes(who: Authorised, done: Iterable[Activity]) -> list[str]:
    if not (any(each.measured and each.intensity_basis == "hr" for each in done) and (now := present(who))):
        return []
    _, easy, _, moderate, *_ = loads.ZONE_TOPS_PCT["hr"]
    return [
        f"So that all sources compare, the mix by heart rate does not use {now.connection.label}'s five zones: easy is "
        f"up to {easy:g}% of the threshold heart rate, and moderate up to {moderate:g}%."
    ]
