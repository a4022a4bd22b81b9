from mcpgateway import results, thresholds
from mcpgateway.parameters import ATHLETE, OFFSET, Parameter
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded, scaled
from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.text import counted, name_key, quoted
from wearables.models import Activity
from wearables.providers.intervals.account import INTERVALS
from wearables.providers.intervals.queries import profile, setup, workouts
from wearables.providers.intervals.queries.steps import step_text
from wearables.queries import daily, roles, sport_settings, status, training
from wearables.queries.activity_figures import range_text
from wearables.queries.gaps import Provenance


@tool("Profile", ATHLETE)
def get_athlete_profile(call: Call) -> Result:
    """Use for an athlete's name, time zone, weight and connected sources."""
    who, athlete, statuses = call.who, call.who.athlete, status.statuses(call.who)
    body: Result = {
        "display_name": athlete.display_name,
        "timezone": athlete.zone.key + (" (only the server's fallback)" if athlete.zone_is_fallback else ""),
        "today": athlete.today(),
        "sources": {each.connection.source: each.state for each in statuses},
    }
    entered, provenance = _entered(who) if _is_linked(who) else ({}, Provenance())
    provenance.notes += [each.problems[0] for each in statuses if each.needs_key]
    return results.answer(who, results.compact(body | entered), provenance)


def _entered(who: Authorised) -> tuple[Result, Provenance]:
    person, provenance = profile.person(who)
    weights = daily.load_if_any(who, ["weight_kg"], Span.ending(who.athlete.today(), 90)).series["weight_kg"].numbers
    body: Result = {}
    if person:
        body |= {"intervals_id": person.id, "intervals_name": person.name}
        body |= {"sex": person.sex, "weight_kg": rounded(person.weight_kg, 1)}
    if weights:
        body |= {"weight_kg": rounded(weights[max(weights)], 1), "weighed_on": max(weights)}
    elif body.get("weight_kg"):
        provenance.notes.append("weight_kg is from the athlete's settings, not a recent measurement.")
    return body, provenance


@tool("Sport settings", ATHLETE)
def get_sport_settings(call: Call) -> Result:
    """Use for current FTP, LTHR, maximum heart rate and threshold pace by sport, with zones in W, bpm and pace."""
    who, own = call.who, sport_settings.in_force(call.who)
    body, provenance = {}, Provenance()
    if _is_linked(who) or not (own or roles.scored_here(who)):
        groups, provenance = profile.thresholds(who)
        sports = setup.Sports.of(setup.training_source(who))
        body["sports"] = [_group(group, sports) for group in groups]
        provenance.notes += [] if groups else ["No sport settings are stored: they are set at Intervals.icu."]
    if own or not body:
        body["for_activity_files" if body else "sports"] = thresholds.described(who, own, provenance)
    return results.answer(who, body, provenance)


def _is_linked(who: Authorised) -> bool:
    return any(each.provider == INTERVALS for each in who.connections)


def _group(group: profile.Thresholds, sports: setup.Sports) -> Result:
    unit = sports.paces.for_any(group.sports[0] if group.sports else "")
    zones = {
        kind: {name: range_text(kind, bounds, unit) for name, bounds in named.items()}
        for kind, named in group.zones.items()
    }
    sweet_spot = group.sweet_spot_w and f"{range_text('power', group.sweet_spot_w, unit)}, overlapping the zones"
    return results.compact(
        {
            "types": group.sports + (["all others"] if group.covers_other_sports else []),
            "ftp_w": rounded(group.ftp_w),
            "indoor_ftp_w": rounded(group.indoor_ftp_w),
            "w_prime_j": rounded(group.w_prime_j),
            "lthr_bpm": rounded(group.lthr_bpm),
            "max_hr_bpm": rounded(group.max_hr_bpm),
            "threshold_pace": unit.of(group.threshold_mps),
            "power_zones": zones["power"],
            "sweet_spot": sweet_spot,
            "hr_zones": zones["hr"],
            "pace_zones": zones["pace"],
        }
    )


@tool("Gear", ATHLETE, OFFSET)
def get_gear(call: Call) -> Result:
    """Use for bikes, shoes and components: lifetime distance, hours and service reminders."""
    who, named = call.who, sport_settings.by_gear(call.who)
    needs_it = _is_linked(who) or not roles.scored_here(who)
    gear, provenance = profile.gear(who) if needs_it else ([], Provenance(sport_settings.sources(who)))
    if named:
        provenance.notes.append("Gear with no id is that of Strava's archive, added up over the imported activities.")
    elif not gear:
        provenance.notes.append("No gear is stored: it is added at Intervals.icu, or comes with Strava's archive.")
    gear += [_summed(name, done) for name, done in named.items()]
    return results.paged_table(who, {}, list(map(_gear, gear)), provenance, call["offset"])


def _summed(name: str, done: list[Activity]) -> profile.Gear:
    metres = training.total(each.distance_m for each in done)
    return profile.Gear("", "", name, metres, training.seconds(done), len(done), "", [], "")


def _gear(item: profile.Gear) -> Result:
    return {
        "id": item.id,
        "type": item.kind,
        "name": item.name,
        "distance_km": scaled(item.distance_m, 1000),
        "time_h": scaled(item.time_s, 3600),
        "activities": rounded(item.activities),
        "retired_on": item.retired_on,
        "reminders": "; ".join(name + (f": {used:.0f}% used" if used else "") for name, used in item.reminders),
        "notes": item.notes,
    }


@tool(
    "Workout library",
    ATHLETE,
    Parameter("query", description="Words in name, folder or sport"),
    Parameter("workout_id"),
    OFFSET,
)
def list_workouts(call: Call) -> Result:
    """Use to search the library of saved workouts; with workout_id, gives its steps. For the plan use get_events."""
    saved, provenance = workouts.library(call.who)
    return (_workout if call["workout_id"] else _matching)(call, saved, provenance)


def _matching(call: Call, saved: list[workouts.Saved], provenance: Provenance) -> Result:
    words = name_key(call["query"] or "").split()
    found = [w for w in saved if all(word in name_key(f"{w.name} {w.folder} {w.sport}") for word in words)]
    if not saved:
        provenance.notes.append("No saved workouts are stored. Planned ones are in get_events.")
    elif not found:
        held = counted(len(saved), "saved workout")
        provenance.notes.append(f"Of {held}, none has all those words: leave out query to list them.")
    return results.paged_table(call.who, {}, list(map(_summary, found)), provenance, call["offset"])


def _summary(workout: workouts.Saved) -> Result:
    return {
        "id": workout.id,
        "folder": workout.folder,
        "name": workout.name,
        "type": workout.sport,
        "moving_min": scaled(workout.moving_s, 60, 0),
        "distance_km": scaled(workout.distance_m, 1000),
        "load": rounded(workout.load),
    }


def _workout(call: Call, saved: list[workouts.Saved], provenance: Provenance) -> Result:
    workout = next((each for each in saved if each.id == call["workout_id"]), None)
    if workout is None:
        raise UserError(f"The library has no workout {quoted(call['workout_id'])}: leave out workout_id to list them.")
    sports = setup.Sports.of(setup.training_source(call.who))
    if (steps := workout.steps(sports)) is None:
        provenance.notes.append("Its steps could not be read: see the description.")
    texts = [step_text(step, sports.paces.for_any(workout.sport)) for step in steps or []]
    body = _summary(workout) | {"description": workout.description, "steps": texts}
    return results.answer(call.who, results.compact(body), provenance)
