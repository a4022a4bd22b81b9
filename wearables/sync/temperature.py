"""Absolute skin temperature as a deviation from the athlete's own, which is what can be compared."""

from collections import defaultdict
from datetime import date

from wearables import metrics
from wearables.analysis.baseline import WINDOW, deviations
from wearables.basics.days import Span
from wearables.models import Connection, DailyMetrics

ABSOLUTE, DEVIATION = "skin_temp_c", "temp_deviation_c"


def derive_deviations(connection: Connection, changed: Span) -> None:
    """Also for the later days whose baseline the changed ones are part of. Each device has its own."""
    rows = list(connection.days.filter(day__range=(changed.start - WINDOW, changed.end + WINDOW)))
    readings: dict[str, dict[date, float]] = defaultdict(dict)
    for row in rows:
        for key, value in row.values.items():
            if metrics.metric_key(key) == ABSOLUTE:
                readings[key.replace(ABSOLUTE, DEVIATION, 1)][row.day] = value
    found = {key: deviations(series) for key, series in readings.items()}
    altered = []
    for row in (row for row in rows if row.day >= changed.start):
        values = {key: value for key, value in row.values.items() if metrics.metric_key(key) != DEVIATION}
        values |= metrics.validated({key: series.get(row.day) for key, series in found.items()})
        if values != row.values:
            altered.append(DailyMetrics(connection_id=connection.pk, day=row.day, values=values))
    DailyMetrics.objects.bulk_create(
        altered, update_conflicts=True, unique_fields=["connection", "day"], update_fields=["values"]
    )
