"""The thresholds that Intervals.icu had on each day, for activities that it never saw."""

from datetime import date

from wearables.access import Authorised
from wearables.analysis import loads
from wearables.analysis.sports import family
from wearables.basics.days import DAY, Span
from wearables.models import Activity, Connection
from wearables.providers.activities import Dated
from wearables.providers.intervals import shapes
from wearables.providers.intervals.queries import setup
from wearables.providers.registry import provider_of


def dated(who: Authorised, connection: Connection, span: Span) -> list[Dated]:
    """Each activity carries those of its day. Today's settings hold after a sport's last, and before its first."""
    rows = Activity.objects.filter(connection=connection, is_stub=False).order_by("start_local")
    last_days, earlier, wanted = {}, {}, []
    for pk, sport, day in rows.values_list("pk", "sport", "day"):
        last_days[family(sport)] = day
        if day < span.start:
            earlier[family(sport)] = pk
        elif day <= span.end:
            wanted.append(pk)
    found = []
    for group in setup.Sports.of(connection).groups:
        for kin in {"" if group.other else family(sport) for sport in group.types or [""]}:
            now = group.ftp, group.lthr, group.max_hr, group.threshold_pace
            found += [
                each for since in (date.min, last_days.get(kin, date.min) + DAY) for each in _of(kin, since, *now)
            ]
    for activity in rows.select_related("document").in_bulk([*earlier.values(), *wanted]).values():
        then = shapes.Activity.model_validate(activity.document.payload)
        found += _of(
            family(activity.sport), activity.day, then.icu_ftp, then.lthr, then.athlete_max_hr, then.threshold_pace
        )
    # It follows the resting heart rate that a ring sends.
    if not who.is_withheld(provider_of(connection).relays):
        resting = loads.plausible({"resting_hr": setup.profile_of(who, connection).icu_resting_hr})
        found += [Dated(name, "", date.min, value) for name, value in resting.items()]
    return found


def _of(
    kin: str, since: date, ftp: float | None, lthr: float | None, max_hr: float | None, speed: float | None
) -> list[Dated]:
    values = loads.plausible({"ftp": ftp, "threshold_hr": lthr, "max_hr": max_hr, "threshold_speed": speed})
    return [Dated(name, kin, since, value) for name, value in values.items()]
