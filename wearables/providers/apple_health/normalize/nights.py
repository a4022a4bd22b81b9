"""Each device's nights, made of nothing but its own records."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime
from statistics import fmean
from zoneinfo import ZoneInfo

from wearables.analysis.nights import SHORTEST_NIGHT_S, TIMING, NightRecord, Sleep, StageSpan, timing
from wearables.basics.days import DAY
from wearables.metrics import guest_key
from wearables.providers.apple_health.normalize import placing
from wearables.providers.apple_health.normalize.course import ASLEEP, STAGES, seconds_in
from wearables.providers.apple_health.normalize.placing import Device, Placed, Reading, Sleeps
from wearables.providers.apple_health.shapes import State
from wearables.providers.records import Payload, Values

VITALS = {"sdnn": "hrv_sdnn", "breath": "avg_breath", "spo2": "spo2_avg", "temperature": "skin_temp_c"}
METRICS = (
    *(*TIMING, "deep_h", "rem_h", "light_h", "awake_h", "in_bed_h", "efficiency", "avg_hr", "lowest_hr"),
    *(*VITALS.values(), "daytime_sdnn", "temp_deviation_c"),
)
# Where a device recorded no sleep, its readings from midnight until this hour stand for the night's.
MORNING_H = 8
# Of the time asleep. With less, the stages' totals would pass for a poor night's.
LEAST_STAGED = 0.8
SPOT_READINGS = "HRV is SDNN, from spot readings of about a minute, so one night's mean rests on few of them."


def daily(payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    found: dict[date, Values] = defaultdict(dict)
    for guest, device in placing.by_guest(payloads, zone).items():
        sleeps = placing.sleeps_by_day(device.stays)
        for day, values in (*((day, _sleep(each, day)) for day, each in sleeps.items()), *_vitals(device, sleeps)):
            found[day] |= {guest_key(key, guest): value for key, value in values.items()}
    return found


def night_record(payloads: list[Payload], zone: ZoneInfo, day: date, guest: str) -> NightRecord:
    """`payloads` are those of the day and its neighbours."""
    device = placing.by_guest(payloads, zone)[guest]
    sleeps = placing.sleeps_by_day(device.stays)[day]
    parts = [_in_full(part, device.readings["sdnn"]) for part in sleeps.night]
    notes = [SPOT_READINGS] if any(part.hrv_ms for part in parts) else []
    if any(part.stages for part in parts) and (unstaged_s := _seconds(sleeps.night, "asleep")) >= 60:
        notes.append(f"{unstaged_s // 60} min of the sleep have no stage.")
    main = max(parts, key=lambda part: part.asleep_s or 0, default=None)
    return NightRecord(parts, main, _in_outline(sleeps.naps), "sdnn", tuple(notes))


def _in_outline(stays: list[Placed]) -> list[Sleep]:
    return [Sleep(each.start, each.end, each.asleep_s, [], {}, {}) for each in sorted(stays, key=lambda e: e.in_bed)]


def _in_full(part: Placed, sdnn: list[Reading]) -> Sleep:
    def after(seconds: int) -> datetime:
        return datetime.fromtimestamp(part.stay.start + seconds, UTC)

    stages, since = [], 0
    for state, seconds in part.stay.course:
        if state in ("deep", "light", "rem", "awake"):
            stages.append(StageSpan(after(since), after(since + seconds), state))
        since += seconds
    first, last = part.asleep
    hrv = {each.at.astimezone(UTC): each.value for each in sdnn if first <= each.second <= last}
    pulse = {after(60 * minute): bpm for minute, bpm in (part.stay.pulse.curve if part.stay.pulse else [])}
    is_staged = seconds_in(part.stay.course, *STAGES)
    return Sleep(part.start, part.end, part.asleep_s, stages if is_staged else [], dict(sorted(hrv.items())), pulse)


def _seconds(stays: list[Placed], *states: State) -> int:
    return sum(seconds_in(each.stay.course, *states) for each in stays)


def _sleep(sleeps: Sleeps, day: date) -> Values:
    night = sleeps.night
    values = timing(NightRecord(_in_outline(night), None, _in_outline(sleeps.naps)), day)
    if not night:
        in_bed_s = _seconds(sleeps.only_in_bed, "in_bed")
        return values | ({"in_bed_h": in_bed_s / 3600} if in_bed_s >= SHORTEST_NIGHT_S else {})
    asleep_s, in_bed_s = _seconds(night, *ASLEEP), sum(part.in_bed[1] - part.in_bed[0] for part in night)
    is_staged = _seconds(night, *STAGES) >= LEAST_STAGED * asleep_s
    if is_staged:
        values |= {f"{stage}_h": _seconds(night, stage) / 3600 for stage in STAGES}
    if is_staged or _seconds(night, "awake"):
        values["awake_h"] = _seconds(night, "awake") / 3600
    # A bare span of sleep does not say that there was no waking.
    if is_staged or _seconds(night, "awake", "in_bed"):
        values |= {"in_bed_h": in_bed_s / 3600, "efficiency": 100 * asleep_s / in_bed_s}
    if pulses := [part.stay.pulse for part in night if part.stay.pulse]:
        values["avg_hr"] = fmean([each.mean for each in pulses], [each.count for each in pulses])
        values["lowest_hr"] = min(each.lowest for each in pulses)
    return values


def _vitals(device: Device, sleeps: dict[date, Sleeps]) -> Iterator[tuple[date, Values]]:
    for kind, key in VITALS.items():
        # Other makers give a whole night's breathing or oxygen at the moment of getting up.
        nights = {
            day: [part.asleep if kind == "sdnn" else part.in_bed for part in each.night]
            for day, each in sleeps.items()
            if each.night
        }
        found: dict[tuple[date, str], list[float]] = defaultdict(list)
        for reading in device.readings[kind]:
            if day := _night_with(reading, nights, is_nightly=kind == "temperature"):
                found[day, key].append(reading.value)
            elif kind == "sdnn":
                found[reading.at.date(), "daytime_sdnn"].append(reading.value)
        for (day, name), values in found.items():
            yield day, {name: fmean(values)}


def _night_with(reading: Reading, nights: dict[date, list[tuple[int, int]]], *, is_nightly: bool) -> date | None:
    today = reading.at.date()
    for day in (today, today + DAY, today - DAY):
        if any(first <= reading.second <= last for first, last in nights.get(day, ())):
            return day
    if is_nightly:
        return placing.night_of(reading.at)
    return today if today not in nights and reading.at.hour < MORNING_H else None
