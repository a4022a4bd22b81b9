from mcpgateway import results
from mcpgateway.parameters import ATHLETE, BUCKET, Parameter, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.tables import daily_table
from wearables.access import Authorised
from wearables.errors import UserError
from wearables.metrics import CATALOGUE
from wearables.queries import daily, status
from wearables.queries.gaps import Provenance
from wearables.text import quoted, suggestion

METRICS = Parameter("metrics", "array", "Column keys, like total_h, avg_hrv")


def known_keys(asked: list[str]) -> list[str]:
    keys = list(dict.fromkeys(key.lower() for key in asked))
    for key in keys:
        if key not in CATALOGUE:
            containing = [known for known in CATALOGUE if key in known.split("_")][:4]
            hint = f" Did you mean {' or '.join(containing)}?" if containing else suggestion(key, CATALOGUE)
            raise UserError(f"Unknown metric {quoted(key)}: call get_metrics with no metrics to list them.{hint}")
    return keys


@tool("Metrics", ATHLETE, METRICS, *date_range(30), BUCKET)
def get_metrics(call: Call) -> Result:
    """Use to set any daily metrics side by side, with statistics. Without metrics, lists those that the
    athlete has."""
    if not call["metrics"]:
        return _available(call.who)
    return daily_table(call.who, daily.load(call.who, known_keys(call["metrics"]), call.past_span), call["bucket"])


def _available(who: Authorised) -> Result:
    rows = [
        [key, CATALOGUE[key].label, CATALOGUE[key].unit, len(days), days[0], days[-1]]
        for key, days in daily.inventory(who).items()
    ]
    provenance = Provenance([connection.source for connection in who.connections])
    for each in status.statuses(who):
        provenance.notes += each.problems
        if each.state == "syncing":
            provenance.notes.append(f"{each.connection.label} history is still syncing.")
    if not who.all_connections:
        provenance.notes.append("No source is connected: get_status says what to run.")
    return results.answer(who, results.table(("metric", "meaning", "unit", "days", "first", "last"), rows), provenance)
