"""How far back an athlete's records go."""

from datetime import date

from django.db.models import Max, Min

from wearables.access import Authorised
from wearables.models import Activity, DailyMetrics
from wearables.providers.registry import providers
from wearables.queries import readiness, roles, status


def first_day(who: Authorised) -> date:
    firsts = [
        model.objects.filter(connection__in=who.connections).aggregate(day=Min("day"))["day"]
        for model in (Activity, DailyMetrics)
    ]
    return min([who.athlete.today(), *filter(None, firsts)])


def last_day(who: Authorised) -> date:
    """Of sleep, HRV or an activity. Fitness does not count, since it goes on fading for years after the last one."""
    today = who.athlete.today()
    measured = DailyMetrics.objects.filter(values__has_any_keys=["total_h", "avg_hrv", "hrv_sdnn"])
    lasts = [
        rows.filter(connection__in=who.connections, day__lte=today)
        .order_by("-day")
        .values_list("day", flat=True)
        .first()
        for rows in (Activity.objects.all(), measured)
    ]
    return max(filter(None, lasts), default=today)


def has_nights(who: Authorised) -> bool:
    """A source that only passes nights on counts once it has passed one."""
    sources = roles.connections(who, "nights")
    # Whether withheld nights exist is not to be told.
    if not sources or roles.devices(who) or any(map(who.is_withheld, providers())):
        return bool(sources)
    return DailyMetrics.objects.filter(connection__in=sources, values__has_any_keys=readiness.KEYS).exists()


def last_device_nights(everyone: list[Authorised], *, until: date) -> dict[int, date]:
    """By the athlete's id."""
    devices = [each for who in everyone for each in roles.devices(who)]
    nights = DailyMetrics.objects.filter(connection__in=devices, day__lte=until, values__has_key="total_h")
    return dict(nights.values_list("connection__athlete").annotate(Max("day"))) if devices else {}


def unfinished_notes(who: Authorised) -> list[str]:
    return [
        f"{each.connection.label} history is still syncing, so earlier records may be missing."
        for each in status.statuses(who)
        if each.state == "syncing"
    ]
