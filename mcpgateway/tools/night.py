"""One night in full."""

from datetime import date, datetime, timedelta, tzinfo

from mcpgateway import results
from mcpgateway.chat import payload
from mcpgateway.parameters import ATHLETE, DATE
from mcpgateway.registry import Call, Result, Viewed, tool
from mcpgateway.results import rounded, scaled
from mcpgateway.tables import sources_of
from mcpgateway.tools.daily import SLEEP
from wearables.access import Authorised
from wearables.analysis import course
from wearables.analysis.nights import NightRecord, Sleep
from wearables.basics.days import Span
from wearables.charts.night import night_chart
from wearables.providers.registry import providers
from wearables.queries import charts, daily, one_day, readiness, stand_ins
from wearables.queries.gaps import Provenance

KEYS = (*SLEEP, "wake_time", "in_bed_h", "utc_offset_h")
MOST_BYTES = 3000
# Minutes to a step of the stages and of the curves. The first pair that fits is used.
STEPS_MIN = ((5, 15), (5, 20), (5, 30), (10, 30), (15, 30), (20, 60), (30, 60), (60, 120))
ONLY_TOTALS = "Only daily figures are known of this night: their source gives no stages or curves."
MINUTE = timedelta(minutes=1)


@tool("One night", ATHLETE, DATE)
def get_night(call: Call) -> Viewed:
    """Use to walk through one night, dated by waking: stages, HRV and pulse by the clock."""
    who, day = call.who, call.day
    loaded = daily.load(who, stand_ins.as_measured(who, KEYS), Span(day, day))
    filled = [series for series in loaded.series.values() if day in series.values]
    body: Result = {"date": day, **loaded.shown_on(day), **sources_of(filled)}
    record, provenance = one_day.night_record(who, day, loaded), loaded.provenance
    if record and record.naps:
        body["naps"] = results.table_of([_stay(nap) for nap in record.naps])
    extras: Result = {"labels": payload.labels(each.metric for each in filled if each.metric.key != "utc_offset_h")}
    if record and record.main:
        extras["chart"] = night_chart(record, who.athlete.zone, charts.devices_of(who, loaded.series["bedtime"]))
        return Viewed(_with_its_course(call, body, record, record.main, provenance), extras)
    has_totals = any(each.metric.key != "naps_h" for each in filled)
    return Viewed(results.answer(who, body, provenance, [ONLY_TOTALS if has_totals else _no_night(who, day)]), extras)


def _with_its_course(call: Call, body: Result, record: NightRecord, main: Sleep, provenance: Provenance) -> Result:
    who, zone = call.who, call.who.athlete.zone
    body |= _lowest_pulse(main, zone, body.get("lowest_hr"), provenance)
    if len(record.parts) > 1:
        body["parts"] = results.table_of([_stay(part) for part in record.parts])
    provenance.notes += (list(record.notes) or _lacking(record)) + _clock_changes(record, zone)
    for stage_min, curve_min in STEPS_MIN:
        stages, curves = _stages(record, zone, stage_min), _curves(record, zone, curve_min)
        result = results.answer(who, body | results.compact({"stages": stages, "curves": curves}), provenance)
        if stages:
            results.add_note(result, f"Stages are the main one of each {stage_min} min, so the totals are more exact.")
        if curves:
            results.add_note(result, f"Curves are means of {curve_min} min. Times are by the local clock.")
        if results.size(result) + results.size(call.notes) <= MOST_BYTES:
            break
    return result


def _no_night(who: Authorised, day: date) -> str:
    latest = readiness.latest_night(daily.without_notes(who, readiness.KEYS, Span.ending(day, readiness.HISTORY_DAYS)))
    readable = " that may be read" if any(map(who.is_withheld, providers())) else " that ended"
    return f"There is no night{readable} on {day}." + (f" The latest before it ended on {latest}." if latest else "")


def _clock(moment: datetime, sleep: Sleep, zone: tzinfo) -> str:
    return f"{moment.astimezone(course.clock_of(sleep, zone) or sleep.start.tzinfo):%H:%M}"


def _stay(sleep: Sleep) -> Result:
    return {
        "from": f"{sleep.start:%Y-%m-%dT%H:%M}",
        "to": f"{sleep.end:%Y-%m-%dT%H:%M}",
        "asleep_h": scaled(sleep.asleep_s, 3600, 2),
    }


def _stages(record: NightRecord, zone: tzinfo, minutes: int) -> Result | None:
    rows = [
        [_clock(span.start, part, zone), _clock(span.end, part, zone), span.stage]
        for part in record.parts
        for span in course.coarser(part.stages, minutes * MINUTE)
    ]
    return results.table(("from", "to", "stage"), rows) if rows else None


def _curves(record: NightRecord, zone: tzinfo, minutes: int) -> Result | None:
    rows = []
    for part in record.parts:
        hrv, pulse = (course.thinned(each, part.start, minutes * MINUTE) for each in (part.hrv_ms, part.heart_rate_bpm))
        rows += [
            [_clock(at, part, zone), rounded(hrv.get(at)), rounded(pulse.get(at))] for at in sorted({*hrv, *pulse})
        ]
    return results.table(("from", f"{record.hrv_measure}_ms", "hr_bpm"), rows) if rows else None


def _lowest_pulse(main: Sleep, zone: tzinfo, lowest_hr: float | None, provenance: Provenance) -> Result:
    if not main.heart_rate_bpm:
        return {}
    lowest = min(main.heart_rate_bpm.values())
    times = [_clock(at, main, zone) for at, bpm in main.heart_rate_bpm.items() if bpm == lowest]
    if len(times) > 1:
        provenance.notes.append(f"The pulse was at its lowest {len(times)} times, last at {times[-1]}.")
    if lowest_hr is not None and round(lowest) != lowest_hr:
        provenance.notes.append(f"lowest_hr_at is of the stored curve, whose lowest is {lowest:.0f} bpm.")
    return {"lowest_hr_at": times[0]}


def _lacking(record: NightRecord) -> list[str]:
    notes = []
    for part in record.parts:
        held = {"stages": part.stages, "HRV curve": part.hrv_ms, "heart-rate curve": part.heart_rate_bpm}
        if lacking := [name for name, values in held.items() if not values]:
            which = f"the part from {part.start:%H:%M}" if len(record.parts) > 1 else "this night"
            why = ": some exports hold only totals" if len(lacking) == len(held) else ""
            notes.append(f"The record of {which} has no {', no '.join(lacking)}{why}.")
    return notes


def _clock_changes(record: NightRecord, zone: tzinfo) -> list[str]:
    start, end = record.parts[0].start, record.parts[-1].end
    shift_h = ((end.utcoffset() or timedelta()) - (start.utcoffset() or timedelta())) / timedelta(hours=1)
    if shift_h:
        is_placed = all(course.clock_of(part, zone) for part in record.parts)
        times = "Times follow it" if is_placed else "Stages and curves keep the clock of bedtime"
        return [f"The local clock moved {shift_h:+g} h in this night. {times}; durations are true."]
    away_h = ((end.utcoffset() or timedelta()) - (end.astimezone(zone).utcoffset() or timedelta())) / timedelta(hours=1)
    return [f"The local clock was {away_h:+g} h from the athlete's own zone."] if away_h else []
