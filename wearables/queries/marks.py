from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.days import Span
from wearables.models import Connection
from wearables.queries import events, sources, stored


@dataclass(frozen=True)
class Mark:
    kind: str
    name: str
    first_day: date
    last_day: date | None


def unwell_on(who: Authorised, day: date) -> list[Mark]:
    """What the athlete or their coach has said themselves: sick, injured, or the ring's rest mode."""
    marks, span = [], Span(day, day)
    if training := sources.optional_source(who, Connection.Provider.INTERVALS):
        marks += [
            Mark(event.category, event.name, event.start_day, event.end_day)
            for event in events.visible_in(who, training, span)
            if event.category in events.UNWELL
        ]
    if ring := sources.optional_source(who, Connection.Provider.OURA):
        resting = [tag for tag in stored.tags(who, ring, span) if tag.kind == "rest_mode"]
        marks += [Mark("REST_MODE", "", tag.start_day, tag.end_day) for tag in resting]
    return marks
