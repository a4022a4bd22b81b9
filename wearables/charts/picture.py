"""A described chart as a PNG, for hosts that show no view. Importing this loads Pillow."""

from collections.abc import Callable, Sequence
from itertools import groupby

from wearables.charts.description import Axis, Chart, Layer, Mark, Panel, Tick, Values
from wearables.charts.pen import Pen, Point, drawable, width_of

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = {"blue": "#0072B2", "orange": "#D55E00", "green": "#009E73", "purple": "#B0578A", "grey": "#8A939E"}
INK, MUTED, GRID, WASH, AHEAD = "#18212B", "#56616E", "#E6E9ED", "#DDF0FB", "#D0D4D8"
WIDTH, LEFT, RIGHT, HEADING, PANEL_TITLE, STRIP, TICKS, LEGEND, NOTE, TICK_GAP = 880, 56, 16, 38, 30, 18, 24, 28, 20, 72
MARK_NAMES = {"flag": "Flagged night", "tag": "Tag", "race": "Race", "device": "Change of device", "today": "Today"}
SHAPES: dict[str, tuple[str, list[Point]]] = {
    "tag": ("grey", [(-2.5, -2.5), (2.5, -2.5), (2.5, 2.5), (-2.5, 2.5)]),
    "flag": ("orange", [(0, -5), (5, 4), (-5, 4)]),
    "race": ("purple", [(0, -6), (6, 0), (0, 6), (-6, 0)]),
}
Scale = Callable[[float], float]


def png(chart: Chart, name: str, width: int = WIDTH) -> bytes:
    """`name` is left out where it cannot be drawn. The text beside the picture has it."""
    panels, marks = chart["panels"], chart["marks"]
    plot = 330 if len(panels) == 1 else 170
    strip = STRIP * any(mark["kind"] in SHAPES for mark in marks)
    foot = HEADING + len(panels) * (PANEL_TITLE + plot)
    legend = foot + strip + TICKS
    pen, x = Pen(width, legend + LEGEND + NOTE * len(chart["notes"])), _across(chart["axis"], width)
    heading = drawable(f"{name}: {chart['title']}") or drawable(chart["title"]) or ""
    pen.text((10, HEADING / 2), heading, INK, 17 if width_of(heading, 17) < width - 20 else 11)
    for place, panel in enumerate(panels):
        top = HEADING + place * (PANEL_TITLE + plot) + PANEL_TITLE
        _title(pen, panel, top - PANEL_TITLE / 2, width)
        _panel(pen, panel, marks, x, (top, top + plot), width)
    for kind in SHAPES:
        for mark in (mark for mark in marks if mark["kind"] == kind):
            pen.line([(x(mark[end]), foot + STRIP / 2) for end in ("at", "until")], COLOURS["grey"], 2)
            _shape(pen, kind, (x(mark["at"]), foot + STRIP / 2))
    for at, label in _ticks(chart["axis"], x, width):
        pen.line([(x(at), foot + strip), (x(at), foot + strip + 4)], COLOURS["grey"])
        pen.text((min(x(at), width - width_of(label) / 2 - 2), foot + strip + 15), label, MUTED, anchor="mm")
    _legend(pen, chart, legend + LEGEND / 2)
    for row, note in enumerate(chart["notes"], 1):
        pen.text((LEFT, legend + LEGEND / 2 + row * NOTE), note, MUTED)
    return pen.png([*COLOURS.values(), INK, MUTED], ["white", WASH, GRID])


def _across(axis: Axis, width: int) -> Scale:
    positions: Sequence[float] = axis.get("positions") or range(axis["count"])
    length = positions[-1] - positions[0]
    step = length / (len(positions) - 1) if length else 1
    return lambda at: LEFT + (positions[int(at)] - positions[0] + step / 2) / (length + step) * (width - LEFT - RIGHT)


def _ticks(axis: Axis, x: Scale, width: int) -> list[Tick]:
    fitting = [each for each in axis["ticks"] if 1 < len(each) <= (width - LEFT - RIGHT) / TICK_GAP]
    spaced: list[Tick] = []
    for tick in fitting[-1] if fitting else axis["ticks"][-1]:
        if not spaced or x(tick[0]) - x(spaced[-1][0]) >= 0.7 * TICK_GAP:
            spaced.append(tick)
    return spaced


def _title(pen: Pen, panel: Panel, middle: float, width: int) -> None:
    title = drawable(", ".join(filter(None, (panel["title"], panel["unit"])))) or "Custom field"
    left = LEFT + pen.text((LEFT, middle), title, INK, 14)
    pen.text((left + 8, middle), drawable(panel["device"]) or "", MUTED)
    right: float = width - RIGHT
    is_plain = len(panel["layers"]) == 1 and panel["title"].startswith(panel["layers"][0]["label"])
    for layer in () if is_plain else reversed(panel["layers"]):
        right -= pen.text((right, middle), drawable(layer["label"]) or "", MUTED, anchor="rm") + 6
        pen.line([(right - 14, middle), (right, middle)], COLOURS[layer["colour"]], 3)
        right -= 28


