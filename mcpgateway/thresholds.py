"""The thresholds that activity files are judged by, as a result shows them."""

from mcpgateway import results
from mcpgateway.registry import Result
from wearables.access import Authorised
from wearables.analysis import loads, zones
from wearables.analysis.loads import Setting, Thresholds
from wearables.people.thresholds import listed
from wearables.queries import heart_zones, one_activity, remedies, scoring, sport_settings
from wearables.queries.activity_figures import range_text
from wearables.queries.gaps import Provenance

KEYS: dict[Setting, str] = {
    **{"ftp": "ftp_w", "threshold_hr": "lthr_bpm", "max_hr": "max_hr_bpm", "resting_hr": "resting_hr_bpm"},
    "threshold_speed": "threshold_pace",
}
ORIGINS = {"entry": "entered", "file": "the device's file", "estimate": "an estimate"}
ORIGINS |= {"source": "{}", "measured": "measured by {}"}
MOST_ENTRIES = 20


def described(who: Authorised, by_sport: dict[str, Thresholds], provenance: Provenance) -> list[Result]:
    provenance.add(Provenance(sport_settings.sources(who)))
    if not by_sport:
        provenance.notes.append(f"No threshold is known, and the files allow no estimate. {scoring.REMEDY}")
    if guessed := scoring.estimates(by_sport.items()):
        provenance.notes.append(f"These are only estimates from the athlete's data: {guessed}. {scoring.REMEDY}")
    entered = listed(who.athlete)
    if any(since for _, since, _ in entered):
        entries = [words for _, _, words in entered]
        more = f"; and {len(entries) - MOST_ENTRIES} more" if len(entries) > MOST_ENTRIES else ""
        provenance.notes.append(f"Entered: {'; '.join(entries[:MOST_ENTRIES])}{more}.")
    if now := heart_zones.present(who):
        provenance.notes += remedies.state_notes(who, now.connection, None)
    if now and any(now.of(sport) and heart_zones.is_outranked(known) for sport, known in by_sport.items()):
        provenance.notes.append(
            f"An entered heart rate outranks {now.connection.label}'s zones, so hr_zones are not those on the device. "
            "Remove the entry on the athlete's page to use those."
        )
    return [_of_sport(who, sport, known) for sport, known in by_sport.items()]


def _of_sport(who: Authorised, sport: str, known: Thresholds) -> Result:
    unit = one_activity.pace_units(who).for_any(sport)
    ranges_of, origins = (
        loads.zones_of(known),
        {KEYS[name]: ORIGINS[each.origin].format(each.source) for name, each in known.items()},
    )
    if now := heart_zones.present(who):
        if (own := now.of(sport)) and not heart_zones.is_outranked(known):
            ranges_of["hr"], origins["hr_zones"] = zones.from_floors(own.floors)[1:], now.named(own)
        elif "hr" in ranges_of:
            origins["hr_zones"] = heart_zones.OURS
    return {
        "types": ["all others" if sport == "Other" else sport],
        **{
            KEYS[name]: unit.of(each.value) if name == "threshold_speed" else results.rounded(each.value)
            for name, each in known.items()
        },
        "from": origins,
        **{
            f"{kind}_zones": {f"Z{number}": range_text(kind, bounds, unit) for number, bounds in enumerate(ranges, 1)}
            for kind, ranges in ranges_of.items()
        },
    }
