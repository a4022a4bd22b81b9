import json
from datetime import UTC, datetime, time, timedelta

import pytest

from tests.support.chat import Chat, bundled_host
from tests.support.files import import_file
from tests.support.mcp import rows
from wearables.people.athletes import add_athlete, edit_athlete
from wearables.simulator.apple_health.export import WATCH, Export
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("stored_directly", "clock")

KIM = "<b>kim</b>"
BARE = dict.fromkeys(("sleep_phase_5_min", "sleep_phase_30_sec", "hrv", "heart_rate"))


@pytest.fixture(scope="session")
def host_script():
    return bundled_host()


@pytest.fixture
def alex(ring):
    alex = ring()
    alex.add_night(0, average_hrv=61)
    curve = {"timestamp": alex.at(2, 23).isoformat(), "interval": 300.0, "items": [47] + [58] * 83}
    alex.add_night(1, average_hrv=58, **BARE | {"heart_rate": curve})
    alex.add_night(3, hours=6.5, average_hrv=52, **BARE)
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(1, 9), "custom", custom_name="<i>sauna</i>"))
    return alex.sync()


@pytest.fixture
def chat(alex, ring, assistant, browser, host_script):
    kim = ring(KIM)
    kim.add_night(0, average_hrv=93)
    yield Chat(browser.page(viewport={"width": 320, "height": 1400}), host_script, assistant(alex, kim.sync()))
    assert browser.complaints == []


def text_of(result):
    return json.loads(result["content"][0]["text"])


def without_meta(result):
    return {"content": result["content"]}


def fits(chat):
    return chat.view.locator("html").evaluate("root => root.scrollWidth <= 320")


def test_a_coach_goes_from_the_roster_to_a_chart_to_a_night_and_back(chat, alex):
    roster = text_of(chat.show("get_roster"))
    assert chat.texts(".name") == [row["athlete"] for row in rows(roster)]
    assert chat.view.get_by_role("img", name="52 to 61 ms, last 61").is_visible()
    assert (chat.texts("#notes li"), fits(chat)) == (roster["notes"], True)
    chat.press("7 d")
    assert chat.answer() == ("get_roster", {"days_back": 7, "date": str(alex.day())})
    assert "against" in chat.texts("#subtitle")[0]

    chat.press("alex")
    tool, arguments = chat.answer()
    assert (tool, arguments["start_date"], chat.texts("h1")) == ("get_metric_chart", str(alex.day(89)), ["alex"])
    told = chat.ask.call(tool, **arguments)["metrics"]
    assert [float(text.split()[0]) for text in chat.texts(".chart-value")] == [m["last_value"] for m in told.values()]
    chat.view.locator(".chart-plot").press("ArrowLeft")
    assert (chat.texts(".chart-value")[0], chat.texts(".chart-marked"), fits(chat)) == ("58 ms", ["<i>sauna</i>"], True)

    chat.view.locator(".chart-plot").press("Enter")
    assert chat.answer() == ("get_night", {"athlete": "alex", "date": str(alex.day(1))})
    assert (chat.texts(".chart-when"), chat.texts(".chart-value"), fits(chat)) == (["23:00"], ["47 bpm"], True)
    chat.view.get_by_label("Date").fill(str(alex.day(3)))
    chat.answer()
    assert (chat.texts(".totals dd")[0], chat.texts(".chart")) == ("6.5 h", [])
    chat.press("Later")
    chat.answer()
    assert f"no night that ended on {alex.day(2)}" in chat.texts("#notes")[0]

    chat.press("Back")
    assert chat.texts(".chart-value")[0] == "61 ms"
    chat.press("Back")
    assert (chat.texts("h1"), chat.view.locator("#back").is_hidden()) == (["Roster"], True)


