"""What an export says about the athlete, apart from their data."""

from collections.abc import Mapping
from contextlib import suppress

from wearables.access import Authorised, sharing
from wearables.basics.errors import UserError
from wearables.basics.zones import canonical_zone
from wearables.models import Athlete
from wearables.providers.registry import providers
from wearables.transfer.manifest import ExportedAthlete, Manifest

ZONES = ("timezone", "learned_timezone")
FIELDS = (*ZONES, "zone_is_proposed", "preferred_source", "sleep_need_h")


def take(athlete: Athlete, exported: ExportedAthlete) -> None:
    """For an athlete who is new here."""
    if athlete.zone_is_proposed and _zone_of(exported):
        athlete.timezone, athlete.zone_is_proposed = "", False
    for name in ZONES:
        with suppress(UserError):
            setattr(athlete, name, getattr(athlete, name) or canonical_zone(getattr(exported, name)))
    athlete.preferred_source = exported.preferred_source if exported.preferred_source in providers() else ""
    athlete.sleep_need_h = exported.sleep_need_h
    athlete.save(update_fields=FIELDS)


def _zone_of(exported: ExportedAthlete) -> str:
    with suppress(UserError):
        return canonical_zone(exported.timezone or exported.learned_timezone)
    return ""


def zone_notes(athlete: Athlete, exported: ExportedAthlete, *, before: str) -> list[str]:
    theirs, now = _zone_of(exported), athlete.zone.key
    if theirs and theirs != now:
        return [
            f"The export's time zone is {theirs}, but {athlete}'s stays {now}, which decides what “last night” is: "
            "change it under Preferences if that is wrong."
        ]
    return [f"{athlete}'s time zone is now {now}, as in the export."] if now != before else []


def take_sharing(who: Authorised, manifest: Manifest, answers: Mapping[str, bool]) -> list[str]:
    """A No holds, whether it stands here or in the export, unless `--share` overrules the ring's. Returns notes."""
    athlete, closing = who.athlete, manifest.withheld
    present = {each.provider for each in manifest.connections if not each.sandbox}
    relayed = {providers()[each.provider].relays for each in manifest.connections if each.ring_fields}
    refused = {name for name in present if answers.get(name) is False and providers()[name].can_be_withheld}
    chosen = [name for name, provider in providers().items() if provider.terms or name in refused]
    for name in chosen:
        answer = answers.get(name)
        overrules = answer and who.user is None and name == sharing.first_with_terms()
        if overrules and (athlete.user_id is None or athlete.shared_sources.get(name)):
            closing -= {name}
        if name in present and name not in closing:
            sharing.choose(athlete, {name: name not in athlete.withheld if answer is None else answer}, who.user)
        elif answer is False and name in relayed:
            sharing.choose(athlete, {name: False}, who.user)
    closed = sharing.keep_closed(athlete, closing, by_owner=manifest.athlete.closed_by_owner)
    sharing.remember_ring_fields(athlete, manifest.athlete.former_ring_fields)
    notes = [f"As in the export, this is kept from assistants: {sharing.named(closed)}."] if closed else []
    return notes + [sharing.outcome(athlete, name, wanted=answers.get(name)) for name in chosen if name in present]
