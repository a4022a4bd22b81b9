"""Charts of daily series."""

from collections.abc import Mapping, Sequence
from datetime import date

from wearables.access import Authorised
from wearables.basics.days import DAY, Span
from wearables.basics.figures import rounded
from wearables.charts import marks, scales
from wearables.charts.description import Band, Chart, Colour, Layer, Panel, Values
from wearables.queries import charts
from wearables.queries.series import Series

# Beyond this a band is too fine to see, and would treble what is sent.
MOST_DAYS_IN_FULL = 1900
BAND = "Usual range"


def metric_chart(who: Authorised, span: Span, panels: Sequence[charts.Panel]) -> Chart:
    span = _drawn(who, span, [each.series for each in panels])
    return _chart(who, str(span), span, [metric_panel(each, span) for each in panels], [each.series for each in panels])


def load_chart(who: Authorised, fitness: charts.Fitness) -> Chart:
    series = list(fitness.loaded.series.values())
    span = _drawn(who, fitness.loaded.span, series)
    return _chart(who, f"training load, {span}", span, load_panels(who, fitness, span), series)


def overview_chart(
    who: Authorised, span: Span, panels: Sequence[charts.Panel], fitness: charts.Fitness | None
) -> Chart:
    """Both on one axis."""
    series = [each.series for each in panels] + (list(fitness.loaded.series.values()) if fitness else [])
    span = _drawn(who, span, series)
    drawn = [metric_panel(each, span) for each in panels] + (load_panels(who, fitness, span) if fitness else [])
    return _chart(who, str(span), span, drawn, series)


def _drawn(who: Authorised, span: Span, series: Sequence[Series]) -> Span:
    """A very long range loses the years before its first value, and the days to come after its last."""
    days = [day for each in series for day in each.values]
    if span.days <= MOST_DAYS_IN_FULL or not days:
        return span
    return Span(min(days), min(span.end, max(*days, who.athlete.today())))


def _chart(who: Authorised, title: str, span: Span, panels: list[Panel], series: Sequence[Series]) -> Chart:
    found, notes = marks.of_days(who, span, series)
    if span.days > MOST_DAYS_IN_FULL and any(each.metric.aggregation == "mean" for each in series):
        notes.append("The usual range is drawn for up to five years.")
    return {"title": title, "axis": scales.day_axis(span), "panels": panels, "marks": found, "notes": notes}


def metric_panel(drawn: charts.Panel, span: Span) -> Panel:
    metric = drawn.series.metric
    layer = _layer(drawn.series, span, metric.label, "blue")
    return scales.panel(
        f"{metric.label} · {drawn.sport}" if drawn.sport else metric.label,
        "" if metric.unit in ("score", metric.key) else metric.unit,
        [layer],
        device=drawn.device,
        written_as="clock" if metric.aggregation == "clock" else "number",
        band=_band(drawn, span) if drawn.band and span.days <= MOST_DAYS_IN_FULL else None,
    )


def load_panels(who: Authorised, fitness: charts.Fitness, span: Span) -> list[Panel]:
    series = fitness.loaded.series
    key = "form_pct" if "form_pct" in series and series["form_pct"].values else "form"
    form = [_layer(series[key], span, "Form at day's end", "green")]
    if mornings := {day: value for day in fitness.races if (value := fitness.number(key, day - DAY)) is not None}:
        values = _column(mornings, span, series[key].metric.precision)
        form.append({"kind": "dots", "label": "Race morning", "colour": "purple", "values": values})
    lines = [_layer(series["ctl"], span, "Fitness", "blue"), _layer(series["atl"], span, "Fatigue", "orange")]
    return [
        scales.panel("Fitness and fatigue", "", lines, device=charts.devices_of(who, series["ctl"])),
        scales.panel("Form", "%" if key == "form_pct" else "", form),
        scales.panel("Daily load", "", [_layer(series["load"], span, "Daily load", "grey")]),
    ]


def _layer(series: Series, span: Span, label: str, colour: Colour) -> Layer:
    ahead = {day: value for day in series.projected if not isinstance(value := series.values[day], str)}
    layer: Layer = {
        "kind": "bars" if series.metric.aggregation == "sum" else "line",
        "label": label,
        "colour": colour,
        "values": _column(series.on_a_line | ahead, span, series.metric.precision),
    }
    if ahead:
        layer["projected_from"] = (min(ahead) - span.start).days
    if series.stretches:
        layer["breaks"] = [(each.span.start - span.start).days for each in series.stretches[1:]]
    return layer


def _band(drawn: charts.Panel, span: Span) -> Band:
    metric = drawn.series.metric
    low, high = ({day: usual[end] for day, usual in drawn.band.items()} for end in (0, 1))
    return {"label": BAND, "low": _column(low, span, metric.precision), "high": _column(high, span, metric.precision)}


def _column(values: Mapping[date, float], span: Span, precision: int) -> Values:
    return [rounded(value, precision) for value in map(values.get, span)]
