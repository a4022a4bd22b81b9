from dataclasses import replace
from datetime import date
from functools import partial

from mcpgateway import results
from mcpgateway.parameters import ATHLETE, SPORT_TYPE, date_range
from mcpgateway.registry import Call, Illustrated, Result, tool
from mcpgateway.tables import change_notes, sources_of, statistics
from mcpgateway.tools import efforts
from mcpgateway.tools.metrics import METRICS, span_for
from wearables.analysis.shown import shown
from wearables.basics.errors import UserError
from wearables.charts.curves import curve_chart
from wearables.charts.daily import load_chart, metric_chart
from wearables.metrics import CATALOGUE
from wearables.queries import charts, races
from wearables.queries.keys import known_keys

MOST_PANELS = 4
MOST_RACES = 12
RACE_NOTE = "For freshness at a race quote its morning_form, which the chart marks with a dot."


def _panel_figures(panel: charts.Panel) -> Result:
    series, metric = panel.series, panel.series.metric
    if not series.numbers:
        return {"unit": metric.unit}
    day = max(series.numbers)
    figures = {
        "unit": metric.unit,
        **statistics(series),
        "last_value": shown(metric, series.numbers[day]),
        "last_day": day,
    }
    if usual := panel.band.get(day):
        figures["usual_range"] = [shown(metric, end) for end in usual]
    return figures


@tool("Metric chart", ATHLETE, replace(METRICS, required=True), *date_range(90), SPORT_TYPE)
def get_metric_chart(call: Call) -> Result | Illustrated:
    """Use to show up to four daily metrics as a picture, with the athlete's usual band and key figures."""
    who, keys = call.who, known_keys(call.who, call["metrics"])
    if len(keys) > MOST_PANELS:
        raise UserError(
            f"A chart stays readable with at most {MOST_PANELS} metrics: ask for fewer, or use get_metrics."
        )
    loaded, panels = charts.metric_panels(who, keys, span_for(call, keys), call["sport_type"])
    figures = {panel.series.metric.key: _panel_figures(panel) for panel in panels}
    body = {"period": results.period(loaded.span), "metrics": figures} | sources_of([panel.series for panel in panels])
    result = results.answer(who, body, loaded.provenance, change_notes([panel.series for panel in panels]))
    if empty := [key for key in keys if key not in figures]:
        results.add_note(result, f"Nothing to draw for {', '.join(empty)}: no numbers in this range.")
    if not panels:
        return result
    return Illustrated(metric_chart(who, loaded.span, panels), result)


def _shown(fitness: charts.Fitness, key: str, day: date) -> float | None:
    return results.rounded(fitness.number(key, day), CATALOGUE[key].precision)


def _morning(fitness: charts.Fitness, day: date) -> Result:
    return results.compact(races.morning(partial(_shown, fitness), day))


def _load_figures(fitness: charts.Fitness) -> Result:
    loaded = fitness.loaded
    ctl = loaded.series["ctl"]
    actual = list(ctl.numbers)
    marks = (
        {"first": actual[0], "latest": actual[-1], "peak": max(actual, key=ctl.numbers.__getitem__)} if actual else {}
    )
    if ctl.projected:
        marks["projected"] = max(ctl.projected)
    body: Result = {"period": results.period(loaded.span)}
    for name, day in marks.items():
        body[name] = results.compact({"day": day, **loaded.shown_on(day), "load": None})
        if day in fitness.races:
            body[name] |= _morning(fitness, day)
    if fitness.races:
        body["races"] = [
            results.compact({"day": day, "name": name, **_morning(fitness, day), "form": _shown(fitness, "form", day)})
            for day, name in list(fitness.races.items())[-MOST_RACES:]
        ]
        loaded.provenance.notes.append(RACE_NOTE)
    if len(fitness.races) > MOST_RACES:
        loaded.provenance.notes.append(f"races has the last {MOST_RACES} of {len(fitness.races)}: see get_events.")
    if actual:
        body["ctl_change"] = shown(ctl.metric, ctl.numbers[actual[-1]] - ctl.numbers[actual[0]])
        body["total_load"] = results.rounded(sum(loaded.series["load"].numbers.values()))
    return body


@tool("Training load chart", ATHLETE, *date_range(90))
def get_training_load_chart(call: Call) -> Result | Illustrated:
    """Use to show fitness, fatigue, form and load as a picture, with key figures. A future end_date adds the
    projection."""
    fitness = charts.fitness(call.who, call.span)
    result = results.answer(call.who, _load_figures(fitness), fitness.loaded.provenance)
    if not {"latest", "projected"} & set(result):
        return results.add_note(result, "Nothing to draw: there are no fitness values in this range.")
    return Illustrated(load_chart(call.who, fitness), result)


@tool("Best effort chart", *efforts.PARAMETERS)
def get_best_effort_chart(call: Call) -> Result | Illustrated:
    """Use to show the curve of get_best_efforts as a picture, with its figures."""
    found = efforts.load(call)
    result = efforts.figures(call, found)
    if not (found.curve or found.earlier_curve):
        return result
    return Illustrated(curve_chart(found), result)
