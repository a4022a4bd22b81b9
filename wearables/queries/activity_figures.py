"""An activity's figures, the same in a list and on their own."""

from wearables.access import Authorised
from wearables.analysis.pace import PaceUnit
from wearables.analysis.sports import PaceUnits, cadence_factor
from wearables.analysis.zones import Kind, Range
from wearables.basics.days import DAY, Span
from wearables.basics.figures import Figures, compact, rounded, scaled
from wearables.models import Activity, Connection, Event
from wearables.providers.activities import Particulars, named
from wearables.queries import daily, events, one_activity, scoring, stand_ins
from wearables.queries.events import Entry
from wearables.queries.gaps import Provenance

FEEL = {1: "strong", 2: "good", 3: "normal", 4: "poor", 5: "weak"}
NIGHT = ("total_h", "avg_hrv", "lowest_hr", "resting_hr", "sleep_score", "readiness_score")
NIGHTS_AROUND = {"night_before": 0 * DAY, "night_after": DAY}
RESTING_ON = {
    "avg_bpm": ("max_bpm", "decoupling_pct", "efficiency_factor"),
    "avg_watts": ("normalized_watts", "work_kj", "decoupling_pct", "efficiency_factor"),
    "distance_km": ("grade_adjusted_pace",),
}
ZONE_KINDS: tuple[Kind, ...] = ("power", "hr", "pace")


def night_keys(who: Authorised) -> list[str]:
    return stand_ins.as_measured(who, NIGHT, only_alike=True)


def summary(activity: Activity, paces: PaceUnits) -> Figures:
    unit = paces.of(activity.sport)
    status = "withheld" if activity.is_stub else "stored copy" if activity.is_kept_copy else None
    return {
        "id": activity.remote_id,
        "start": activity.start_local[:16],
        "type": activity.sport,
        "name": activity.name,
        "moving_min": scaled(activity.duration_s, 60, 0),
        "distance_km": scaled(activity.distance_m, 1000, 2 if unit else 1),
        "load": rounded(activity.load),
        "load_basis": scoring.basis_of(activity),
        "intensity_pct": rounded(activity.intensity_pct),
        "avg_watts": rounded(activity.avg_watts),
        "avg_bpm": rounded(activity.avg_hr),
        "pace": unit.of(activity.speed_mps) if unit else None,
        "device": activity.device,
        "status": status,
        "ignored": named(activity.ignored) or None,
    }


def detail(activity: Activity, more: Particulars, paces: PaceUnits) -> Figures:
    unit = paces.of(activity.sport)
    found = {
        "elapsed_min": scaled(more.elapsed_s, 60, 0),
        "indoor": more.is_indoor or None,
        "race": more.is_race or None,
        "climb_m": rounded(activity.climb_m),
        "speed_kmh": None if unit else scaled(activity.speed_mps, 1 / 3.6),
        "grade_adjusted_pace": unit.of(more.grade_adjusted_mps) if unit else None,
        "normalized_watts": rounded(more.normalized_watts),
        "ftp_w": rounded(more.ftp_w) if activity.avg_watts else None,
        "work_kj": scaled(more.work_j, 1000, 0),
        "max_bpm": rounded(more.max_hr),
        **cadence(activity.sport, more.cadence_rpm),
        "right_side_pct": rounded(more.right_side_pct, 1),
        "decoupling_pct": rounded(more.decoupling_pct, 1),
        "efficiency_factor": rounded(more.efficiency_factor, 2),
        "temperature_c": rounded(more.temperature_c),
        "feel": f"{more.feel} {FEEL[more.feel]} (1 is best, 5 worst)" if more.feel in FEEL else None,
        "rpe_1_to_10": rounded(more.rpe),
        "gear": more.gear,
        "minutes_in_zones": _zones(more, paces.for_any(activity.sport)),
        "hr_zones_from": more.hr_zones_from or None,
        "sweet_spot_min_within_zones": scaled(more.sweet_spot_s, 60),
    }
    return found | {key: None for faulty in activity.impossible or () for key in RESTING_ON.get(faulty, ())}


def cadence(sport: str, rpm: float | None) -> Figures:
    factor = cadence_factor(sport)
    return {"cadence_steps_per_min" if factor == 2 else "cadence_rpm": scaled(rpm, 1 / factor, 0)}


def range_text(kind: Kind, bounds: Range, unit: PaceUnit) -> str:
    """A zone or a target, as text that cannot be misread."""
    low, high = bounds
    if kind == "pace":
        slow, fast = unit.of(low), unit.of(high)
        if slow and fast:
            return slow if slow == fast else f"{slow.removesuffix(unit.suffix)}-{fast}"
        return f"faster than {slow}" if slow else f"slower than {fast}" if fast else "any"
    suffix = "W" if kind == "power" else "bpm"
    if high is None:
        return f"{low:.0f}+ {suffix}"
    return f"{low:.0f} {suffix}" if low == high else f"{low:.0f}-{high:.0f} {suffix}"


def _zones(more: Particulars, unit: PaceUnit) -> Figures:
    times, ranges = more.zone_times_s, more.zones

    def label(kind: Kind, index: int) -> str:
        known = ranges.get(kind, [])
        return f"Z{index + 1} {range_text(kind, known[index], unit)}" if index < len(known) else f"Z{index + 1}"

    found: Figures = {
        kind: {label(kind, index): scaled(seconds, 60) for index, seconds in enumerate(times[kind])}
        for kind in ZONE_KINDS
        if kind in times
    }
    if more.below_hr_zones_s is not None:
        bounds = f" {range_text('hr', (0, ranges['hr'][0][0] - 1), unit)}" if ranges["hr"] else ""
        found["hr"] = {f"Below Z1{bounds}": scaled(more.below_hr_zones_s, 60)} | found["hr"]
    return found


def plan(event: Event, more: Particulars) -> Figures:
    return compact(
        {
            "name": event.name,
            "description": event.description,
            "moving_min": scaled(Entry(event).moving_s, 60, 0),
            "load": rounded(Entry(event).load),
            "compliance_pct": rounded(more.compliance_pct),
        }
    )


def in_full(who: Authorised, activity: Activity, connection: Connection, provenance: Provenance) -> Figures:
    paces = one_activity.pace_units(who)
    body = summary(activity, paces) | {"kcal": rounded(activity.kcal)}
    if more := one_activity.particulars(who, [activity]).get(activity.pk):
        body |= detail(activity, more, paces)
        if event := events.plan_for(who, connection, activity):
            body["plan"] = plan(event, more)
        body["description"] = who.screened(more.description)
        provenance.notes += more.notes
    provenance.notes += scoring.notes([activity])
    body.setdefault("climb_m", rounded(activity.climb_m))
    nights = daily.load_if_any(who, night_keys(who), Span(activity.day, activity.day + DAY))
    for name, later in NIGHTS_AROUND.items():
        day = activity.day + later
        body[name] = nights.shown_on(day) or ("still to come" if day > who.athlete.today() else "no data")
    provenance.add(nights.provenance)
    return compact(body)
