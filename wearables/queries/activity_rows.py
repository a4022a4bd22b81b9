"""Activities as flat rows, with a key for each figure of `get_activity`. Only what is asked for is read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wearables.access import SCREENED, Authorised
from wearables.analysis import filtering, kinds
from wearables.analysis.filtering import CALENDAR, Order, Term
from wearables.analysis.kinds import FLAG, NUMBER, TEXT, Kind
from wearables.analysis.sports import PaceUnits
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.basics.figures import Figures, rounded, scaled
from wearables.basics.text import quoted, suggestion
from wearables.basics.vocabulary import canonical_key
from wearables.models import Activity, Event
from wearables.queries import activity_figures as figures
from wearables.queries import daily, events, heart_zones, roles, stand_ins
from wearables.queries.gaps import Provenance
from wearables.queries.one_activity import pace_units, particulars

EXAMPLE = "distance_km>20 and name~tempo"


def _numbers(keys: str) -> dict[str, Kind]:
    return dict.fromkeys(keys.split(), NUMBER)


USUAL: dict[str, Kind] = {
    **{"id": TEXT, "start": kinds.MOMENT, "type": TEXT, "name": TEXT},
    **_numbers("moving_min distance_km load intensity_pct avg_watts avg_bpm"),
    **{"pace": kinds.PACE, "device": TEXT, "status": TEXT, "ignored": TEXT, "load_basis": TEXT},
}
FURTHER: dict[str, Kind] = {
    **CALENDAR,
    "start_time": kinds.TIME_OF_DAY,
    **_numbers("moving_h kcal elapsed_min climb_m speed_kmh normalized_watts ftp_w work_kj max_bpm cadence_rpm"),
    **_numbers("cadence_steps_per_min right_side_pct decoupling_pct efficiency_factor temperature_c rpe_1_to_10"),
    **_numbers("sweet_spot_min_within_zones"),
    **{"indoor": FLAG, "race": FLAG, "gear": TEXT, "description": TEXT, "grade_adjusted_pace": kinds.PACE},
    "feel": kinds.rating(*figures.FEEL.values()),
}
PLAN = {"plan.name": TEXT, "plan.description": TEXT, **_numbers("plan.moving_min plan.load plan.compliance_pct")}
ZONES = {f"{kind}_z{zone}_min": NUMBER for kind in figures.ZONE_KINDS for zone in range(1, 11)}
NIGHT_KEYS = stand_ins.with_all_alike(figures.NIGHT)
NIGHTS = {f"{night}.{key}": NUMBER for night in figures.NIGHTS_AROUND for key in NIGHT_KEYS}
ZONES |= {"hr_below_z1_min": NUMBER, "hr_zones_from": TEXT}
KINDS = USUAL | FURTHER | PLAN | ZONES | NIGHTS
WHOLES = ("minutes_in_zones", "plan", *figures.NIGHTS_AROUND)
"""Columns that hold several figures, as in `get_activity`."""
_SYNONYMS = {
    **{"date": "day", "sport": "type", "sport_type": "type", "activity_type": "type", "activity_id": "id"},
    **{"duration": "moving_min", "moving_time": "moving_min", "avg_hr": "avg_bpm", "max_hr": "max_bpm"},
    **{"intensity": "intensity_pct", "speed": "speed_kmh", "calories": "kcal", "gap": "grade_adjusted_pace"},
    **{"shoes": "gear", "bike": "gear", "notes": "description", "compliance_pct": "plan.compliance_pct"},
}


@dataclass(frozen=True)
class Rows:
    shown: list[Figures]
    comparable: list[Figures]
    """The same, with nothing where withheld text stood."""
    provenance: Provenance


def read(where: str | None, sort: str | None, columns: Sequence[str]) -> tuple[list[Term], Order | None, list[str]]:
    terms = filtering.parse_where(where, EXAMPLE) if where else []
    order = filtering.parse_sort(sort, "distance_km") if sort else None
    return (
        [replace(term, key=_key(term.key)) for term in terms],
        replace(order, key=_key(order.key)) if order else None,
        list(dict.fromkeys(word.lower() if word.lower() in WHOLES else _key(word) for word in columns)),
    )


def _key(word: str) -> str:
    whole, dot, part = word.lower().rpartition(".")
    key = whole + dot + canonical_key(part)
    if (key := _SYNONYMS.get(key, key)) in KINDS:
        return key
    raise UserError(
        f"Activities have no key {quoted(word)}.{suggestion(key, KINDS)} A filter is like {EXAMPLE}, and the keys are "
        f"{', '.join(USUAL | FURTHER | PLAN)}, hr_z2_min (any zone, also power_ and pace_), "
        f"and night_before.KEY or night_after.KEY for {', '.join(NIGHT_KEYS)}."
    )


def rows_for(who: Authorised, activities: Sequence[Activity], keys: Sequence[str], span: Span) -> Rows:
    paces, provenance = pace_units(who), Provenance()
    rows = [figures.summary(each, paces) | _plain(each) for each in activities]
    if any(key not in USUAL and key not in CALENDAR for key in keys):
        provenance.notes += _add_details(who, activities, rows, paces, keys)
    if any(key.startswith("night_") for key in keys):
        provenance.add(_add_nights(who, activities, rows, span))
    return Rows(
        [{key: None if value == "" else value for key, value in row.items()} for row in rows],
        [{key: None if row.get(key) in ("", SCREENED) else row.get(key) for key in ("type", *keys)} for row in rows],
        provenance,
    )


def _plain(activity: Activity) -> Figures:
    return filtering.calendar_of(activity.day) | {
        "start_time": activity.start_local[11:16],
        "moving_h": scaled(activity.duration_s, 3600, 2),
        "climb_m": rounded(activity.climb_m),
        "kcal": rounded(activity.kcal),
        "race": None if activity.is_stub else False,
    }


def _add_details(
    who: Authorised, activities: Sequence[Activity], rows: list[Figures], paces: PaceUnits, keys: Sequence[str]
) -> list[str]:
    """Returns notes."""
    found = particulars(who, activities)
    plans = _plans(who) if any(key.startswith("plan") for key in keys) else {}
    for activity, row in zip(activities, rows, strict=True):
        if (more := found.get(activity.pk)) is None:
            continue
        row |= figures.detail(activity, more, paces) | {"race": more.is_race, "indoor": more.is_indoor}
        row["minutes_in_zones"] = row["minutes_in_zones"] or None
        row["hr_below_z1_min"] = scaled(more.below_hr_zones_s, 60)
        if "description" in keys:
            row["description"] = who.screened(more.description)
        for kind, times in more.zone_times_s.items():
            row |= {f"{kind}_z{zone}_min": scaled(seconds, 60) for zone, seconds in enumerate(times, 1)}
        if event := plans.get(("activity", activity.remote_id)) or plans.get(("event", activity.paired_event_id)):
            _add_whole(row, "plan", figures.plan(event, more))
    is_zoned = any(key == "minutes_in_zones" or (key in ZONES and key.startswith("hr_")) for key in keys)
    return heart_zones.list_notes(found[each.pk] for each in activities if each.pk in found) if is_zoned else []


def _plans(who: Authorised) -> dict[tuple[str, str], Event]:
    """By either end of the pairing."""
    plans: dict[tuple[str, str], Event] = {}
    for event in (event for each in roles.connections(who, "calendar") for event in events.visible(who, each)):
        plans["event", event.remote_id] = plans["activity", event.paired_activity_id] = events.screened(who, event)
    return plans


def _add_nights(who: Authorised, activities: Sequence[Activity], rows: list[Figures], span: Span) -> Provenance:
    nights = daily.load_if_any(who, figures.night_keys(who), Span(span.start, span.end + DAY))
    for activity, row in zip(activities, rows, strict=True):
        for name, later in figures.NIGHTS_AROUND.items():
            _add_whole(row, name, nights.shown_on(activity.day + later))
    return nights.provenance


def _add_whole(row: Figures, name: str, parts: Figures) -> None:
    row |= {name: parts or None} | {f"{name}.{key}": value for key, value in parts.items()}
