from mcpgateway.parameters import ATHLETE, BUCKET, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.tables import daily_table
from wearables.basics.errors import UserError
from wearables.providers.intervals.normalize.wellness import METRICS
from wearables.queries import daily, roles

# These have tools of their own, or can be worked out from the other columns.
ELSEWHERE = ("form_pct", "ramp_rate", "eftp_w", "steps", "floors", "spo2_avg", "avg_breath", "avg_hr", "vo2_max")
WELLNESS = ("ctl", "atl", "form", "load", "avg_hrv", "lowest_hr", *(key for key in METRICS if key not in ELSEWHERE))


@tool("Wellness", ATHLETE, *date_range(30), BUCKET)
def get_wellness(call: Call) -> Result:
    """Use for daily fitness (ctl), fatigue (atl), form and load beside HRV, resting heart rate, sleep, weight, own
    ratings and custom fields. Future dates are projections."""
    if not roles.fitness_keeper(call.who.connections):
        raise UserError(daily.no_source(call.who, ["ctl"]))
    loaded = daily.load(call.who, list(dict.fromkeys(WELLNESS)), call.span, with_custom=True)
    return daily_table(call.who, loaded, call["bucket"], name_empty=False)
