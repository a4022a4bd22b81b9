"""What the athlete or their coach has said themselves: sick, injured, the ring's rest mode, or a tag of illness."""

import re
from dataclasses import dataclass
from datetime import date

from wearables.access import Authorised
from wearables.basics.days import DAY, Span
from wearables.providers.registry import provider_of
from wearables.queries import events, gaps, journal, roles, stored, tags

# The whole name must match: "cold shower", "flu shot" and "sick child" say nothing of the athlete's health.
UNWELL_TAG = re.compile(
    r"(?:(?:feeling|feel|felt|still|got|have|a|the|bad|mild|common|head|chest|stomach) )*"
    r"(?:sick(?:ness)?|ill(?:ness)?|unwell|cold|flu|influenza|fever(?:ish)?|covid(?:[ -]?19)?|infection|virus|bug"
    r"|cough(?:ing)?|sore throat|food poisoning|vomiting|diarrho?ea|injur(?:y|ed))(?: (?:day|today|symptoms))?"
)


@dataclass(frozen=True)
class Mark:
    kind: str
    """SICK, INJURED, REST_MODE or TAG."""
    name: str
    first_day: date
    last_day: date | None
    is_told_next_morning: bool = False
    """WHOOP's journal asks about yesterday, so this is the latest that can be known on the morning after."""

    @property
    def words(self) -> str:
        """Never someone's free text: a tag's name is one of the few that `UNWELL_TAG` knows."""
        return f"tagged {self.name}" if self.kind == "TAG" else f"marked {self.kind.lower().replace('_', ' ')}"

    def covers(self, day: date) -> bool:
        return self.is_on(day) or (self.is_told_next_morning and self.is_on(day - DAY))

    def is_on(self, day: date) -> bool:
        return self.first_day <= day <= (self.last_day or day)


def unwell_in(who: Authorised, span: Span) -> list[Mark]:
    marks = []
    for training in roles.connections(who, "calendar"):
        marks += [
            Mark(event.category, event.name, event.start_day, event.end_day)
            for event in events.visible_in(who, training, span)
            if event.category in events.UNWELL
        ]
    for connection in roles.connections(who, "tags"):
        is_answered = any(each.is_answered for each in provider_of(connection).in_role("tags"))
        for tag in sorted(stored.tags(who, connection, span), key=lambda tag: (tag.start_day, tag.name)):
            if tag.kind == "rest_mode":
                marks.append(Mark("REST_MODE", "", tag.start_day, tag.end_day))
            elif name := _ailment(who, tag):
                marks.append(Mark("TAG", name, tag.start_day, tag.end_day, is_answered))
    for entry in journal.entries(who, span):
        if name := _ailment(who, entry):
            marks.append(Mark("TAG", name, entry.start_day, entry.end_day))
    return marks


def unwell_days(who: Authorised, span: Span) -> int:
    found = unwell_in(who, span)
    return sum(any(mark.is_on(day) for mark in found) for day in span)


def _ailment(who: Authorised, tag: tags.Logged) -> str | None:
    # A tag that is only text is named "note".
    words = (tags.comment_of(who, tag) if tag.name == "note" else tag.name).lower().strip(" .!")
    return words if tag.kind == "tag" and not tag.about_cycle and UNWELL_TAG.fullmatch(words) else None


def refreshed(who: Authorised, span: Span) -> gaps.Provenance:
    """Brings the marks up to date, and says where some may be missing."""
    needs = [
        (each, home)
        for each in who.connections
        for home in provider_of(each).collections.values()
        if home.may_mark_unwell
    ]
    return gaps.explain_all(who, needs, span)