def _panel(pen: Pen, panel: Panel, marks: list[Mark], x: Scale, rows: tuple[float, float], width: int) -> None:
    top, bottom = rows
    step = (width - LEFT - RIGHT) / len(panel["layers"][0]["values"])

    def y(value: float) -> float:
        return top + (panel["top"] - value) / (panel["top"] - panel["bottom"]) * (bottom - top)

    if band := panel.get("band"):
        low, high = dict(_known(band["low"])), dict(_known(band["high"]))
        for run in _runs(band["low"]):
            # Out to the edges of its first and last day, so that a single day has a band too.
            edges = [(x(run[0][0]) - step / 2, run[0][0]), *((x(at), at) for at, _ in run)]
            edges.append((x(run[-1][0]) + step / 2, run[-1][0]))
            upper, lower = ([(across, y(side[at])) for across, at in edges] for side in (high, low))
            pen.shape(upper + lower[::-1], WASH)
    for value, label in panel["ticks"]:
        is_zero = value == 0 and panel["bottom"] < -1
        # On a whole pixel, so that it is sharp.
        pen.line([(across, round(y(value))) for across in (LEFT, width - RIGHT)], COLOURS["grey"] if is_zero else GRID)
        pen.text((LEFT - 6, y(value)), label, MUTED, anchor="rm")
    for mark in (mark for mark in marks if mark["kind"] not in ("tag", "flag")):
        _rule(pen, mark["kind"], x(mark["at"]), top, bottom)
    for layer in reversed(panel["layers"]):
        _layer(pen, layer, x, y, step)


def _known(values: Values) -> list[tuple[int, float]]:
    return [(at, value) for at, value in enumerate(values) if value is not None]


def _runs(values: Values, breaks: Sequence[int] = ()) -> list[list[tuple[int, float]]]:
    """The stretches without a gap or a break."""
    ranked = enumerate(_known(values))
    grouped = groupby(ranked, lambda each: (each[1][0] - each[0], sum(each[1][0] >= at for at in breaks)))
    return [[point for _, point in run] for _, run in grouped]


def _layer(pen: Pen, layer: Layer, x: Scale, y: Scale, step: float) -> None:
    colour, ahead = COLOURS[layer["colour"]], layer.get("projected_from", len(layer["values"]))
    if layer["kind"] == "bars":
        half = min(0.35 * step, 14) if step > 4 else step / 2
        for at, value in (each for each in _known(layer["values"]) if each[1]):
            pen.box(x(at) - half, y(value), x(at) + half, y(0), colour if at < ahead else AHEAD)
        return
    thickness = 2 if step > 2 else 1.5
    for run in _runs(layer["values"], layer.get("breaks", ())):
        lived = [(x(at), y(value)) for at, value in run if at < ahead]
        if layer["kind"] == "line":
            (pen.dashes if layer.get("is_dashed") else pen.line)(lived, colour, thickness)
            pen.dashes([(x(at), y(value)) for at, value in run if at >= ahead - 1], colour, thickness)
        # Without a dot, a day between two gaps would not show at all.
        for at, value in run if layer["kind"] != "line" or len(run) == 1 or step > 14 else ():
            pen.dot((x(at), y(value)), colour, 4 if layer["kind"] == "dots" else 3 if step > 4 else 1.5)


def _rule(pen: Pen, kind: str, x: float, top: float, bottom: float) -> None:
    if kind == "device":
        pen.line([(x, top), (x, bottom)], INK, 1.5)
    else:
        pen.dashes([(x, top), (x, bottom)], COLOURS["purple"] if kind == "race" else MUTED)


def _shape(pen: Pen, kind: str, at: Point) -> None:
    colour, corners = SHAPES[kind]
    pen.shape([(at[0] + x, at[1] + y) for x, y in corners], COLOURS[colour])


def _legend(pen: Pen, chart: Chart, middle: float) -> None:
    left: float = LEFT
    if band := next((panel["band"] for panel in chart["panels"] if "band" in panel), None):
        pen.box(left, middle - 6, left + 14, middle + 6, WASH)
        left += 36 + pen.text((left + 20, middle), band["label"], MUTED)
    if any("projected_from" in layer for panel in chart["panels"] for layer in panel["layers"]):
        pen.dashes([(left, middle), (left + 15, middle)], MUTED, 2)
        left += 36 + pen.text((left + 20, middle), "Projected", MUTED)
    for kind in (kind for kind in MARK_NAMES if any(mark["kind"] == kind for mark in chart["marks"])):
        if kind in SHAPES:
            _shape(pen, kind, (left + 7, middle))
        else:
            _rule(pen, kind, left + 7, middle - 7, middle + 7)
        left += 36 + pen.text((left + 20, middle), MARK_NAMES[kind], MUTED)
