"""The daily tools: rows of a table over one query."""

from mcpgateway.parameters import ATHLETE, BUCKET, OFFSET, RAW, date_range
from mcpgateway.registry import Call, Result, Tool
from mcpgateway.tables import daily_table
from mcpgateway.tools import raw
from wearables.basics.errors import UserError
from wearables.metrics import READINESS_SCORES, SLEEP_SCORES
from wearables.queries import daily, stand_ins


def _tool(name: str, title: str, days: int, keys: tuple[str, ...], description: str, raw_keys: str = "") -> Tool:
    """With raw, it gives the records that hold `raw_keys`, or else the first of `keys`."""

    def run(call: Call) -> Result:
        if call["raw"]:
            return raw.of_metrics(call, raw_keys.split() or [keys[0]])
        if call["offset"]:
            raise UserError("offset pages through source records: add raw=true, or narrow the dates instead.")
        wanted = stand_ins.as_measured(call.who, keys)
        return daily_table(call.who, daily.load(call.who, wanted, call.past_span), call["bucket"])

    return Tool(name, title, description, (ATHLETE, *date_range(days), BUCKET, RAW, OFFSET), run)


SLEEP = (
    *("total_h", "deep_h", "rem_h", "light_h", "awake_h", "efficiency", "latency_min", "avg_hrv", "avg_hr"),
    *("lowest_hr", "avg_breath", "temp_deviation_c", "bedtime", "naps_h"),
)
SCORES = ("sleep_score", "readiness_score", "activity_score")

# fmt: off
TOOLS = (
    _tool("get_daily_summary", "Daily scores", 7, SCORES,
          "Sleep, readiness and activity scores (1-100) by day. Use for a quick overview.", " ".join(SCORES)),
    _tool("get_sleep", "Sleep", 7, SLEEP,
          "Use for how someone slept: hours, stages, HRV, heart rate, breathing, temperature, bedtime, naps. "
          "A night is dated by the day of waking, so last night is today."),
    _tool("get_sleep_score", "Sleep score", 7, ("sleep_score", *SLEEP_SCORES),
          "Use to see why a sleep score was high or low. Contributors are scores (1-100), not durations."),
    _tool("get_readiness", "Readiness", 7, ("readiness_score", "temp_deviation_c", *READINESS_SCORES),
          "Use for the device's readiness score and what drove it. Contributors are scores (1-100), not ms or bpm."),
    _tool("get_daily_activity", "Daily activity", 7, ("activity_score", "steps", "active_kcal", "total_kcal"),
          "Use for steps, calories and the activity score by day, not for single workouts."),
    _tool("get_heartrate", "Heart rate", 3, ("samples", "mean_bpm", "min_bpm", "max_bpm"),
          "Use for all-day heart rate by local day. For resting or overnight values use get_sleep."),
    _tool("get_spo2", "Blood oxygen", 7, ("spo2_avg", "breathing_disturbance_index"),
          "Use for blood oxygen and breathing disturbances in sleep. Only a nightly mean exists, no curve."),
    _tool("get_stress", "Stress", 7, ("stress_high_min", "recovery_high_min", "stress_summary", "resilience"),
          "Use for daytime stress and recovery, resilience and Body Battery.",
          "stress_high_min resilience"),
    _tool("get_heart_health", "Heart health", 30, ("cardiovascular_age", "vo2_max"),
          "Use for the device's estimates of cardiovascular age and VO2 max.", "cardiovascular_age vo2_max"),
)
# fmt: on
