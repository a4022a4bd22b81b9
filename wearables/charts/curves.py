"""Best-effort curves."""

import math

from wearables.analysis.pace import clock
from wearables.basics.figures import rounded
from wearables.basics.text import counted
from wearables.charts import scales
from wearables.charts.description import Axis, Chart, Colour, Layer, Tick
from wearables.queries.efforts import Efforts, best_at

TITLES = {"power": "Best power", "hr": "Highest heart rate", "pace": "Best pace"}


def curve_chart(efforts: Efforts) -> Chart:
    is_pace = efforts.kind == "pace"
    is_unfair = bool(efforts.curve and efforts.earlier_curve) and not efforts.is_comparable
    lengths = sorted({*efforts.curve, *(at for at in efforts.earlier_curve if not best_at(efforts.curve, at))})
    layers: list[Layer] = []
    metres = efforts.pace_unit.metres
    colours: tuple[Colour, Colour] = "blue", "orange"
    periods = (
        (efforts.curve, efforts.span, efforts.basis),
        (efforts.earlier_curve, efforts.earlier_span, efforts.earlier_basis),
    )
    for (curve, span, basis), colour in zip(periods, colours, strict=True):
        bests = [(at, curve.get(at) or best_at(curve, at)) for at in lengths]
        values = [best.value * (metres / at if is_pace else 1) if best else None for at, best in bests]
        if curve:
            layers.append(
                {
                    "kind": "line",
                    "label": f"{span}, {counted(len(basis.measured), 'activity', 'activities')}",
                    "colour": colour,
                    "values": list(map(rounded, values)),
                    "is_dashed": is_unfair and colour == "orange",
                }
            )
    unit = efforts.pace_unit.suffix if is_pace else "W" if efforts.kind == "power" else "bpm"
    panel = scales.panel(
        TITLES[efforts.kind], unit, layers, written_as="duration" if is_pace else "number", lower_is_higher=is_pace
    )
    title = f"{TITLES[efforts.kind].lower()}, {efforts.sport}" + (" (not comparable)" if is_unfair else "")
    notes = ["Faster is higher."] if is_pace else []
    return {"title": title, "axis": _axis(efforts, lengths), "panels": [panel], "marks": [], "notes": notes}


def _axis(efforts: Efforts, lengths: list[float]) -> Axis:
    is_pace = efforts.kind == "pace"
    quoted = {at: label for at, length in enumerate(lengths) for label in _names(efforts, length)}
    plain = [f"{length:.0f} m" if is_pace else clock(length) for length in lengths]
    ticks: list[Tick] = [(at, label.replace(" marathon", "")) for at, label in quoted.items()] or [(0, plain[0])]
    return {
        "name": "Distance" if is_pace else "Duration",
        "count": len(lengths),
        "labels": [quoted.get(at, label) for at, label in enumerate(plain)],
        "positions": [round(math.log(length), 3) for length in lengths],
        "ticks": [ticks],
    }


def _names(efforts: Efforts, length: float) -> list[str]:
    return [label for mark, label in efforts.marks.items() if math.isclose(mark, length, rel_tol=0.0005)]
