import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.everything import every_call
from tests.support.marks import marks_in
from tests.support.mcp import column
from tests.support.people import COACH_KEY
from wearables.access import sharing
from wearables.models import User
from wearables.people.athletes import add_athlete
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("stored_directly")

PERIODS = ("today", "yesterday", "week")


def fill(ring):
    """Values that appear nowhere else, so that any leak shows."""
    ring.add_night(1, hours=6.77, average_hrv=177)
    ring.add("daily_activity", records.daily_activity(ring.day(1), 17_777))
    ring.add("enhanced_tag", records.enhanced_tag(ring.at(1, 9), "custom", custom_name="private matter"))
    ring.add("heartrate", records.heartrate(ring.at(1, 9), 177))
    return ring.sync()


def leaks(reply):
    return marks_in(reply, "6.77", "177", "private matter")


def test_every_tool_and_resource_refuses_an_outsider_as_it_does_a_stranger(ring, training, assistant):
    alex = training(fill(ring("alex")), key=COACH_KEY)
    ride = alex.add_activity(1, name="private matter", load=177)
    alex.account.intervals[ride["id"]] = [{"label": "private matter"}]
    alex.sync()
    outsider = assistant(training(ring("kim"), key=COACH_KEY).sync(), allow=["location", "cycle"])

    for tool, arguments in every_call(ride["id"]):
        forbidden = outsider.error(tool, athlete="alex", **arguments)
        assert forbidden == outsider.error(tool, athlete="nobody", **arguments).replace("nobody", "alex")
        result = outsider.result(tool, **arguments)
        assert leaks(result) == []
        assert "alex" not in json.dumps(result.get("_meta"))
    for period in PERIODS:
        refusal = outsider.request("resources/read", {"uri": f"wearables://alex/{period}"})["error"]
        assert refusal["message"] == "No athlete 'alex' in this grant: pass athlete as one of kim."
        assert outsider.read(f"oura://{period}")["athlete"] == "kim"
    assert "alex" not in json.dumps(outsider.request("resources/list")) + outsider.text("get_status")


def test_an_unshared_ring_reaches_no_tool_resource_or_chart_even_through_wellness(ring, training, assistant):
    alex = fill(ring(shared=False))
    alex.add("workout", records.workout(alex.at(2, 9), 177, "walking"))
    alex.sync()
    calendar = training(alex)
    calendar.account.profile["oura_wellness_keys"] = ["hrv", "sleepSecs"]
    calendar.set_wellness(1, hrv=177, sleepSecs=round(6.77 * 3600), weight=70)
    ride = calendar.add_activity(1)
    calendar.sync()
    # What came from the ring stays in the history after the athlete unlinks it there.
    calendar.account.profile["oura_wellness_keys"] = []
    ask = assistant(calendar.sync())

    def all_replies():
        tools = [ask.result(tool, **arguments) for tool, arguments in every_call(ride["id"])]
        tools.append(ask.result("intervals_get_raw", path=f"/athlete/{{athlete}}/wellness/{alex.day(1)}"))
        return tools + [ask.request("resources/read", {"uri": f"oura://{period}"}) for period in PERIODS]

    assert leaks(all_replies()) == []
    assert len(ask.result("get_metric_chart", metrics="avg_hrv")["content"]) == 1
    assert column(ask.call("get_wellness"), "weight_kg")[str(alex.day(1))] == 70
    assert "not shared with assistants" in ask.text("get_sleep")
    sharing.choose(alex.athlete, {"oura": True}, None)
    replies = all_replies()
    assert leaks(replies) == leaks([reply.get("_meta") for reply in replies]) == ["6.77", "177", "private matter"]


def test_with_several_athletes_nobody_is_the_default(ring, assistant):
    coach = assistant(ring("alex"), ring("kim"))

    for tool, arguments in every_call():
        if tool not in ("get_status", "get_roster"):
            assert "one of alex, kim" in coach.error(tool, **arguments)
    assert "several athletes" in coach.request("resources/read", {"uri": "oura://today"})["error"]["message"]


@pytest.mark.parametrize("name", ["Zoë O'Neil", "王芳", "Иван", "<script>", "a/b?c#d", "42"])
def test_a_name_works_in_any_case_or_unicode_form_and_in_its_resources(ring, assistant, name):
    ask = assistant(ring(name), add_athlete("other"))

    assert ask.call("get_sleep", athlete=unicodedata.normalize("NFD", f" {name.upper()} "))["athlete"] == name
    uris = [each["uri"] for each in ask.request("resources/list")["result"]["resources"] if name in each["name"]]
    assert [ask.read(uri)["athlete"] for uri in uris] == [name] * 3


def test_a_users_key_follows_what_that_user_may_see(ring, assistant):
    alex, coach = ring(), User.objects.create_user("coach")
    alex.athlete.coaches.add(coach)
    ask = assistant(alex, user=coach)
    assert ask.call("get_sleep")["athlete"] == "alex"

    alex.athlete.coaches.clear()
    assert "holds no athletes" in ask.error("get_sleep")
    User.objects.update(is_active=False)
    assert ask.post("tools/list").status_code == 401


def test_a_key_does_not_pass_to_a_new_athlete_of_the_same_name(ring, assistant):
    alex = ring()
    ask = assistant(alex)

    alex.athlete.delete()
    fill(ring())

    assert "holds no athletes" in ask.error("get_sleep", athlete="alex")


def test_interleaved_callers_never_cross(ring, assistant):
    people = {"alex": 6, "kim": 8}
    clients = []
    for name, hours in people.items():
        person = ring(name)
        person.add_night(1, hours=hours)
        clients.append(assistant(person.sync()))

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda client: client.call("get_sleep"), clients * 30))

    assert [(a["athlete"], *column(a, "total_h").values()) for a in answers] == list(people.items()) * 30
