"""The athlete's chart and activities, a night's page and an activity's."""

import html
import json
import os
import re
from pathlib import Path

import pytest

from tests.support.browser import PHONE, fill, follow, press
from tests.support.files import import_file
from tests.support.holding import Hold
from tests.support.mcp import rows
from wearables.models import Activity
from wearables.people.athletes import add_athlete
from wearables.simulator.intervals import records
from wearables.simulator.wire import Reply
from wearables.views import activity as activity_page
from wearables.views.wording import under_headline

pytestmark = pytest.mark.usefixtures("direct")


def words(reply):
    main = re.sub(r"(?s)<script.*?</script>", "", reply.text.partition("<main")[2])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


def panels(reply):
    chart = json.loads(re.search(r'type="application/json">(.*?)</script>', reply.text)[1])
    return {panel["title"]: panel["layers"][0]["values"] for panel in chart["panels"]}


def listed(reply):
    return re.findall(r'/activities/([^"/]+)/"', reply.text)


def with_streams(person, days_ago=1, **fields):
    data = {"time": list(range(100)), "watts": [100] * 50 + [300] * 50}
    data["latlng"] = [(60 + step / 10_000, 10 + step / 10_000) for step in range(100)]
    ride = person.add_activity(days_ago, stream_types=list(data), **fields)
    person.account.streams[ride["id"]] = records.streams(**data)
    return ride


def test_from_the_chart_to_a_night_and_on_to_an_activity(server, ring, training, operator, browser):
    alex = ring()
    alex.add_night(1, hours=6, average_hrv=44, deep_sleep_duration=5400)
    alex.add_night(0, hours=7.5, average_hrv=61)
    calendar = training(alex.sync())
    plan = calendar.add_event(2, name="Tempo", icu_training_load=100, moving_time=5400)
    with_streams(calendar, 2, name="Hills", load=80, paired_event_id=plan["id"], icu_hr_zone_times=[900, 2700])
    page, asked = browser.page_of(server, operator, viewport=PHONE), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"/athletes/{calendar.sync().athlete.pk}/")

    assert page.locator(".chart-value").all_inner_texts()[:2] == ["7.5 h", "61 ms"]
    page.locator(".chart-plot").press("ArrowLeft")
    page.locator(".chart-plot").press("Enter")
    page.wait_for_url(f"**/nights/{alex.day(1)}/")
    assert page.locator(".tiles strong").all_inner_texts()[:2] == ["6h 00m", "44 ms"]
    assert page.locator(".stage-totals .deep").inner_text() == "Deep 1h 30m"
    page.get_by_role("link", name="Hills").click()
    page.wait_for_url("**/activities/*/")

    assert page.locator(".chart-value").all_inner_texts() == ["100 W"]
    assert page.locator("#plan tbody td").all_inner_texts() == ["1:30:00", "1:00:00", "100", "80"]
    assert page.locator(".zones strong").all_inner_texts()[-2:] == ["15 min", "45 min"]
    # At 60° north a degree east is half as long as a degree north.
    box = page.locator(".route path").evaluate("path => path.getBBox().width / path.getBBox().height")
    assert box == pytest.approx(0.5, abs=0.01)
    follow(page, "The night after")
    follow(page, "Next day")
    assert page.url.endswith(f"/nights/{alex.day()}/")
    assert not page.get_by_role("link", name="Next day").count()
    assert [url for url in asked if ".png" in url or not url.startswith(server)] == browser.complaints == []


def test_without_script_the_latest_values_are_said_and_the_forms_work(server, ring, training, operator, browser):
    alex = ring()
    alex.add_night(1, average_hrv=61, average_breath=14.5)
    calendar = training(alex.sync())
    calendar.add_activity(1, name="Short", minutes=30)
    calendar.add_activity(2, name="Long", minutes=120)
    page = browser.page_of(server, operator, java_script_enabled=False)
    page.goto(f"/athletes/{calendar.sync().athlete.pk}/?days=30")

    page.get_by_label("Another metric").select_option("avg_breath")
    press(page, "Chart")
    page.get_by_text("Filter and sort").click()
    fill(page, {"Where": "moving_min>60"})
    press(page, "Show")
    follow(page, "1 year")

    assert page.locator(".outings .what").all_inner_texts() == ["Long"]
    assert page.locator("#trends .facts li").all_inner_texts()[:3] == [
        f"{said} on {alex.day(1)}, from Oura."
        for said in (
            "Breathing rate asleep was 14.5 /min",
            "Sleep in the night was 7 h",
            "Overnight HRV (RMSSD) was 61 ms",
        )
    ]


