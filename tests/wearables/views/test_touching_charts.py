"""Values read off the athlete's chart, by every means, are those that the tools give."""

import pytest

from tests.support.browser import PHONE
from tests.support.mcp import rows
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("stored_directly", "clock")
DAYS, GAP, TAGGED = 30, 12, 20
# Where the script leaves room for the scale, and at the right.
LEFT, RIGHT = 44, 10
MARKUP = '<img src=x onerror="alert(1)">'


class Reader:
    def __init__(self, page, alex, answer):
        self.page, self.alex, self.plot = page, alex, page.locator(".chart-plot").first
        self.by_day = {row["day"]: row for row in rows(answer)}

    def point(self, days_ago, *, oldest=DAYS - 1, newest=0):
        self.plot.locator("svg").first.scroll_into_view_if_needed()
        box = self.plot.locator("svg").first.bounding_box()
        share = (oldest - days_ago + 0.5) / (oldest - newest + 1)
        return box["x"] + LEFT + share * (box["width"] - LEFT - RIGHT), box["y"] + box["height"] / 2

    def assert_on(self, days_ago):
        day = self.alex.day(days_ago)
        row = self.by_day.get(str(day))
        expected = [f"{row['total_h']} h", f"{row['avg_hrv']} ms"] if row else ["no data"] * 2
        assert self.page.locator(".chart-when").first.inner_text() == f"{day:%a %Y-%m-%d}"
        assert self.plot.locator(".chart-value").all_inner_texts()[:2] == expected


@pytest.fixture
def reader(ring, coach, server, browser, assistant):
    alex = ring()
    for days_ago in set(range(DAYS)) - {GAP}:
        alex.add_night(days_ago, hours=6 + days_ago % 7 / 4, average_hrv=40 + days_ago)
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(TAGGED, 20), "tag_generic_alcohol", comment=MARKUP))
    alex.sync().athlete.coaches.add(coach)
    answer = assistant(alex).call("get_metrics", metrics="total_h,avg_hrv", days_back=DAYS)

    def open_page(**options):
        page = browser.page_of(server, coach, **options)
        page.goto(f"/athletes/{alex.athlete.pk}/?days={DAYS}")
        return Reader(page, alex, answer)

    yield open_page
    assert browser.complaints == []


def test_hover_keys_zoom_and_the_table(reader):
    chart = reader()
    page = chart.page
    chart.assert_on(0)
    for days_ago in (DAYS - 1, GAP, 3, TAGGED):
        page.mouse.move(*chart.point(days_ago))
        chart.assert_on(days_ago)
    assert MARKUP in page.locator(".chart-marked").first.inner_text()
    assert chart.plot.locator(".line").first.get_attribute("d").count("M") == 2

    chart.plot.focus()
    for key, days_ago in (("ArrowRight", 19), ("PageDown", GAP), ("End", 0), ("ArrowRight", 0), ("Home", DAYS - 1)):
        page.keyboard.press(key)
        chart.assert_on(days_ago)
    assert "69 ms" in page.locator(".chart [aria-live]").first.inner_text()

    page.mouse.move(*chart.point(10))
    page.mouse.down()
    page.mouse.move(*chart.point(5), steps=3)
    page.mouse.up()
    page.mouse.move(*chart.point(9, oldest=10, newest=5))
    chart.assert_on(9)
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    chart.assert_on(11)
    page.get_by_text("As a table").first.click()
    table = page.locator(".chart-table tbody tr")
    table.first.wait_for()
    assert [each[4:] for each in table.locator("th").all_inner_texts()] == [
        str(chart.alex.day(days_ago)) for days_ago in range(11, 5, -1)
    ]
    assert "51 ms" in table.first.inner_text()

    page.get_by_label("Show the whole range").first.click()
    page.mouse.click(*chart.point(25))
    page.wait_for_url(f"**/nights/{chart.alex.day(25)}/")


def test_a_finger_taps_and_slides_to_read_and_taps_again_to_open(reader):
    chart = reader(viewport=PHONE, has_touch=True, is_mobile=True)
    page = chart.page
    page.touchscreen.tap(*chart.point(24))
    chart.assert_on(24)

    fingers = page.context.new_cdp_session(page)
    for kind, days_ago in (("touchStart", 18), ("touchMove", 14), ("touchMove", 8), ("touchMove", 4)):
        x, y = chart.point(days_ago)
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.locator(".chart-when", has_text=str(chart.alex.day(4))).wait_for()
    chart.assert_on(4)

    # One day is under eight pixels wide here, and its neighbour must not open it.
    page.touchscreen.tap(*chart.point(5))
    chart.assert_on(5)
    page.touchscreen.tap(*chart.point(5))
    page.wait_for_url(f"**/nights/{chart.alex.day(5)}/")
