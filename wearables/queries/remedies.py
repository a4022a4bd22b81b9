"""What to tell the reader about a source that is missing, withheld or failing, and what to do about it."""

import shlex
from datetime import datetime, timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from wearables.access import Authorised, sharing
from wearables.basics.advice import unless_desktop
from wearables.basics.program import COMMAND
from wearables.models import Connection
from wearables.providers.base import Provider
from wearables.providers.registry import provider_of, providers

NEEDS_KEY = "needs a new key"
STALE_AFTER = timedelta(hours=3)
MOST_SPELLED_OUT = 3


def page_address(who: Authorised) -> str:
    return settings.PUBLIC_URL + reverse("athlete", args=[who.athlete.pk])


def otherwise(who: Authorised, by_command: str) -> str:
    """What follows "on their page". The bundle's user has no terminal, and may not know where that page is."""
    return unless_desktop(by_command, f" ({page_address(who)})")


def connect_command(who: Authorised, provider: str) -> str:
    command = f"`{COMMAND} connect {provider} {shlex.quote(who.athlete.name)}`"
    return f"{command} with --share or --no-share" if providers()[provider].terms else command


def unshared_note(who: Authorised, provider: str) -> str:
    withheld = f"{who.athlete}'s {providers()[provider].noun} is not shared with assistants."
    if who.athlete.user_id or provider in sharing.closed_by_owner(who.athlete):
        return f"{withheld} {sharing.who_may_open(who.athlete)}"
    source = "" if provider == sharing.first_with_terms() else unless_desktop(f" --source {provider}")
    how = otherwise(who, f", or with `{COMMAND} athlete edit {shlex.quote(who.athlete.name)} --share{source}`")
    return f"{withheld} That can be changed on their page{how}."


def unavailable(who: Authorised, *sources: str) -> str:
    """Why no readable connection to any of `sources` exists."""
    names = list(dict.fromkeys(sources))
    told = [name for at, name in enumerate(names) if at < MOST_SPELLED_OUT or who.is_withheld(name)]
    rest = " or ".join(providers()[name].label for name in names if name not in told)
    others = [f"{rest} can be added on their page too."] if rest else []
    return " ".join([*(_unavailable(who, providers()[name]) for name in told), *others])


def _unavailable(who: Authorised, provider: Provider) -> str:
    if who.is_withheld(provider.name):
        return unshared_note(who, provider.name)
    if provider.files and provider.files.when_missing:
        return f"{who.athlete} {provider.files.when_missing}"
    if not provider.api:
        return f"{who.athlete} has nothing from {provider.label}: import its files on their page{otherwise(who, '')}."
    how = otherwise(who, f", or run {connect_command(who, provider.name)}")
    return f"{who.athlete} has no {provider.label} connection: add it on their page{how}."


def has_personal_key(connection: Connection) -> bool:
    api = provider_of(connection).api
    return bool(api and api.personal_key)


def needs_key(connection: Connection) -> bool:
    return connection.state == Connection.State.RECONNECT_NEEDED and has_personal_key(connection)


def reconnecting(who: Authorised, connection: Connection) -> str:
    command = connect_command(who, connection.provider)
    if has_personal_key(connection):
        if who.in_browser and who.is_self:
            return "Make a new key and connect again to resume."
        how = "signed in as themself" if who.in_browser else f"on their page{otherwise(who, f' or with {command}')}"
        return f"Only {who.athlete} may enter a key, {how}."
    if not who.in_browser:
        return f"Connect it again on the athlete's page{otherwise(who, f', or run {command}')}."
    if who.decides:
        return "Connect it again to resume."
    if who.user and connection.entered_by_id == who.user.pk and connection.credentials:
        return "If you have changed your key, enter the new one: Add athlete, add several from Intervals.icu."
    return f"Ask {who.athlete} to connect it again."


def problem(who: Authorised, connection: Connection) -> str | None:
    """What keeps the whole connection from syncing, with the remedy."""
    remedy = reconnecting(who, connection)
    if needs_key(connection):
        return f"{connection.label} {NEEDS_KEY}: the last has lapsed or was deleted. Nothing is lost. {remedy}"
    if connection.state == Connection.State.RECONNECT_NEEDED:
        return f"Reconnect needed: {connection.label} no longer accepts this connection. {remedy}"
    if connection.state == Connection.State.DISCONNECTED:
        return f"{connection.label} is disconnected, so only stored history is left. {remedy}"
    if connection.fault and connection.is_paused and connection.paused_until:
        written = who.athlete.time_in_words if who.in_browser else who.athlete.local_minute
        return f"{connection.fault} The next try is at {written(connection.paused_until)}."
    return connection.fault or None


def age(moment: datetime) -> str:
    hours = (timezone.now() - moment) / timedelta(hours=1)
    if hours < 2:
        return f"{max(hours * 60, 0):.0f} min"
    return f"{hours:.0f} hours" if hours < 48 else f"{hours / 24:.0f} days"


def state_notes(who: Authorised, connection: Connection, synced_at: datetime | None) -> list[str]:
    notes = []
    if connection.sandbox:
        notes.append(f"This is {provider_of(connection).label}'s sandbox: invented values, not anyone's measurements.")
    trouble = problem(who, connection)
    if trouble:
        notes.append(trouble)
    if synced_at and (trouble or timezone.now() - synced_at > STALE_AFTER):
        notes.append(f"{connection.label} was last synced {age(synced_at)} ago; anything newer is missing.")
    return notes