def test_a_late_or_failed_reply_never_puts_a_chart_under_the_wrong_name(chat, alex):
    chat.show("get_metric_chart", athlete="ALEX", metrics="avg_hrv", oldest="-9d")
    assert chat.texts("option") == sorted(["alex", KIM])

    chat.press("30 d")
    slow, tool, arguments = chat.next_call()
    month = {"metrics": "avg_hrv", "start_date": str(alex.day(29)), "end_date": str(alex.day())}
    assert arguments == month | {"athlete": "alex"}
    chat.view.get_by_label("Athlete").select_option(KIM)
    assert (chat.texts("h1"), chat.texts(".chart")) == ([KIM], [])
    assert chat.answer() == (tool, month | {"athlete": KIM})
    chat.reply(slow, late := chat.ask.result(tool, **arguments))
    chat.deliver(arguments, late)
    chat.settle()
    assert (chat.texts("h1"), chat.texts(".chart-value")) == ([KIM], ["93 ms"])
    assert [KIM in text for text in chat.page.evaluate("told")] == [True]

    chat.view.get_by_label("Athlete").select_option("alex")
    chat.page.evaluate("number => calls[number].reject(new Error('Declined'))", chat.next_call()[0])
    chat.settle()
    assert (chat.texts("h1"), chat.texts(".chart"), "Declined" in chat.texts("#status")[0]) == (["alex"], [], True)
    chat.press("Try again")
    chat.answer()
    assert chat.texts(".chart-value") == ["61 ms"]


def test_without_meta_an_old_chat_repeats_each_call_for_its_own_days(chat, alex, training, clock):
    calendar = training(alex)
    calendar.add_activity(1)
    calendar.sync()
    today = str(alex.day())
    week = {"athlete": "alex", "start_date": str(alex.day(6)), "end_date": today}
    lately = {"athlete": "alex", "days_back": 7}
    cases = [
        ("get_metric_chart", lately | {"metrics": "avg_hrv"}, week | {"metrics": "avg_hrv"}, ".chart"),
        ("get_training_load_chart", lately, week, ".chart"),
        ("get_best_effort_chart", lately, week, "#controls"),
        ("get_night", {"athlete": "alex"}, {"athlete": "alex", "date": today}, ".totals b"),
        ("get_roster", {}, {"date": today}, ".trend"),
    ]
    results = [without_meta(chat.ask.result(tool, **asked)) for tool, asked, *_ in cases]
    clock.shift(3 * 86_400)

    for (tool, asked, repeated, drawn), result in zip(cases, results, strict=True):
        chat.start()
        chat.deliver(asked, result)
        assert chat.answer() == (tool, repeated)
        assert chat.view.locator(drawn).first.is_visible(), tool


def test_the_roster_steps_from_the_day_that_most_of_it_shows(chat, alex):
    result = chat.ask.result("get_roster")
    roster = text_of(result)
    ahead = [str(alex.day(-1)) if cell == str(alex.day()) else cell for cell in roster["rows"][0]]
    roster["rows"].append(["eastern", *ahead[1:]])

    chat.start()
    chat.deliver({}, result | {"content": [{"type": "text", "text": json.dumps(roster)}]})
    chat.press("Earlier")

    assert chat.next_call()[2] == {"date": str(alex.day(1))}


def test_awkward_hosts(chat):
    asked = {"athlete": "alex", "metrics": "avg_hrv"}
    result = chat.ask.result("get_metric_chart", **asked)
    text, image = result["content"]

    chat.start(theme="dark", styles={"variables": {"--color-text-primary": "rgb(250, 240, 230)"}})
    assert chat.texts("#status") == ["Waiting for the answer…"]
    assert chat.page.locator("iframe").bounding_box()["height"] >= 100
    chat.page.evaluate("bridge.sendToolCancelled({reason: 'by the user'})")
    chat.settle()
    assert chat.texts("#status") == ["The call was cancelled: by the user"]
    chat.deliver({}, chat.ask.result("get_night"))
    chat.settle()
    assert chat.texts("#status") == [chat.ask.error("get_night")]

    odd = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": image["data"]}}
    chat.deliver(asked, result | {"content": [odd, text]})
    chat.settle()
    assert chat.texts(".chart-value") == ["61 ms"]
    colours = "line => [getComputedStyle(line).color, getComputedStyle(document.body).backgroundColor]"
    assert chat.view.locator(".chart-when").evaluate(colours) == ["rgb(250, 240, 230)", "rgb(27, 32, 39)"]
    chat.page.evaluate("bridge.setHostContext({theme: 'light'})")
    chat.settle()
    assert chat.view.locator(".chart-when").evaluate(colours) == ["rgb(250, 240, 230)", "rgb(255, 255, 255)"]
    height = chat.view.locator("body").bounding_box()["height"]
    chat.page.wait_for_function("height => document.querySelector('iframe').offsetHeight >= height", arg=height)

    pointer = {"content": [{"type": "text", "text": "The result is in a file."}]}
    chat.deliver(asked, pointer)
    chat.settle()
    assert (chat.texts("#status"), chat.texts(".chart")) == (["The result is in a file."], [])
    chat.start(toolInfo={"tool": chat.tools["get_metric_chart"]})
    chat.deliver(asked, pointer)
    assert (chat.answer(), chat.texts(".chart-value")) == (("get_metric_chart", asked), ["61 ms"])

    chat.start(can_call=False)
    chat.deliver(asked, without_meta(result))
    chat.settle()
    assert chat.view.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
    assert (chat.texts("h1"), chat.view.get_by_role("button").count(), fits(chat)) == (["alex"], 0, True)
    assert chat.page.evaluate("bridge.teardownResource({})") == {}


