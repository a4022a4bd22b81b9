"""What an athlete has entered at Intervals.icu: who they are, their thresholds and their gear."""

from dataclasses import dataclass

from wearables.access import Authorised
from wearables.analysis import zones
from wearables.analysis.zones import Kind, Range
from wearables.basics.text import clean
from wearables.providers.intervals import shapes
from wearables.providers.intervals.queries import setup
from wearables.providers.intervals.queries.targets import Scale
from wearables.queries.gaps import Provenance


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    sex: str
    weight_kg: float | None


def person(who: Authorised) -> tuple[Person | None, Provenance]:
    profiles, provenance = setup.current(who, "profile", shapes.Profile)
    found = [Person(p.id, clean(p.name or "", 100), clean(p.sex or "", 10), p.icu_weight or None) for p in profiles]
    return found[-1] if found else None, provenance


@dataclass(frozen=True)
class Thresholds:
    sports: list[str]
    covers_other_sports: bool
    ftp_w: float | None
    indoor_ftp_w: float | None
    w_prime_j: float | None
    lthr_bpm: float | None
    max_hr_bpm: float | None
    threshold_mps: float | None
    zones: dict[Kind, dict[str, Range]]
    sweet_spot_w: Range | None


def thresholds(who: Authorised) -> tuple[list[Thresholds], Provenance]:
    groups, provenance = setup.current(who, "sport_settings", shapes.SportSettings)
    return list(map(_thresholds, groups)), provenance


def _thresholds(group: shapes.SportSettings) -> Thresholds:
    names = {"power": group.power_zone_names, "hr": group.hr_zone_names, "pace": group.pace_zone_names}
    sweet_spot = None
    if group.ftp and group.sweet_spot_min and group.sweet_spot_max:
        (_, low), (_, high) = zones.watts([group.sweet_spot_min, group.sweet_spot_max], group.ftp)
        sweet_spot = low or 0, high
    return Thresholds(
        [clean(sport, 40) for sport in group.types],
        bool(group.other),
        group.ftp or None,
        group.indoor_ftp or None,
        group.w_prime or None,
        group.lthr or None,
        group.max_hr or None,
        group.threshold_pace,
        {
            kind: {clean(f"Z{n + 1} {''.join(names[kind][n : n + 1])}", 40): zone for n, zone in enumerate(ranges)}
            for kind, ranges in Scale.of(group).zones.items()
        },
        sweet_spot,
    )


@dataclass(frozen=True)
class Gear:
    id: str
    kind: str
    name: str
    distance_m: float | None
    time_s: float | None
    activities: float | None
    retired_on: str
    reminders: list[tuple[str, float | None]]
    """Each with the percentage used."""
    notes: str


def gear(who: Authorised) -> tuple[list[Gear], Provenance]:
    """Retired gear comes last."""
    items, provenance = setup.current(who, "gear", shapes.Gear)
    return [
        Gear(
            item.id,
            clean(item.type or "", 40),
            clean(item.name or "", 100),
            item.distance,
            item.time,
            item.activities,
            clean(item.retired or "", 40)[:10],
            [(clean(each.name or "reminder", 60), each.percent_used) for each in item.reminders],
            clean(item.notes or ""),
        )
        for item in sorted(items, key=lambda item: bool(item.retired))
    ], provenance
