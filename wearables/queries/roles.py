"""Which of an athlete's readable connections play a role, the best ranked first."""

from wearables.access import Authorised
from wearables.basics.errors import UserError
from wearables.models import Connection
from wearables.providers.base import Collection, Role
from wearables.providers.registry import provider_of, providers
from wearables.queries import remedies


def playing(who: Authorised, role: Role) -> list[tuple[Connection, Collection]]:
    found = [(each, collection) for each in who.connections for collection in provider_of(each).in_role(role)]
    return sorted(found, key=lambda pair: pair[1].rank)


def connections(who: Authorised, role: Role) -> list[Connection]:
    return list(dict.fromkeys(connection for connection, _ in playing(who, role)))


def devices(who: Authorised) -> list[Connection]:
    return [each for each in connections(who, "nights") if provider_of(each).is_device]


def collections(connection: Connection, *wanted: Role) -> list[str]:
    return [each.name for role in wanted for each in provider_of(connection).in_role(role)]


def best(who: Authorised, role: Role) -> Connection | None:
    return next(iter(connections(who, role)), None)


def required(who: Authorised, role: Role) -> list[Connection]:
    if found := connections(who, role):
        return found
    raise UserError(why_none(who, role))


def why_none(who: Authorised, role: Role) -> str:
    """Says how to get the best source."""
    offered = {name: each.rank for name, provider in providers().items() for each in provider.in_role(role)}
    withheld = [name for name in offered if who.is_withheld(name)]
    loose = [name for name in offered if any(each.is_loose for each in providers()[name].in_role(role))]
    return remedies.unavailable(who, min(offered, key=offered.__getitem__), *loose, *withheld)


def named(who: Authorised, source: str) -> Connection:
    """For what only one source has."""
    for connection in who.connections:
        if connection.provider == source:
            return connection
    raise UserError(remedies.unavailable(who, source))


def is_scored_here(connection: Connection) -> bool:
    return provider_of(connection).is_scored_here


def scored_here(who: Authorised) -> list[Connection]:
    return [each for each in who.connections if is_scored_here(each)]


def fitness_keeper(readable: list[Connection]) -> Connection | None:
    """There is one series at a time: a source's own while it is connected, else the one that is worked out here."""
    able = [each for each in readable if provider_of(each).collection_of("ctl")]
    return min(able, key=lambda each: 1 if is_scored_here(each) else 2 * each.is_only_history, default=None)
