"""Charts of daily series."""

import math
import re
from collections.abc import Mapping
from datetime import date

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from wearables.basics.days import DAY, Span
from wearables.charts.canvas import BLUE, CHAT, GREEN, GREY, INK, ORANGE, PROJECTED, SKY, Size, canvas, day_number
from wearables.queries.charts import Fitness, Panel
from wearables.queries.series import Series


def _points(values: Mapping[date, float]) -> tuple[list[int], list[float]]:
    """A missing day is NaN, which breaks the line."""
    days = list(Span(min(values), max(values))) if values else []
    return [day_number(day) for day in days], [values.get(day, math.nan) for day in days]


def _projection(series: Series) -> dict[date, float]:
    return {
        day: value for day, value in series.values.items() if day in series.projected and not isinstance(value, str)
    }


def _line(axis: Axes, series: Series, colour: str, label: str = "", width: float = 1.6) -> None:
    numbers = series.on_a_line
    x, y = _points(numbers)
    # Without a marker, a day between two gaps would not show at all.
    padded = [math.nan, *y, math.nan]
    alone = [i for i in range(len(y)) if len(y) <= 45 or (math.isnan(padded[i]) and math.isnan(padded[i + 2]))]
    width = width if len(y) < 200 else width * 0.65
    axis.plot(
        x, y, color=colour, linewidth=width, marker="o" if alone else "", markersize=3.5, markevery=alone, label=label
    )
    if ahead := _projection(series):
        joined = dict(list(numbers.items())[-1:]) | ahead
        axis.plot(*_points(joined), color=colour, linewidth=width, linestyle=PROJECTED)
        _shade_future(axis, ahead)


def _bars(axis: Axes, series: Series, colour: str) -> None:
    # One filled outline draws far faster than a rectangle a day.
    if series.numbers:
        x, y = _points(series.numbers)
        axis.stairs(y, [day - 0.5 for day in (*x, x[-1] + 1)], fill=True, color=colour)
    if ahead := _projection(series):
        x, y = _points(ahead)
        axis.stairs(y, [day - 0.5 for day in (*x, x[-1] + 1)], fill=True, color=colour, alpha=0.35, linewidth=0)
        _shade_future(axis, ahead)


def _shade_future(axis: Axes, ahead: Mapping[date, float]) -> None:
    axis.axvline(day_number(min(ahead)) - 0.5, color=INK, linewidth=0.7, label="Today")
    axis.plot([], [], color=GREY, linestyle=PROJECTED, label="Projected")


def metric_chart(name: str, span: Span, panels: list[Panel], size: Size = CHAT) -> bytes:
    labels = "".join(panel.series.metric.label for panel in panels)
    heights_in = [3.2 if size.has_heading else 2.3] if len(panels) == 1 else [1.9] * len(panels)
    with canvas(name, str(span), heights_in, labels, size) as page:
        for axis, panel in zip(page.axes, panels, strict=True):
            series, metric = panel.series, panel.series.metric
            unit = f", {metric.unit}" if metric.unit and metric.unit not in metric.label.lower().split() else ""
            sport = f" · {letters}" if (letters := re.sub(r"[^A-Za-z ]", "", panel.sport or "")) else ""
            axis.set_title(f"{metric.label}{unit}{sport} · {panel.device}")
            if panel.band:
                x, low = _points({day: usual.low for day, usual in panel.band.items()})
                _, high = _points({day: usual.high for day, usual in panel.band.items()})
                floor = metric.plausible[0] if metric.plausible else -math.inf
                low = [value if math.isnan(value) else max(value, floor) for value in low]
                axis.fill_between(
                    x, low, high, color=SKY, alpha=0.25, linewidth=0, label="Usual range, from the 60 days before"
                )
            if metric.aggregation == "sum":
                _bars(axis, series, BLUE)
            else:
                _line(axis, series, BLUE)
            for stretch in series.stretches[1:]:
                axis.axvline(day_number(stretch.span.start) - 0.5, color=ORANGE, label="Change of device")
            if metric.aggregation == "clock":
                axis.yaxis.set_major_locator(MaxNLocator(5, steps=[1.5, 3, 6]))
                axis.yaxis.set_major_formatter(FuncFormatter(lambda m, _: f"{int(m // 60 % 24):02}:{int(m % 60):02}"))
        page.date_axis(span)
        page.legend()
        return page.png()


def load_chart(name: str, fitness: Fitness, size: Size = CHAT) -> bytes:
    loaded = fitness.loaded
    with canvas(name, f"training load, {loaded.span}", [2.0, 1.3, 1.0], size=size) as page:
        top, middle, bottom = page.axes
        _line(top, loaded.series["atl"], ORANGE, "Fatigue (ATL)", 1.4)
        _line(top, loaded.series["ctl"], BLUE, "Fitness (CTL)", 2.6)
        top.set_ylabel("Fitness and fatigue\n(load a day)")
        middle.axhline(0, color=GREY, linewidth=0.9)
        as_percent = "form_pct" in loaded.series and bool(loaded.series["form_pct"].values)
        key = "form_pct" if as_percent else "form"
        _line(middle, loaded.series[key], GREEN, "Form at day's end")
        mornings = {day: form for day in fitness.races if (form := fitness.number(key, day - DAY)) is not None}
        if mornings:
            x = [day_number(day) for day in mornings]
            middle.plot(x, list(mornings.values()), "D", color=INK, markersize=4.5, label="Race morning")
        middle.set_ylabel("Form\n(% of CTL)" if as_percent else "Form\n(CTL − ATL)")
        _bars(bottom, loaded.series["load"], GREY)
        bottom.set_ylabel("Daily load")
        page.date_axis(loaded.span)
        page.legend()
        return page.png()
