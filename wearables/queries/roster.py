"""Where each athlete stands, in the same few queries however many there are."""

from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.days import DAY, Span
from wearables.queries import daily, readiness, stored
from wearables.queries.series import Daily
from wearables.queries.status import ConnectionStatus, statuses

TREND_DAYS = 28


@dataclass(frozen=True)
class Standing:
    who: Authorised
    day: date
    history: Daily
    connections: list[ConnectionStatus]

    @property
    def latest_night(self) -> date | None:
        nights = (self.history.series[key].numbers for key in readiness.KEYS if key in self.history.series)
        return max((day for numbers in nights for day in numbers), default=None)


def standings(everyone: list[Authorised]) -> list[Standing]:
    if not everyone:
        return []
    days = [who.athlete.today() for who in everyone]
    nights = Span(min(days) - (TREND_DAYS + 7) * DAY, max(days))
    stored.preload(everyone, nights, nights)
    return [
        Standing(
            who,
            day,
            daily.without_notes(who, [*readiness.KEYS, "form"], Span.ending(day, TREND_DAYS), day),
            statuses(who),
        )
        for who, day in zip(everyone, days, strict=True)
    ]
