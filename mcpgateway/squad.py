"""`get_roster` over a period."""

from statistics import mode

from mcpgateway import results, totals
from mcpgateway.chat import payload
from mcpgateway.dates import read_period, read_span
from mcpgateway.registry import Call, Result, Viewed
from mcpgateway.results import rounded
from mcpgateway.verdicts import weekly_hrv
from wearables.access import Authorised
from wearables.analysis.rolling import WEEK
from wearables.analysis.shown import shown
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.metrics import VOLUME, Metric, metric_for
from wearables.queries import periods, stand_ins
from wearables.queries.keys import known_keys
from wearables.queries.periods import Comparison, Periods, Report
from wearables.queries.roster import Standing, standings

WEEKLY_REPORT = ("moving_h", "load", "ctl", "total_h", "avg_hrv")
OF_A_SPORT = ("distance_km", "moving_h", "load", "sessions")
MOST_METRICS, MOST_DAYS = 12, 366
HOW = {"sum": "Totals", "mean": "Means", "clock": "Means", "last": "Last values", "min": "Lowest", "max": "Highest"}


def headline(standing: Standing, context: list[str]) -> Result:
    """How every row of the roster begins."""
    unready = [
        f"{s.connection.label} {s.label.lower()}"
        for s in standing.connections
        if s.state in ("syncing", "not_shared", "disconnected", "imported")
    ]
    invented = ["invented sandbox data"] if any(status.connection.sandbox for status in standing.connections) else []
    return {
        "athlete": standing.who.athlete.name,
        "day": standing.day,
        "recovery": standing.verdict.recovery,
        "flag": standing.is_flagged,
        "reasons": "; ".join(reason.text for reason in standing.reasons) or "none",
        "context": "; ".join(context + unready + invented),
    }


def report(call: Call, everyone: list[Authorised]) -> Viewed:
    sport, offset = call["sport_type"], call["offset"] or 0
    keys = _keys(everyone, call["metrics"]) if call["metrics"] else list(OF_A_SPORT if sport else WEEKLY_REPORT)
    own, each_ones = _periods(call, everyone), {who.athlete.pk: keys for who in everyone}
    if not call["metrics"]:
        each_ones = {who.athlete.pk: stand_ins.as_measured(who, keys) for who in everyone}
        keys = list(dict.fromkeys([*keys, *(key for measured in each_ones.values() for key in measured)]))
    usual = mode(own.values())
    if usual.measured.end >= min(who.athlete.today() for who in everyone) - DAY:
        periods.refresh(everyone, keys)
    found = standings(everyone, lambda who: own[who.athlete.pk].measured.end, lambda who: own[who.athlete.pk].summed)
    reports = [
        (each, periods.report(each.who, _granted(each.who, each_ones[pk]), own[pk], sport))
        for each, pk in ((each, each.who.athlete.pk) for each in found[offset:])
    ]
    metrics = [metric_for(key) for key in keys]
    if any("form_pct" in each.comparisons for _, each in reports) and "form_pct" not in keys:
        metrics.append(metric_for("form_pct"))
    head = {"period": results.period(usual.measured), "period_before": results.period(periods.before(usual.measured))}
    if usual.summed != usual.measured and usual.summed.days > 0:
        head["totals_period"] = results.period(usual.summed)
        head["totals_period_before"] = results.period(periods.before(usual.summed))
    table = results.table_of([_record(standing, each, metrics, usual) for standing, each in reports])
    body = head | table | {"notes": _notes(metrics, sport, [each for _, each in reports])}
    page = results.paged(body, "rows", table["rows"], matched=len(found), offset=offset)
    trends = payload.trends(found[offset : offset + len(page["rows"])])
    return Viewed(page, {"trends": trends, "labels": payload.labels(metrics)})


