from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from wearables.analysis.nights import NightRecord, Sleep, StageSpan
from wearables.analysis.pace import PaceUnit
from wearables.basics.days import Span
from wearables.charts import picture, scales
from wearables.charts.activity import activity_chart
from wearables.charts.night import night_chart
from wearables.charts.pen import drawable
from wearables.providers.activities import Recording

MINUTE = timedelta(minutes=1)


def line(*values, kind="line"):
    return {"kind": kind, "label": "A", "colour": "blue", "values": list(values)}


@pytest.mark.parametrize(
    ("layer", "written_as", "labels"),
    [
        (line(41, None, 78), "number", ["40", "50", "60", "70"]),
        (line(-0.21, 0.33), "number", ["-0.2", "0", "0.2"]),
        (line(50, 51), "number", ["50", "51"]),
        (line(7, 7), "number", ["6", "7", "8"]),
        (line(0, 0, kind="bars"), "number", ["0", "1"]),
        (line(9000, 21_000, kind="bars"), "number", ["0", "10k", "20k"]),
        (line(-70, 35), "clock", ["23:00", "23:30", "00:00", "00:30"]),
        (line(238, 305), "duration", ["4:00", "4:30", "5:00"]),
    ],
)
def test_a_scale_holds_its_values_and_has_round_ticks(layer, written_as, labels):
    panel = scales.panel("A", "", [layer], written_as=written_as)

    assert [label for _, label in panel["ticks"]] == labels
    assert all(panel["bottom"] <= value <= panel["top"] for value in layer["values"] if value is not None)


@pytest.mark.parametrize("days", [1, 2, 45, 366, 14_600])
def test_any_length_of_range_has_ticks_and_can_be_drawn(days):
    axis = scales.day_axis(Span.ending(date(2026, 3, 2), days))
    panels = [scales.panel("A", "", [line(*[None] * (days - 1), 5)])]

    assert any(0 < len(each) <= 8 for each in axis["ticks"])
    assert picture.png({"title": "", "axis": axis, "panels": panels, "marks": [], "notes": []}, "a")[1:4] == b"PNG"


def test_a_night_follows_the_local_clock_through_its_change_and_keeps_its_gaps():
    zone, start = ZoneInfo("Europe/Berlin"), datetime(2026, 3, 29, 0, 50, tzinfo=UTC)
    at = [start + minutes * MINUTE for minutes in range(0, 25, 5)]
    stages = [StageSpan(at[0], at[2], "deep"), StageSpan(at[3], at[4], "rem")]
    sleep = Sleep(at[0].astimezone(zone), at[4].astimezone(zone), 900, stages, {}, {at[0]: 50, at[1]: 52, at[3]: 47})

    chart = night_chart(NightRecord([sleep], sleep, []), zone, "Oura")

    assert chart["axis"]["labels"] == ["01:50", "01:55", "03:00", "03:05"]
    assert [panel["layers"][0]["values"] for panel in chart["panels"]] == [[0, 0, None, 2], [50, 52, None, 47]]


@pytest.mark.parametrize(("every_min", "kind"), [(5, "line"), (20, "dots")])
def test_the_hours_between_the_parts_of_a_night_do_not_make_its_curve_spot_checks(every_min, kind):
    starts = datetime(2026, 5, 1, 21, tzinfo=UTC), datetime(2026, 5, 2, 3, tzinfo=UTC)
    parts = [
        Sleep(start, start + 60 * MINUTE, 3600, [], {}, {start + at * MINUTE: 50 for at in range(0, 60, every_min)})
        for start in starts
    ]

    assert night_chart(NightRecord(parts, parts[0], []), UTC, "Oura")["panels"][0]["layers"][0]["kind"] == kind


def test_a_pause_is_a_gap_and_a_stop_has_no_pace():
    times = [*range(600), *range(900, 1200)]
    speeds = [(0.0 if 300 <= time < 330 else 4.0,) for time in times]

    chart = activity_chart(Recording(times, {"velocity_smooth": speeds}, [], []), "Run", PaceUnit(1000, "/km"), [])

    paces = dict(zip(chart["axis"]["labels"], chart["panels"][0]["layers"][0]["values"], strict=True))
    assert [paces[at] for at in ("0:00", "5:10", "9:55", "10:00", "14:55", "15:00")] == [
        250,
        None,
        250,
        None,
        None,
        250,
    ]


def test_a_picture_drops_accents_and_leaves_out_what_it_cannot_draw():
    assert [drawable(text) for text in ("Zoë, °C", "Łøß Æ", "王芳")] == ["Zoe, °C", "Loss Ae", None]
