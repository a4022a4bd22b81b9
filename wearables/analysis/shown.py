"""A metric's value as every result writes it, which is also what a filter compares."""

from wearables.analysis.summary import MINUTES_A_DAY
from wearables.basics.figures import rounded
from wearables.metrics import Metric, Value


def shown(metric: Metric, value: Value | None, extra_digits: int = 0) -> Value | None:
    if value is None or isinstance(value, str):
        return value
    if metric.aggregation == "clock":
        return time_of_day(value)
    return rounded(value, metric.precision + extra_digits)


def time_of_day(minutes: float) -> str:
    return "{:02}:{:02}".format(*divmod(round(minutes) % MINUTES_A_DAY, 60))