def test_every_metric_on_offer_is_charted_or_says_why_not(ring, training, operator, signed_in):
    alex = ring()
    alex.add_night(1)
    calendar = training(alex.sync())
    calendar.set_wellness(1, weight=70.5, Grip=41, comments="words")
    visitor, here = signed_in(operator), f"/athletes/{calendar.sync().athlete.pk}/?days=30&metric="

    offered = re.findall(
        r'<option value="(\w+)"', visitor.get(here).text.partition('id="metric"')[2].partition("</s")[0]
    )

    assert {"weight_kg", "custom_Grip", "sleep_debt_h", "bedtime", "distance_km"} <= set(offered)
    assert not {"comment", "asleep_spans", "whoop_strain"} & set(offered)
    assert panels(visitor.get(here + "weight_kg"))["Weight"][-3:] == [None, 70.5, None]
    assert panels(visitor.get(here + "custom_Grip"))["Custom field Grip"][-2] == 41
    for key, said in {
        "bedtime": f"was 23:00 on {alex.day(1)}",
        "nonsense": "There is no metric 'nonsense'",
        "custom_%00": "There is no metric",
        "custom_Other": "has no numbers in these days",
        "comment": "has no numbers in these days",
        "whoop_strain": "No connected source has “WHOOP's day strain”",
    }.items():
        assert said in words(visitor.get(here + key)), key


def test_activities_are_found_as_the_tool_finds_them(training, operator, signed_in, assistant):
    alex = training()
    ids = [alex.add_activity(day, "Run" if day % 4 else "Ride", load=10 * day)["id"] for day in range(1, 17)]
    visitor, here = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/?"

    assert listed(visitor.get(here + "page=x")) + listed(visitor.get(here + "page=99")) == ids
    found = listed(visitor.get(here + "type=Run&where=load>100&sort=-load"))
    assert found == [ids[day - 1] for day in (15, 14, 13, 11)]
    asked = assistant(alex).call("list_activities", activity_type="Run", where="load>100", sort="-load")
    assert found == [row["id"] for row in rows(asked)]
    assert "No match among 16 activities" in words(visitor.get(here + "where=load>999"))
    for query, field, said in (
        ("where=lod>1", "where", "Did you mean load"),
        ("where=load>much&sort=load", "where", "load cannot be compared with"),
        ("sort=load+desc", "sort", "-distance_km for highest"),
        ("where=name~%00", "where", "Null characters"),
    ):
        reply = visitor.get(here + query)
        assert said in re.search(rf'id="{field}_error">([^<]*)', reply.text)[1]
        assert listed(reply) == []


def test_a_day_without_a_night_and_what_is_no_day(ring, operator, signed_in):
    alex = ring()
    alex.add_night(3)
    visitor, here = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/nights/"

    empty = visitor.get(f"{here}{alex.day(1)}/")
    assert ("No night is stored" in words(empty), f"{here}{alex.day(3)}/" in empty.text) == (True, True)
    assert visitor.get(f"{here}1970-01-01/").status_code == 200
    for day, said in (
        *((day, "still to come") for day in (alex.day(-1), "9999-12-31")),
        *((day, f"write it like {alex.day()}") for day in ("2026-02-30", "20260101", "0001-01-01", "DAY", "%00")),
    ):
        reply = visitor.get(f"{here}{day}/")
        assert (reply.status_code, said in words(reply)) == (404, True), day
    assert "no source of nights" in words(visitor.get(f"/athletes/{add_athlete('new').pk}/nights/{alex.day(1)}/"))


def test_a_days_page_leads_to_its_training_and_an_odd_id_breaks_no_page(training, operator, signed_in):
    alex = training()
    ride = alex.add_activity(1, name="Hills")
    visitor, here = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/"

    assert listed(visitor.get(f"{here}nights/{alex.day(1)}/")) == [ride["id"]]
    Activity.objects.update(remote_id="two\nlines")
    assert "Hills" in words(visitor.get(here))


def test_an_activity_with_little_to_show_or_of_someone_else(ring, training, operator, signed_in):
    alex, bea = training(ring()), training("bea")
    stub, by_hand, theirs = alex.add_activity(1, stub=True), alex.add_activity(2), bea.add_activity(1, name="Hers")
    alex.account.streams[by_hand["id"]] = []
    visitor, here = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/activities/"
    bea.sync()

    assert "came through Strava" in words(visitor.get(f"{here}{stub['id']}/"))
    assert "no streams to draw" in words(visitor.get(f"{here}{by_hand['id']}/"))
    for other in (theirs["id"], "%00", "a/b"):
        reply = visitor.get(f"{here}{other}/")
        assert (reply.status_code, "Hers" in reply.text) == (404, False)


def test_the_figures_outlast_a_provider_that_is_down_or_slow(training, simulator, operator, signed_in, monkeypatch):
    alex = training()
    ride = with_streams(alex, load=77)
    visitor, here = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/activities/{ride['id']}/"
    monkeypatch.setattr(activity_page, "FIRST_WAIT_S", 0.1)

    with Hold(simulator, "/streams"):
        slow = words(visitor.get(here))
    simulator.faults.clear()
    simulator.fail("/streams", Reply(500))
    down = words(visitor.get(here + "?wait"))
    simulator.faults.clear()

    for said, why in ((slow, "did not answer in time"), (down, "is failing")):
        assert [each in said for each in ("Load 77", why, "Try again, and wait longer")] == [True] * 3, said
    assert panels(visitor.get(here + "?wait"))["Power"] == [100] * 50 + [300] * 50


