from datetime import date

from wearables.access import Authorised
from wearables.analysis.phases import PLAUSIBLE_LENGTHS, luteal_days
from wearables.basics.days import DAY, Span
from wearables.providers.registry import provider_of
from wearables.queries import journal, roles, stored, tags

PERIOD_TAGS = ("period", "menstruation", "menses")
LEAD_IN_DAYS = PLAUSIBLE_LENGTHS.stop


def luteal(who: Authorised, span: Span) -> dict[date, bool]:
    """Whether each day with a known phase is luteal. Empty unless the cycle is granted."""
    if "cycle" not in who.categories:
        return {}
    around = Span(span.start - LEAD_IN_DAYS * DAY, span.end)
    logged: list[tags.Logged] = list(journal.entries(who, around))
    logged += [tag for each in roles.connections(who, "tags") for tag in stored.tags(who, each, around)]
    phases = {
        day: phase
        for each in who.connections
        if provider_of(each).collection_of("menstrual_phase")
        for day, row in stored.days(who, each, around).items()
        if (phase := row.get("menstrual_phase")) not in (None, "NONE")
    }
    period_days = [tag.start_day for tag in logged if tag.name.lower() in PERIOD_TAGS]
    period_days += [day for day, phase in phases.items() if phase == "PERIOD"]
    stated = {day: phase == "LUTEAL" for day, phase in phases.items()}
    return {day: is_luteal for day, is_luteal in (luteal_days(period_days) | stated).items() if day in span}
