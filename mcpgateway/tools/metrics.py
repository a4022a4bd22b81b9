from collections.abc import Sequence

from mcpgateway import results
from mcpgateway.parameters import ATHLETE, BUCKET, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.tables import daily_table
from wearables.access import Authorised
from wearables.days import Span
from wearables.errors import UserError
from wearables.metrics import CATALOGUE, CUSTOM_PREFIX, FITNESS, metric_for
from wearables.queries import catalogue, daily, status
from wearables.queries.gaps import Provenance
from wearables.text import quoted, suggestion

METRICS = Parameter("metrics", "array", "Column keys, like total_h, avg_hrv")


def known_keys(who: Authorised, asked: list[str]) -> list[str]:
    known = {key.lower(): key for key, metric in CATALOGUE.items() if metric.is_listed}
    if any(key.lower() not in known for key in asked):
        custom = [key for key in daily.inventory(who) if key.startswith(CUSTOM_PREFIX)]
        known = {name.lower(): key for key in custom for name in (key, key.removeprefix(CUSTOM_PREFIX))} | known
    for key in map(str.lower, asked):
        if key not in known:
            containing = [each for each in CATALOGUE if key in each.split("_")][:4]
            hint = f" Did you mean {' or '.join(containing)}?" if containing else suggestion(key, known)
            raise UserError(f"Unknown metric {quoted(key)}: call get_metrics with no metrics to list them.{hint}")
        if (category := metric_for(known[key]).needs_category) and category not in who.categories:
            raise UserError(f"{key} needs the '{category}' category: connect again with it allowed.")
    return list(dict.fromkeys(known[key.lower()] for key in asked))


def span_for(call: Call, keys: Sequence[str]) -> Span:
    """Only fitness reaches into the future."""
    return call.span if set(keys) & set(FITNESS) else call.past_span


@tool("Metrics", ATHLETE, METRICS, *date_range(30), BUCKET)
def get_metrics(call: Call) -> Result:
    """Use to set any daily metrics side by side, with statistics, such as sleep_debt_h, sleep_regularity, hrv_7d or
    monotony. Without metrics, lists those that the athlete has."""
    if not call["metrics"]:
        return _available(call.who)
    keys = known_keys(call.who, call["metrics"])
    return daily_table(call.who, catalogue.load(call.who, keys, span_for(call, keys)), call["bucket"])


def _available(who: Authorised) -> Result:
    rows = [
        [key, metric_for(key).label, metric_for(key).unit, len(days), days[0], days[-1]]
        for key, days in catalogue.inventory(who).items()
    ]
    provenance = Provenance([connection.source for connection in who.connections])
    for each in status.statuses(who):
        provenance.notes += each.problems
        if each.state == "syncing":
            provenance.notes.append(f"{each.connection.label} history is still syncing.")
    if not who.all_connections:
        provenance.notes.append("No source is connected: get_status says what to run.")
    return results.answer(who, results.table(("metric", "meaning", "unit", "days", "first", "last"), rows), provenance)