def _periods(call: Call, everyone: list[Authorised]) -> dict[int, Periods]:
    """Days back count from each athlete's today. A named period is the same days for all."""
    common = mode(who.athlete.today() for who in everyone)
    days_back, start, end = call["days_back"] or WEEK, call["start_date"], call["date"]
    is_rolling = not start and read_period("date", end or "today", common).days == 1
    fixed = read_span(common, days_back, start, end)
    if fixed.start > common:
        raise UserError(f"That range is in the future: today is {common}. For the plan ahead, use get_events.")
    if fixed.days > MOST_DAYS:
        raise UserError(f"That range has {fixed.days} days: pass at most {MOST_DAYS}, or use get_metrics.")
    if "days_back" in call.sent and fixed.days != days_back:
        call.notes.append(f"days_back is ignored, since the dates set the range: {fixed}.")

    def of(who: Authorised) -> Periods:
        today = who.athlete.today()
        if is_rolling:
            last = min(read_period("date", end or "today", today).end, today)
            return Periods.of(Span.ending(last, days_back), today, is_rolling=True)
        return Periods.of(fixed, today, is_rolling=False)

    return {who.athlete.pk: of(who) for who in everyone}


def _keys(everyone: list[Authorised], asked: list[str]) -> list[str]:
    """A custom field, or one that needs a category, may be only some athletes'."""
    if len(asked) > MOST_METRICS:
        raise UserError(f"metrics has too many entries: pass at most {MOST_METRICS}.")
    keys = []
    for word in asked:
        for who in everyone:
            try:
                keys += known_keys(who, [word])
                break
            except UserError:
                if who is everyone[-1]:
                    raise
    return list(dict.fromkeys(keys))


def _granted(who: Authorised, keys: list[str]) -> list[str]:
    return [key for key in keys if metric_for(key).needs_category in ("", *who.categories)]


def _record(standing: Standing, found: Report, metrics: list[Metric], usual: Periods) -> Result:
    caveats = list(found.caveats)
    if found.periods != usual and found.periods.measured.days > 0:
        caveats.insert(0, f"own period {found.periods.measured}")
    so_far = [f"{key} {shown(c.metric, c.today_so_far)}" for key, c in found.comparisons.items() if c.today_so_far]
    if so_far:
        caveats.append(f"today so far, not in totals: {', '.join(so_far)}")
    record = headline(standing, standing.context) | weekly_hrv(standing.verdict.hrv if standing.night else None)
    for metric in metrics:
        record |= _columns(metric, found.comparisons.get(metric.key))
    return record | {
        "flagged_nights": found.flagged_nights or None,
        "planned": found.outcomes.total() if found.periods.summed.days > 0 else None,
        "done": found.outcomes["done"] if found.outcomes else None,
        "missed": found.outcomes["missed"] if found.outcomes else None,
        "unknown": found.outcomes["unknown"] or None,
        "done_pct": totals.done_pct(found.outcomes),
        "caveats": "; ".join(caveats),
    }


def _columns(metric: Metric, found: Comparison | None) -> Result:
    key, is_clock = metric.key, metric.aggregation == "clock"
    # As in the statistics of get_metrics.
    finer = int(metric.precision == 0 and metric.aggregation == "mean")
    columns = {
        key: found and shown(metric, found.now.value, finer),
        f"{key}_before": found and shown(metric, found.before.value, finer),
        f"{key}_change{'_min' if is_clock else ''}": found and rounded(found.change, metric.precision + finer),
    }
    if metric.aggregation == "sum" or metric.log_scale:
        columns[f"{key}_change_pct"] = found and rounded(found.change_pct)
    return columns


def _notes(metrics: list[Metric], sport: str | None, reports: list[Report]) -> list[str]:
    groups = {how: [m.key for m in metrics if HOW[m.aggregation] == how] for how in HOW.values()}
    notes = [" ".join(f"{how}: {', '.join(keys)}." for how, keys in groups.items() if keys)]
    if any(each.periods.summed != each.periods.measured for each in reports):
        notes.append("Totals and the plan count whole days, so they end yesterday.")
    days = max(each.periods.summed.days for each in reports) if reports else 0
    if groups["Totals"] and days > WEEK and days % WEEK:
        notes.append("The two periods hold different weekdays, which alone moves totals: whole weeks compare fairly.")
    notes.append(
        "A change is no test, and the period before may have been an easy one. None is given where too few days are "
        "known, and such a total is too low. recovery, flag and hrv_7d are as of day; a flag is no diagnosis."
    )
    if sport:
        whole = ", ".join(metric.key for metric in metrics if metric.key not in VOLUME)
        notes.append(
            f"sport_type narrows the plan and the totals of training, not {whole and f'{whole} or '}reasons. "
            "They are unknown for an athlete who has no activity of that type, such as Ride, Run or Swim."
        )
    return notes
