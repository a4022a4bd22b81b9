"""What an athlete keeps from assistants. The choices are the athlete's, so they outlive connections and accounts."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from wearables.basics.errors import UserError
from wearables.models import Athlete, Link, User
from wearables.providers.base import Provider
from wearables.providers.registry import provider_of, providers

LIMIT_NOUNS = {"location": "location", "cycle": "cycle data", "stdio": "access by stdio"}


def lock(athlete: Athlete) -> Athlete:
    """The athlete as they are now, held until the transaction ends."""
    latest = Athlete.objects.select_for_update(no_key=True).filter(pk=athlete.pk).first()
    if latest is None:
        raise UserError(f"{athlete} has just been erased, so nothing was stored.")
    return latest


def first_with_terms() -> str:
    """The source that a choice is about where it names none."""
    return next(name for name, provider in providers().items() if provider.terms)


def with_a_choice(athlete: Athlete) -> list[Provider]:
    """The sources with terms that they have, or had, or that only another relays, and any that is withheld."""
    present = set(athlete.shared_sources)
    for each in athlete.connections.all():
        present |= {each.provider, provider_of(each).relays if each.ring_fields else ""}
    return [
        each for name, each in providers().items() if name in athlete.shared_sources or (each.terms and name in present)
    ]


def is_open(athlete: Athlete, source: Provider) -> bool:
    """A connection with terms and no answer is closed, though nobody said No."""
    own = [each for each in athlete.connections.all() if each.provider == source.name]
    return source.name not in athlete.withheld and all(each.shared for each in own)


def relays_of(source: str) -> list[Provider]:
    return [each for each in providers().values() if each.relays == source]


def relays_named(source: str) -> str:
    return " or ".join(each.label for each in relays_of(source))


def may_open(athlete: Athlete, subject: str, user: User | None) -> bool:
    """Whether someone who decides for `athlete` may undo a No. None is the operator at the command line."""
    if subject not in athlete.withheld:
        return True
    if athlete.user_id:
        return user is not None and user.pk == athlete.user_id
    return subject not in athlete.closed_to_coaches or user is None or user.is_superuser


def who_may_open(athlete: Athlete) -> str:
    if athlete.user_id:
        return f"{athlete} has an account, so only they can change that, under Sharing on their page."
    return f"{athlete} chose that themself, so only they, once invited, or the operator can change it."


def choose(athlete: Athlete, choices: Mapping[str, bool], user: User | None) -> None:
    """A No always holds. A Yes does not if `user` may not give it, or if a No came since `athlete` was read."""
    with transaction.atomic():
        latest = lock(athlete)
        closed_meanwhile = latest.withheld - athlete.withheld
        for subject, allowed in choices.items():
            if allowed and (subject in closed_meanwhile or not may_open(latest, subject, user)):
                continue
            if subject in providers() and not allowed and subject not in latest.withheld:
                # An authorization that is still under way may carry an earlier Yes.
                Link.objects.filter(kind=Link.Kind.OURA_STATE, athlete=latest, used=False).delete()
            latest.allow(subject, allowed)
        latest.closed_to_coaches = sorted(latest.withheld.intersection(latest.closed_to_coaches))
        latest.save(update_fields=Athlete.SHARING_FIELDS)
    athlete.refresh_from_db(fields=Athlete.SHARING_FIELDS)


def closed_by_owner(athlete: Athlete) -> set[str]:
    return athlete.withheld if athlete.user_id else set(athlete.closed_to_coaches)


def keep_closed(athlete: Athlete, subjects: Iterable[str], *, by_owner: Iterable[str]) -> list[str]:
    """Brings along the limits that stood elsewhere, or earlier. Returns those that were not in force here."""
    with transaction.atomic():
        newly = sorted(set(subjects) - lock(athlete).withheld)
        choose(athlete, dict.fromkeys(newly, False), None)
        athlete.closed_to_coaches = sorted(athlete.withheld & {*athlete.closed_to_coaches, *by_owner})
        athlete.save(update_fields=["closed_to_coaches"])
    return newly


def remember_ring_fields(athlete: Athlete, fields: Iterable[str]) -> None:
    """A relay keeps what a ring sent it, and may no longer say so when it is connected again."""
    with transaction.atomic():
        latest = lock(athlete)
        latest.former_ring_fields = sorted({*latest.former_ring_fields, *fields})
        latest.save(update_fields=["former_ring_fields"])


def detach_account(athlete: Athlete) -> None:
    with transaction.atomic():
        latest = lock(athlete)
        latest.closed_to_coaches, latest.user = sorted(closed_by_owner(latest)), None
        latest.save(update_fields=["closed_to_coaches", "user"])


def without_account(athlete: Athlete) -> str:
    """What to confirm before `detach_account`."""
    handed_over = f"Their coaches will then choose what {athlete} shares, and can export and erase their data."
    if not athlete.withheld:
        return handed_over
    return f"{handed_over} No coach can open what is kept from assistants now: {named(athlete.withheld)}."


def named(subjects: Iterable[str]) -> str:
    nouns = {name: f"{provider.in_prose}'s data" for name, provider in providers().items()} | LIMIT_NOUNS
    return ", ".join(noun for subject, noun in nouns.items() if subject in subjects)


def outcome(athlete: Athlete, source: str, *, wanted: bool | None) -> str:
    subject = f"{athlete}'s {providers()[source].noun} data"
    if athlete.shared_sources.get(source):
        return f"{subject} is shared with assistants."
    if not wanted:
        return f"{subject} is not shared with assistants."
    advice = who_may_open(athlete) if source in closed_by_owner(athlete) else "It can be changed under Sharing."
    return f"{subject} is not shared with assistants. An earlier No stands. {advice}"
