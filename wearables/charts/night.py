"""One night: its stages, with the curves of HRV and heart rate."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, tzinfo

from wearables.analysis import course
from wearables.analysis.nights import NightRecord, Stage
from wearables.basics.figures import rounded
from wearables.charts import scales
from wearables.charts.description import Chart, Colour, Layer, Panel, Values

STEP = timedelta(minutes=5)
# From the bottom up.
STAGES: dict[Stage, str] = {"deep": "Deep", "light": "Light", "rem": "REM", "awake": "Awake"}
# Readings that are mostly further apart are spot checks, and a line would invent what lies between.
LEAST_SHARE_FOR_A_LINE = 0.5


def night_chart(record: NightRecord, zone: tzinfo, device: str) -> Chart | None:
    """None where only totals are known."""
    if not record.parts:
        return None
    start = record.parts[0].start.astimezone(UTC)
    start -= timedelta(seconds=start.timestamp() % STEP.total_seconds())
    moments = [start + at * STEP for at in range(-((start - record.parts[-1].end) // STEP))]
    curves: list[tuple[str, str, Colour, dict[datetime, float]]] = [
        (f"HRV ({record.hrv_measure.upper()})", "ms", "green", _joined([part.hrv_ms for part in record.parts])),
        ("Heart rate", "bpm", "orange", _joined([part.heart_rate_bpm for part in record.parts])),
    ]
    panels = _stages(record, moments) + [
        scales.panel(title, unit, [_curve(title, colour, samples, moments)])
        for title, unit, colour, samples in curves
        if samples and moments
    ]
    if not panels:
        return None
    panels[0]["device"] = device
    local = [_local(moment, record, zone) for moment in moments]
    axis = scales.time_axis("Time", [f"{at:%H:%M}" for at in local], [3600 * at.hour + 60 * at.minute for at in local])
    title = f"the night that ended on {record.parts[-1].end:%Y-%m-%d}"
    return {"title": title, "axis": axis, "panels": panels, "marks": [], "notes": ["Each point is five minutes."]}


def _joined(curves: list[dict[datetime, float]]) -> dict[datetime, float]:
    return {moment: value for curve in curves for moment, value in curve.items()}


def _local(moment: datetime, record: NightRecord, zone: tzinfo) -> datetime:
    part = next((part for part in record.parts if moment < part.end), record.parts[-1])
    return moment.astimezone(course.clock_of(part, zone) or part.start.tzinfo)


def _curve(label: str, colour: Colour, samples: Mapping[datetime, float], moments: list[datetime]) -> Layer:
    means = course.thinned(samples, moments[0], STEP)
    is_line = sum(moment + STEP in means for moment in means) >= LEAST_SHARE_FOR_A_LINE * (len(means) - 1)
    values = [rounded(means.get(moment)) for moment in moments]
    return {"kind": "line" if is_line else "dots", "label": label, "colour": colour, "values": values}


def _stages(record: NightRecord, moments: list[datetime]) -> list[Panel]:
    spans = [span for part in record.parts for span in course.coarser(part.stages, STEP)]
    if not spans:
        return []
    levels = {stage: level for level, stage in enumerate(STAGES)}
    middles = [moment + STEP / 2 for moment in moments]
    values: Values = [
        next((levels[span.stage] for span in spans if span.start <= at < span.end), None) for at in middles
    ]
    panel = scales.panel("Stage", "", [{"kind": "stages", "label": "Stage", "colour": "blue", "values": values}])
    panel["bottom"], panel["top"], panel["ticks"] = -0.5, len(STAGES) - 0.5, list(enumerate(STAGES.values()))
    return [panel]
