"""The athlete's Intervals.icu set-up: its stored records, and the settings by sport."""

from dataclasses import dataclass
from typing import TypeVar

from wearables.access import Authorised
from wearables.analysis.pace import UNITS, PaceUnit
from wearables.analysis.sports import PaceUnits
from wearables.basics.days import Span
from wearables.models import Connection
from wearables.providers.intervals import shapes
from wearables.providers.intervals.account import INTERVALS
from wearables.providers.records import UNDATED, Shape
from wearables.queries import gaps, roles
from wearables.queries.stored import profiles
from wearables.sync import demand

S = TypeVar("S", bound=Shape)


def training_source(who: Authorised) -> Connection:
    return roles.named(who, INTERVALS)


def stored(connection: Connection, collection: str, shape: type[S]) -> list[S]:
    documents = connection.documents.filter(collection=collection).order_by("remote_id")
    return [shape.model_validate(document.payload) for document in documents]


def current(who: Authorised, collection: str, shape: type[S]) -> tuple[list[S], gaps.Provenance]:
    connection = training_source(who)
    demand.refresh(who, connection, collection)
    provenance = gaps.explain(who, connection, Span(UNDATED, UNDATED), {collection: None})
    return stored(connection, collection, shape), provenance


def profile_of(who: Authorised, connection: Connection) -> shapes.Profile:
    payloads = [each.payload for each in profiles(who, connection)]
    return shapes.Profile.model_validate(payloads[0] if payloads else {"id": "0"})


@dataclass(frozen=True)
class Sports:
    groups: list[shapes.SportSettings]
    paces: PaceUnits

    @classmethod
    def of(cls, connection: Connection) -> "Sports":
        groups = stored(connection, "sport_settings", shapes.SportSettings)
        chosen = {
            sport: PaceUnit(*UNITS[group.pace_units])
            for group in reversed(groups)
            for sport in group.types
            if group.pace_units in UNITS and not sport.endswith("Ride")
        }
        imperial = any(each.measurement_preference == "feet" for each in stored(connection, "profile", shapes.Profile))
        return cls(groups, PaceUnits(chosen, imperial))

    def group(self, sport: str) -> shapes.SportSettings | None:
        own = [group for group in self.groups if sport in group.types]
        return next(iter(own or [group for group in self.groups if group.other]), None)
