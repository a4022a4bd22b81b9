"""The chart of an athlete's page: their nights and training on one axis, under any metric that they pick."""

import json
from dataclasses import dataclass, field
from datetime import date

from django.utils.html import json_script

from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.text import quoted
from wearables.charts.daily import overview_chart
from wearables.charts.description import Chart
from wearables.metrics import CATALOGUE, CUSTOM_PREFIX, FITNESS, VOLUME, metric_for
from wearables.queries import activities, charts, daily, readiness
from wearables.queries.derived import DERIVED
from wearables.queries.series import Series
from wearables.views.card import Card
from wearables.views.wording import for_people, with_unit


class _Unspaced(json.JSONEncoder):
    item_separator, key_separator = ",", ":"


@dataclass
class Trends:
    offered: dict[str, str]
    """Labels by key."""
    picked: str = ""
    error: str = ""
    chart: Chart | None = None
    latest: list[str] = field(default_factory=list)
    """What stands in for the chart without script."""
    other_devices: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def script(self) -> str:
        return json_script(self.chart, "trends-chart", _Unspaced)


def of(card: Card, span: Span, picked: str) -> Trends:
    who = card.standing.who
    held = daily.last_days(who, span)
    found = Trends(_offered(who, held))
    panels, notes = _picked(who, found, picked, span) if picked else ([], [])
    if keys := [key for key in _usual_keys(held) if key != found.picked]:
        loaded, usual = charts.metric_panels(who, keys, span)
        panels, notes = panels + usual, notes + loaded.provenance.notes
    fitness = charts.fitness(who, span) if daily.has_source(who, FITNESS) else None
    if fitness and not fitness.loaded.series["ctl"].numbers:
        fitness = None
    drawn = [(panel.series, panel.device) for panel in panels]
    if fitness:
        notes += fitness.loaded.provenance.notes
        series = fitness.loaded.among(("ctl", "atl", "form_pct" if "form_pct" in fitness.loaded.series else "form"))
        drawn += [(each, charts.devices_of(who, each)) for each in series]
    found.chart = overview_chart(who, span, panels, fitness) if drawn else None
    found.latest = [_latest(series, device) for series, device in drawn if series.numbers]
    devices = {panel.series.metric.key: panel.series.by_device for panel in panels}
    others = (each for each in card.readings.values() if each.signal.metric.key in devices)
    found.other_devices = sorted({each.device for each in others if each.device not in devices[each.signal.metric.key]})
    found.notes = for_people(notes)
    return found


def _offered(who: Authorised, held: dict[str, date]) -> dict[str, str]:
    keys = {*held, *(key for key, derived in DERIVED.items() if derived.inputs[0] in held)}
    keys |= set(VOLUME) if activities.counted_sources(who) else set()
    metrics = [each for each in map(metric_for, keys) if each.is_listed and not each.is_text]
    return {each.key: each.label for each in sorted(metrics, key=lambda each: each.label.casefold())}


def _usual_keys(held: dict[str, date]) -> list[str]:
    """A second measure of the pulse only where it goes on after the first, as with a change of device."""
    keys = [key for key in ("total_h", *readiness.SIGNALS["HRV"]) if key in held]
    pulses = [key for key in readiness.SIGNALS["pulse"] if key in held]
    return keys + pulses[:1] + [key for key in pulses[1:] if (held[key] - held[pulses[0]]).days > 1]


def _picked(who: Authorised, found: Trends, key: str, span: Span) -> tuple[list[charts.Panel], list[str]]:
    is_custom = key.startswith(CUSTOM_PREFIX) and key.isprintable()
    if not (is_custom or (key in CATALOGUE and CATALOGUE[key].is_listed)):
        found.error = f"There is no metric {quoted(key)}: choose one from the list."
        return [], []
    found.picked, label = key, metric_for(key).label
    found.offered.setdefault(key, label)
    try:
        loaded, panels = charts.metric_panels(who, [key], span)
    except UserError:
        found.error = f"No connected source has “{label}”."
        return [], []
    panels = [each for each in panels if each.series.metric.key == key]
    found.error = "" if panels else f"“{label}” has no numbers in these days: try a longer range."
    return panels, loaded.provenance.notes


def _latest(series: Series, device: str) -> str:
    day = max(series.numbers)
    value = with_unit(series.metric, series.numbers[day])
    return f"{series.metric.label} was {value} on {day}" + (f", from {device}." if device else ".")