def test_home_gives_a_squad_six_cards_and_finds_a_name(ring, operator, signed_in):
    well = ring("well")
    well.add_night(0)
    well.sync()
    for number in range(8):
        add_athlete(f"new{number}", display_name=f"Zoë {number}")
    visitor = signed_in(operator)

    home = visitor.get("/")

    assert home.text.count("<h2><a") == 6
    assert re.search(r"8 of 9 need attention.*Also need attention 2 .*Nothing flagged 1 well 7h 00m", words(home))
    assert re.findall(r"<bdi>(new\d)", visitor.get("/?name=ZOË+7").text) == ["new7"]
    assert "Nobody has a name with" in words(visitor.get("/?name=%00x"))


def test_nights_are_offered_only_once_a_source_has_given_one(training, operator, signed_in):
    alex = training()
    alex.set_wellness(1, ctl=40, atl=50)
    ride = alex.add_activity(1)
    visitor, here = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/"

    def offered():
        page, activity = visitor.get(here).text, visitor.get(f"{here}activities/{ride['id']}/")
        assert 'data-chart="trends-chart"' in page
        return 'data-open-label="Night"' in page, "The night before" in words(activity)

    assert offered() == (False, False)
    alex.set_wellness(200, sleepSecs=25_000)
    alex.sync(full=True)
    assert offered() == (True, True)


def test_a_nights_page_says_its_headline_once_and_a_retry_by_the_clock(ring, operator, signed_in, clock):
    clock.move_to("2026-05-20T10:00:00+00:00")
    alex = ring(zone="Europe/Berlin")
    for days_ago in range(1, 30):
        alex.add_night(days_ago, hours=8)
    visitor, here = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/nights/"

    assert words(visitor.get(f"{here}{alex.day(1)}/")).count("No sign of strain") == 1
    assert "No night is stored The latest is 2026-05-19" in words(visitor.get(f"{here}{alex.day()}/"))
    for until, written in (("20T12:05", "14:05"), ("20T22:30", "00:30 on 2026-05-21")):
        alex.athlete.connections.update(fault="Oura is down.", paused_until=f"2026-05-{until}:00+00:00")
        assert f"The next try is at {written} (Europe/Berlin)." in words(visitor.get(f"{here}{alex.day()}/"))


@pytest.mark.parametrize(
    ("recovery", "summary", "rest"),
    [
        ("unwell", "Unwell: tagged sick. That counts.", "Tagged sick. That counts."),
        ("watch", "Bears watching: sleep debt 9 h.", "Sleep debt 9 h."),
        ("watch", "The week bears watching: 7-night HRV low.", "In the week: 7-night HRV low."),
        ("unknown", "The night has no HRV, so recovery cannot be judged.", "The night has no HRV."),
    ],
)
def test_no_other_headline_is_repeated(recovery, summary, rest):
    assert under_headline(recovery, summary) == rest


def test_detected_intervals_are_not_called_laps(training, operator, signed_in):
    alex = training()
    ride = with_streams(alex)
    halves = [{"type": "WORK", "start_time": start, "end_time": start + 50, "elapsed_time": 50} for start in (0, 50)]
    alex.account.intervals[ride["id"]] = halves

    page = signed_in(operator).get(f"/athletes/{alex.sync().athlete.pk}/activities/{ride['id']}/").text

    assert re.findall(r'"label": "(\w+ \d)"', page) == ["Interval 1", "Interval 2"]


def test_without_nights_a_day_of_the_chart_leads_to_its_activities(server, training, operator, browser):
    alex = training()
    for days_ago in (1, 2):
        alex.set_wellness(days_ago, ctl=40, atl=50)
        alex.add_activity(days_ago, name=f"Ride {days_ago}")
    page = browser.page_of(server, operator)
    page.goto(f"/athletes/{alex.sync().athlete.pk}/")

    page.locator(".chart-plot").press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Activities").click()

    page.wait_for_url("**#activities")
    assert re.findall(r"Ride \d", page.locator(".outings").inner_text()) == ["Ride 2"]


def test_a_files_fault_is_said_first_and_a_lap_without_a_time_is_none(transactional_db, operator, signed_in, reference):
    sam, samples = add_athlete("sam"), Path(os.environ["REFERENCE_DIR"], "samples/fit")
    for name in ("nick.fit", "strava-android-app-201.10-b1218918.fit"):
        import_file(sam, samples / name)
    client = signed_in(operator)

    ride, cut = (
        words(client.get(f"/athletes/{sam.pk}/activities/{each.remote_id}/"))
        for each in Activity.objects.order_by("-distance_m")
    )

    assert "Laps" not in ride
    assert (cut.count("cut short"), cut.index("Its file is cut short") < cut.index("Recording")) == (1, True)


def test_a_ratings_usual_range_leaves_out_what_was_never_rated(training, assistant):
    alex = training()
    for days_ago in range(30):
        alex.set_wellness(days_ago, mood=2 if days_ago % 4 == 0 else 1)

    assert assistant(alex.sync()).call("get_metric_chart", metrics="mood")["metrics"]["mood"]["usual_range"] == [1, 2]