def test_a_rating_is_read_off_as_its_own_word_and_a_single_day_has_its_band(chat, alex, training):
    calendar = training(alex)
    for days_ago in range(24):
        calendar.set_wellness(days_ago, mood=2 + days_ago % 2)
    calendar.sync()

    chat.show("get_metric_chart", athlete="alex", metrics="mood", days_back=1)

    assert (chat.texts(".chart-value"), fits(chat)) == (["2 (good)"], True)
    assert chat.view.locator(".chart-plot .band").bounding_box()["width"] > 200


def test_each_athlete_is_shown_the_hrv_that_they_have_and_nights_only_if_they_have_any(
    alex, training, assistant, browser, host_script, tmp_path
):
    ivy, made, dev = add_athlete("ivy"), Export(datetime.now(UTC)), training("dev")
    night = datetime.combine(ivy.today(), time(0, 10), UTC)
    reading = made.quantity("HeartRateVariabilitySDNN", "ms", 41, night + timedelta(hours=1), 60, WATCH)
    import_file(ivy, made.write(tmp_path / "a.zip", [made.sleep("AsleepCore", night, 7 * 3600, WATCH), reading]))
    dev.set_wellness(1, ctl=40, atl=50)
    chat = Chat(browser.page(), host_script, assistant(alex, ivy, dev.sync()))

    for metrics in ("hrv", ["avg_hrv", "total_h"]):
        chat.page.reload()
        chat.page.add_script_tag(content=host_script)
        chat.show("get_metric_chart", athlete="alex", metrics=metrics)
        for name, calls, measure, value in (("ivy", 2, "SDNN", "41 ms"), ("alex", 1, "RMSSD", "61 ms")):
            chat.view.get_by_label("Athlete").select_option(name)
            asked = [chat.answer()[1]["metrics"] for _ in range(calls)]
            assert asked[0] == metrics
            assert (measure in chat.texts(".chart-name")[0], chat.texts(".chart-value")[0]) == (True, value)
    night_button = chat.view.get_by_role("button", name="Night")
    assert night_button.count() == 1

    chat.page.reload()
    chat.page.add_script_tag(content=host_script)
    chat.show("get_training_load_chart", athlete="dev")
    assert (len(chat.texts(".chart")), night_button.count()) == (1, 0)


def test_a_range_that_ends_today_ends_on_each_athletes_own_today(ring, assistant, browser, host_script):
    # Their clocks are 25 hours apart, so never on one date.
    east, west = ring("east"), ring("west")
    for person, zone in ((east, "Pacific/Kiritimati"), (west, "Pacific/Pago_Pago")):
        edit_athlete(person.athlete, timezone=zone)
        person.add_night(2)
    chat = Chat(browser.page(), host_script, assistant(east.sync(), west.sync()))
    chat.show("get_metric_chart", athlete="east", metrics="total_h")

    for person in (west, east):
        chat.view.get_by_label("Athlete").select_option(person.athlete.name)
        assert chat.answer()[1]["end_date"] == str(person.athlete.today())
