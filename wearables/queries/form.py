"""Corrections to Intervals.icu's fitness values, which count every planned workout as done."""

from datetime import date

from wearables.access import Authorised
from wearables.analysis import fitness
from wearables.days import DAY, Span
from wearables.metrics import Value
from wearables.models import Activity, Connection, Event
from wearables.providers.intervals import shapes
from wearables.queries.series import Days
from wearables.queries.setup import profile_of

# Unless the athlete says otherwise, Intervals.icu counts these towards fatigue but not fitness.
FATIGUE_ONLY_SPORTS = ("WeightTraining", "Workout")


def from_completed_load(who: Authorised, connection: Connection, day: date) -> dict[str, Value]:
    """Upstream's own row for the day also counts workouts that are only planned."""
    earlier = dict(connection.days.filter(day__in=[day - DAY, day - 7 * DAY]).values_list("day", "values"))
    before = earlier.get(day - DAY, {})
    (activities,) = who.coverages(connection, ["activities"])
    if "ctl" not in before or "atl" not in before or not any(day in span for span in activities.fetched):
        return {}
    done = Activity.objects.filter(connection=connection, day=day, load__gt=0).values_list("sport", "load")
    ctl_load, atl_load = _weighted(connection, list(done))
    ctl_days, atl_days = _time_constants(connection, day)
    ctl, atl = fitness.step(before["ctl"], ctl_load, ctl_days), fitness.step(before["atl"], atl_load, atl_days)
    values: dict[str, Value] = {"ctl": ctl, "atl": atl, "form": ctl - atl, "load": atl_load}
    if (week_ago := earlier.get(day - 7 * DAY, {}).get("ctl")) is not None:
        values["ramp_rate"] = ctl - week_ago
    return values


def remove_hidden_workouts(connection: Connection, days: Days, today: date) -> None:
    """The model is linear, so their share of each projected day can be taken out exactly."""
    hidden = Event.objects.filter(connection=connection, hidden=True, start_day__gte=today, load__gt=0)
    sessions: dict[date, list[tuple[str, float | None]]] = {}
    for event in hidden.filter(paired_activity_id=""):
        sessions.setdefault(event.start_day, []).append((event.sport, event.load))
    if not sessions:
        return
    ctl_days, atl_days = _time_constants(connection, today)
    ctl = atl = 0.0
    history = {}
    for day in Span(today, max(days)):
        ctl_load, atl_load = _weighted(connection, sessions.get(day, []))
        history[day] = ctl = fitness.step(ctl, ctl_load, ctl_days)
        atl = fitness.step(atl, atl_load, atl_days)
        ramp = ctl - history.get(day - 7 * DAY, 0)
        for key, share in {"ctl": ctl, "atl": atl, "form": ctl - atl, "ramp_rate": ramp, "load": atl_load}.items():
            if day > today and isinstance(value := days.get(day, {}).get(key), int | float):
                days[day][key] = value - share


def _weighted(connection: Connection, sessions: list[tuple[str, float | None]]) -> tuple[float, float]:
    """What the sessions add to fitness, and to fatigue."""
    factors = {each.type: each for each in profile_of(connection).icu_type_settings} if sessions else {}
    ctl_load = atl_load = 0.0
    for sport, load in sessions:
        own = factors.get(sport, shapes.TypeSetting())
        ctl_load += (load or 0) * (float(sport not in FATIGUE_ONLY_SPORTS) if own.ctlFactor is None else own.ctlFactor)
        atl_load += (load or 0) * (1 if own.atlFactor is None else own.atlFactor)
    return ctl_load, atl_load


def _time_constants(connection: Connection, day: date) -> tuple[float, float]:
    changes = Event.objects.filter(connection=connection, category="FITNESS_DAYS", start_day__lte=day)
    latest = changes.select_related("document").order_by("-start_day").first()
    if latest is None:
        return fitness.CTL_DAYS, fitness.ATL_DAYS
    event = shapes.Event.model_validate(latest.document.payload)
    return max(event.ctl_days or fitness.CTL_DAYS, 1), max(event.atl_days or fitness.ATL_DAYS, 1)
