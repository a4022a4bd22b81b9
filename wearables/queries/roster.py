"""Where each athlete stands, in the same few queries however many there are. Pages and `get_roster` share it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from django.utils import timezone

from wearables.access import Authorised
from wearables.basics.days import DAY, Span
from wearables.basics.text import counted
from wearables.models import Connection
from wearables.providers.registry import provider_of
from wearables.queries import activities, daily, events, extent, marks, own_fitness, readiness, remedies, roles, stored
from wearables.queries.series import Daily
from wearables.queries.status import SILENT_AFTER_DAYS, ConnectionStatus, statuses
from wearables.queries.verdict import DAY_KEYS, Verdict, verdict_on
from wearables.sync import demand

WEEK_DAYS = 7
KEYS = (*readiness.HISTORY_KEYS, "ctl", "atl", *DAY_KEYS)


@dataclass(frozen=True, order=True)
class Reason:
    weight: int
    text: str


@dataclass(frozen=True)
class Standing:
    who: Authorised
    day: date
    history: Daily
    connections: list[ConnectionStatus]
    plan_days: Span
    earlier_night: date | None = None
    """A device's last before `history`. Looked up only where that holds no night."""

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_on(self.who, self.day, self.history, self.history)

    @property
    def latest_night(self) -> date | None:
        return self.verdict.latest_night

    @property
    def latest_signals(self) -> list[readiness.Signal]:
        """Of `latest_night`, however old."""
        latest = self.latest_night
        return readiness.signals_on(latest, readiness.as_preferred(self.who, self.history)) if latest else []

    @cached_property
    def night(self) -> readiness.Night | None:
        """The latest, unless it is too old to say anything about now."""
        return next((night for night in reversed(self.verdict.nights[-SILENT_AFTER_DAYS:]) if night.is_recorded), None)

    @property
    def has_nights(self) -> bool:
        return self.latest_night is not None or extent.has_nights(self.who)

    @property
    def is_flagged(self) -> bool | None:
        night = self.night
        return self.verdict.is_bad_week or (night.assessment.is_flagged if night and night.is_judged else None)

    def planned(self, span: Span) -> list[events.Entry]:
        training = roles.best(self.who, "calendar")
        return [entry for entry in events.entries(self.who, training, span) if entry.outcome] if training else []

    @cached_property
    def sessions(self) -> list[str]:
        """The outcomes of those planned on `plan_days`."""
        return [str(entry.outcome) for entry in self.planned(self.plan_days)]

    @property
    def context(self) -> list[str]:
        """What is worth knowing, and no reason for attention."""
        night, verdict = self.night, self.verdict
        found = [night.finding] if night and night.finding and not night.assessment.is_flagged else []
        if found and night and night.may_be_cycle:
            found.append("may be the cycle")
        if night and night.also_unusual:
            found.append(night.also_unusual)
        if verdict.week_finding and not verdict.is_bad_week:
            found.append(verdict.week_finding)
        found += verdict.lesser_signs
        if night is not None and not any(signal.baseline for signal in night.signals):
            found.append("no baseline yet" + (f": {verdict.device_change}" if verdict.device_change else ""))
        week = Span.ending(self.day, WEEK_DAYS)
        if verdict.form is not None and (lacking := activities.beyond_the_load(self.who, week)):
            found.append(f"form may lack {lacking}")
        found += own_fitness.doubts(self.who, self.day) if verdict.form is not None else []
        glitches = [key for key, each in self.history.series.items() if any(day in week for day in each.impossible)]
        return found + ([f"impossible {', '.join(glitches)} left out"] if glitches else [])

    @cached_property
    def reasons(self) -> list[Reason]:
        """For attention, weightiest first."""
        verdict = self.verdict
        found = [Reason(80, words) for words in verdict.unwell]
        if self.night and self.night.assessment.is_flagged:
            cycle = "; may be the cycle" if self.night.may_be_cycle else ""
            found.append(Reason(100 + len(self.night.assessment.odd), self.night.finding + cycle))
        if verdict.is_bad_week:
            found.append(Reason(90, verdict.week_finding))
        found += self._silence()
        if missed := self.sessions.count("missed"):
            found.append(
                Reason(20 + 5 * min(missed, 5), f"missed {missed} of {counted(len(self.sessions), 'session')}")
            )
        if self.plan_days.days > WEEK_DAYS and (days := marks.unwell_days(self.who, self.plan_days)):
            found.append(Reason(15, f"unwell on {counted(days, 'day')} of the period"))
        if verdict.deep_fatigue:
            found.append(Reason(55, verdict.deep_fatigue))
        return sorted(found, reverse=True)

    def _silence(self) -> list[Reason]:
        if not self.connections:
            return [Reason(10, "no source is connected")]
        faults = {status.connection.provider: text for status in self.connections if (text := sync_fault(status))}
        sources = roles.connections(self.who, "nights")
        preferred = self.who.athlete.preferred_source
        wanted = {preferred} if preferred else {each.source for each in roles.devices(self.who)}
        heard = {signal.source for signal in self.latest_signals} & wanted
        source = next(iter([each for each in sources if each.source in heard] or sources), None)
        explains_silence = source.provider in faults if source and not provider_of(source).only_relays else bool(faults)
        broken = [Reason(60, f"sync broken: {text}") for text in faults.values()]
        return broken if explains_silence or source is None else broken + self._no_night(source)

    def _no_night(self, source: Connection) -> list[Reason]:
        provider = provider_of(source)
        if self.night or (provider.only_relays and not self.latest_night):
            return []
        if any(status.state == "syncing" for status in self.connections):
            return []
        latest = self.latest_night or self.earlier_night
        silence = f"no night since {latest}" if latest else "no night yet"
        if source.state == Connection.State.IMPORTED:
            return [Reason(50, f"{silence}: {provider.in_prose}'s data is imported from files, and does not sync")]
        if source.state == Connection.State.DISCONNECTED:
            return [Reason(50, f"{silence}: {source.label} is disconnected")]
        worn = provider.device or ("preferred device" if self.who.athlete.preferred_source else "device")
        return [Reason(50, f"{silence}, though the sync works: the {worn} is not worn, or its app not opened")]


