import pytest

from tests.support.mcp import notes, readable, rows
from wearables.models import Athlete
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("direct")


def names(result):
    return [row["name"] for row in rows(result)]


def test_whatever_overlaps_the_range_is_listed_however_early_it_began(ring, assistant):
    alex = ring(zone="Europe/Berlin")
    alex.add(
        "enhanced_tag",
        records.enhanced_tag(alex.at(390, 9), "custom", alex.at(2, 9), custom_name="Altitude tent", comment="2,500 m"),
        records.enhanced_tag(alex.at(20, 9), "tag_generic_travel", alex.at(7, 9)),
        records.enhanced_tag(alex.at(8, 21), "tag_generic_sauna"),
        records.enhanced_tag(alex.at(6, 0, 30), "tag_generic_alcohol"),
    )
    alex.add("rest_mode_period", records.rest_mode_period(alex.at(40, 9), None, "tag_generic_sick"))
    alex.add("session", records.session(alex.at(1, 18), 10, type="breathing"))

    result = assistant(alex.sync()).call("get_tags", days_back=7)

    assert names(result) == ["Altitude tent", "rest mode", "alcohol", "breathing"]
    tent, rest = rows(result)[:2]
    assert (tent["comment"], tent["end"][:16]) == ("2,500 m", f"{alex.day(2)}T09:00")
    assert (rest["comment"], rest["end"]) == ("sick", "ongoing")


@pytest.mark.parametrize("raw", [False, True])
def test_cycle_tags_need_the_category_and_the_athletes_leave(ring, assistant, raw):
    alex = ring()
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(3, 8), "tag_generic_period"))
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(2, 8), "custom", custom_name="Ovulation"))
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(1, 8), "tag_generic_sauna"))
    granted = assistant(alex.sync(), allow=["cycle"])

    assert granted.call("get_tags", raw=raw)["matched"] == 3
    withheld = assistant(alex).call("get_tags", raw=raw)
    assert (withheld["matched"], "'cycle'" in notes(withheld)) == (1, True)
    Athlete.objects.update(allows_cycle=False)
    assert granted.call("get_tags", raw=raw)["matched"] == 1


@pytest.mark.parametrize("raw", [False, True])
def test_peoples_text_is_capped_and_stripped_of_invisible_characters(ring, assistant, raw):
    alex = ring()
    comment = 'a\u202eb\u200b\x00c\U000e0041\ud800\n"d"' + "x" * 5000
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(1, 8), None, comment=comment))

    result = assistant(alex.sync()).call("get_tags", raw=raw)

    assert (result["records"] if raw else rows(result))[0]["comment"] == 'abc "d"' + "x" * 292 + "…"


def test_a_long_list_is_paged_to_its_end(ring, assistant):
    alex = ring()
    tags = [
        records.enhanced_tag(alex.at(1, n // 60, n % 60), "custom", comment=f"{n} " + "é" * 200) for n in range(150)
    ]
    alex.add("enhanced_tag", *tags)
    ask = assistant(alex.sync())

    seen, offset = [], 0
    while offset is not None:
        page = ask.call("get_tags", offset=offset)
        seen += [int(row["comment"].split()[0]) for row in rows(page)]
        offset = page.get("next_offset")
        assert page["matched"] == 150
        assert offset is None or f"offset={offset}" in notes(page)

    assert seen == list(range(150))


@pytest.mark.parametrize("raw", [False, True])
def test_a_comment_about_the_cycle_is_withheld_without_losing_its_tag(ring, assistant, raw):
    alex = ring()
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(9, 8), "tag_generic_alcohol", comment="wine for period pain"))
    for day, name in enumerate(("cramps", "cycle: day 1", "Period1", "Regelblutung", "birthcontrol")):
        alex.add("enhanced_tag", records.enhanced_tag(alex.at(day, 8), "custom", custom_name=name))

    ask = assistant(alex.sync())

    assert ask.call("get_tags", raw=raw)["matched"] == 1
    assert "wine" not in ask.text("get_tags", raw=raw)
    assert "wine" in assistant(alex, allow=["cycle"]).text("get_tags", raw=raw)


def test_the_marks_of_charts_are_screened_as_tags_and_events_are(ring, training, assistant):
    alex = ring()
    alex.add_night(1)
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(3, 8), "tag_generic_alcohol", comment="wine for period pain"))
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(2, 8), "custom", custom_name="Ovulation"))
    calendar = training(alex.sync())
    calendar.add_event(4, "RACE_A", "PMS 10k")
    calendar.add_event(5, "RACE_B", "Spring mile")
    calendar.add_activity(6, "Run", name="Menstrual 5k", race=True)
    granted = assistant(calendar.sync(), allow=["cycle"])
    private, plain = ["wine", "Ovulation", "PMS", "Menstrual"], ["alcohol", "Spring mile"]

    def marked(ask):
        charts = ask.result("get_metric_chart", metrics="total_h"), ask.result("get_training_load_chart")
        return [[word for word in private + plain if word in readable(chart)] for chart in charts]

    assert marked(granted) == [private + plain] * 2
    assert marked(assistant(alex)) == [plain] * 2
    Athlete.objects.update(allows_cycle=False)
    assert marked(granted) == [plain] * 2
