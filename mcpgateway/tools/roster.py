from dataclasses import replace
from datetime import date

from mcpgateway import results, squad
from mcpgateway.chat import payload
from mcpgateway.dates import read_period
from mcpgateway.parameters import DATE, OFFSET, SPORT_TYPE, Parameter
from mcpgateway.registry import Call, Result, Viewed, tool
from mcpgateway.results import rounded
from mcpgateway.verdicts import weekly_hrv
from wearables.access import Authorised
from wearables.analysis.shown import shown
from wearables.basics.errors import UserError
from wearables.queries import remedies
from wearables.queries.roster import Standing, standings

NOTE = (
    "A flag is several signals worse than the athlete's own usual range, one on two nights running, or a week with "
    "flagged nights and low hrv_7d; it is no diagnosis. recovery adds marks, sleep debt and form. Sessions are the 7 "
    "days before. Form counts completed load. explain_day has the detail."
)


@tool(
    "Roster",
    replace(DATE, description="Or like last week", aliases=("end_date",)),
    Parameter("days_back", "integer", bounds=(1, 366)),
    Parameter("start_date"),
    Parameter("metrics", "array"),
    replace(SPORT_TYPE, description=""),
    OFFSET,
)
def get_roster(call: Call) -> Viewed:
    """Use for "who needs me?": a row per athlete, neediest first, with reasons, last night, 7-night HRV against
    normal, and form. With days_back or metrics, a report: the period against the one before, and plan done."""
    everyone, text = call.access.everyone(), call["date"] or "today"
    latest = max(who.athlete.today() for who in everyone)
    asked = read_period("date", text, latest)
    if asked.start > latest:
        raise UserError(f"That date is in the future: today is {latest} at the latest.")
    if asked.days > 1 or call.sent - {"date", "offset"}:
        return squad.report(call, everyone)

    def day_for(who: Authorised) -> date:
        today = who.athlete.today()
        return min(read_period("date", text, today).end, today)

    found, offset = standings(everyone, day_for), call["offset"] or 0
    table = results.table_of([_record(standing) for standing in found[offset:]])
    page = results.paged(table | {"notes": [NOTE]}, "rows", table["rows"], matched=len(found), offset=offset)
    return Viewed(page, {"trends": payload.trends(found[offset : offset + len(page["rows"])])})


def _record(standing: Standing) -> Result:
    night, history = standing.night, standing.history
    signals = {signal.name: signal for signal in night.signals} if night else {}
    hrv, sleep = signals.get("HRV"), signals.get("sleep")
    synced = [status.synced_at for status in standing.connections if status.synced_at]
    context = standing.context + (["HRV is SDNN"] if hrv is not None and hrv.metric.key == "hrv_sdnn" else [])
    return {
        **squad.headline(standing, context),
        "stayed_normal": ", ".join(night.normal) if night else None,
        "night": standing.latest_night,
        "total_h": shown(sleep.metric, sleep.value) if sleep else None,
        "hrv_ms": rounded(hrv.value) if hrv else None,
        "usual_hrv_ms": rounded(hrv.baseline.usual) if hrv and hrv.baseline else None,
        **weekly_hrv(standing.verdict.hrv if night else None),
        **{key: rounded(history.number(key, standing.day), 1) for key in ("ctl", "atl", "form")},
        "form_pct": rounded(history.number("form_pct", standing.day)),
        "sessions_planned": len(standing.sessions) or None,
        "missed": standing.sessions.count("missed") if standing.sessions else None,
        "unknown": standing.sessions.count("unknown") or None,
        "synced_ago": remedies.age(min(synced)) if synced else "never",
    }