def sync_fault(status: ConnectionStatus) -> str | None:
    label = status.connection.label
    if status.connection.is_only_history:
        return None
    if status.state in ("reconnect_needed", "retrying"):
        return f"{label}, {status.label.lower()}"
    if status.synced_at and timezone.now() - status.synced_at > remedies.STALE_AFTER:
        return f"{label} last synced {remedies.age(status.synced_at)} ago"
    failing = [home.name for _, home in daily.needs_of([status.connection], KEYS) if home.name in status.failing]
    return f"{label} fails to give {', '.join(failing)}" if failing else None


def standings(
    everyone: list[Authorised],
    day_for: Callable[[Authorised], date] | None = None,
    plan_days_for: Callable[[Authorised], Span] | None = None,
    shown: Span | None = None,
) -> list[Standing]:
    """Those most in need of attention first. By default it is today, and the plan is that of the week before.

    The rows that a chart of `shown` needs are kept in memory too, for a caller that goes on to draw one.
    """
    if not everyone:
        return []
    days = [day_for(who) if day_for else who.athlete.today() for who in everyone]
    nights = Span(min(days) - (readiness.HISTORY_DAYS + 1) * DAY, max(days))
    plan = Span(min(days) - WEEK_DAYS * DAY, max(days))
    training = plan.padded(events.PAIRED_WITHIN_DAYS)
    if shown:
        nights = Span(min(nights.start, shown.padded(readiness.HISTORY_DAYS).start), nights.end)
        training = Span(min(training.start, shown.padded(events.PAIRED_WITHIN_DAYS).start), training.end)
        plan = Span(min(plan.start, shown.start), plan.end)
    stored.preload(everyone, nights, training, plan)
    needs = [
        (who, daily.needs_of(who.connections, KEYS))
        for who, day in zip(everyone, days, strict=True)
        if who.for_assistant and day >= who.athlete.today() - DAY
    ]
    if demand.wait_for_recent(needs):
        stored.preload(everyone, nights, training, plan)
    found = [
        Standing(
            who,
            day,
            daily.without_notes(who, KEYS, Span.ending(day, readiness.HISTORY_DAYS), day),
            statuses(who),
            plan_days_for(who) if plan_days_for else Span.ending(day - DAY, WEEK_DAYS),
        )
        for who, day in zip(everyone, days, strict=True)
    ]
    earlier = extent.last_device_nights([each.who for each in found if each.latest_night is None], until=min(days))
    found = [
        replace(each, earlier_night=earlier[pk]) if (pk := each.who.athlete.pk) in earlier else each for each in found
    ]
    return sorted(found, key=_neediness)


def _neediness(standing: Standing) -> tuple[list[int], bool]:
    return [-reason.weight for reason in standing.reasons] + [0], standing.verdict.recovery != "watch"
