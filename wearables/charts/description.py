"""A chart as JSON. Scales, ticks and words are settled here, so that whatever draws it only places them."""

from typing import Literal, NotRequired, TypedDict

Values = list[float | None]
"""One for each point of the axis, rounded as results give them. None is a gap."""
Colour = Literal["blue", "orange", "green", "purple", "grey"]
Format = Literal["number", "clock", "duration"]
"""A clock time is in minutes, and may lie outside one day. A duration, such as a pace, is in seconds."""
Tick = tuple[float, str]


class Axis(TypedDict):
    """What all panels share: `count` points, known by their place."""

    name: str
    count: int
    ticks: list[list[Tick]]
    """By place, in sets from the sparsest to the densest. The densest that fits is drawn."""
    first_day: NotRequired[str]
    """Then the points are successive days. Otherwise they have `labels`."""
    labels: NotRequired[list[str]]
    positions: NotRequired[list[float]]
    """Ascending, where the points are not evenly spaced."""


class Layer(TypedDict):
    kind: Literal["line", "bars", "dots", "stages"]
    """The values of stages are those of the panel's ticks, which name them."""
    label: str
    colour: Colour
    values: Values
    is_dashed: NotRequired[bool]
    projected_from: NotRequired[int]
    breaks: NotRequired[list[int]]
    """The places at which a line starts afresh."""


class Band(TypedDict):
    label: str
    low: Values
    high: Values


class Panel(TypedDict):
    title: str
    unit: str
    device: str
    format: Format
    bottom: float
    top: float
    """Less than `bottom` where lower is drawn higher."""
    ticks: list[Tick]
    layers: list[Layer]
    band: NotRequired[Band]


class Mark(TypedDict):
    kind: Literal["flag", "tag", "race", "device", "today", "lap"]
    at: int
    until: int
    label: str
    """It can be someone's own text."""


class Chart(TypedDict):
    title: str
    axis: Axis
    panels: list[Panel]
    marks: list[Mark]
    notes: list[str]
