"""What the pages say of an athlete, a sync or an account is true, and the same everywhere."""

import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.files import import_file, write_csv
from tests.support.mcp import rows
from tests.support.oauth import Visitor
from tests.support.tasks import outcome
from wearables.lifecycle import connections
from wearables.models import Connection, Heartbeat, Link, User
from wearables.people.athletes import add_athlete, edit_athlete

# Only the athlete's page has these words.
UP_TO_SLEEP = "( ?, against the usual The night in full Sleep)?"


def text_of(reply):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", reply.text)).split())


@pytest.fixture
def pages(operator, signed_in):
    """Home and the athlete's page, as text."""
    visitor = signed_in(operator)
    return lambda person: [text_of(visitor.get(path)) for path in ("/", f"/athletes/{person.athlete.pk}/")]


def test_a_first_sync_that_fails_is_not_called_finished(ring, operator, cli, simulator, browser):
    alex = ring()
    server = cli.serve("--no-sync")
    page = browser.page()
    cookies = Visitor(server.url).become(operator).cookies
    page.context.add_cookies([{"name": name, "value": value, "url": server.url} for name, value in cookies.items()])
    page.goto(f"{server.url}/athletes/{alex.athlete.pk}/")
    assert "No sync worker is running" in page.inner_text("[data-provider=oura]")

    simulator.oura.issuer.revoke_all(alex.account)
    alex.sync()

    assert "Reconnect needed" in page.locator("[data-stopped]:visible").inner_text()
    assert not page.get_by_text("The sync has finished").is_visible()


def test_sync_now_says_what_cannot_sync(ring, training, operator, signed_in):
    alex, visitor = training(ring()), signed_in(operator)
    Heartbeat.objects.create(worker="one", seen_at=timezone.now() + timedelta(minutes=5))
    page = f"/athletes/{alex.athlete.pk}/"
    connections.disconnect(alex.connection)

    visitor.post(page + "sync/")
    said = text_of(visitor.get(page))
    assert "Intervals.icu is disconnected, so it does not sync. Syncing now. alex: Oura." in said
    assert ("History of alex" in said, "Connected as" in said) == (True, False)

    Connection.objects.update(rate_limited=True, paused_until=timezone.now() + timedelta(hours=1))
    visitor.post("/admin/wearables/athlete/", {"action": "sync_now", "_selected_action": alex.athlete.pk})
    said = text_of(visitor.get(page))
    assert ("Oura has met a rate limit" in said, "Syncing now" in said) == (True, False)


def test_a_deliberate_end_is_no_broken_sync_and_old_history_is_dated_and_shown(ring, pages, assistant, tmp_path):
    alex = ring()
    connections.disconnect(alex.connection)
    import_file(alex.athlete, write_csv(tmp_path, "sleep", [alex.add_night(2500), alex.add_night(2400)]))

    home, page = pages(alex)

    reason = f"no night since {alex.day(2400)}: Oura is disconnected"
    assert rows(assistant(alex).call("get_roster"))[0]["reasons"] == reason
    assert (reason[1:] in home, reason[1:] in page) == (True, True)
    assert f"All Trends {alex.day(2500)} to {alex.day(2400)}" in page
    assert f"Sleep in the night was 7 h on {alex.day(2400)}, from Oura" in page


def test_a_resting_pulse_is_no_night(ring, training, pages):
    alex = ring()
    alex.add_night(5, hours=7.5)
    watch = training(alex.sync())
    for days_ago in range(5):
        watch.set_wellness(days_ago, restingHR=50)
    watch.sync()

    for text in pages(alex):
        assert re.search(f"ight of {alex.day(5)}{UP_TO_SLEEP} 7h 30m", text)
        assert "the ring is not worn" in text


@pytest.mark.parametrize("hrv_field", ["hrv", "hrvSDNN"])
def test_both_pages_and_the_tools_show_one_night_name_its_device_and_follow_the_preference(
    ring, training, pages, assistant, hrv_field
):
    alex = ring()
    watch = training(alex)
    for days_ago in range(10):
        alex.add_night(days_ago + 1, hours=7.5, average_hrv=61)
        watch.set_wellness(days_ago, sleepSecs=24_600, **{hrv_field: 44})
    alex.sync(), watch.sync()

    home, page = pages(alex)
    assert re.search(r"Last night 6h 50m HRV (\(SDNN\) )?44 ms .*The night: from Intervals.icu", home)
    assert re.search(rf"Last night{UP_TO_SLEEP} 6h 50m [^·]*· Intervals.icu HRV \S+ 44 ms [^·]*· Intervals.icu", page)
    edit_athlete(alex.athlete, prefer="oura")
    home, page = pages(alex)
    assert re.search(rf"Night of {alex.day(1)} 7h 30m HRV 61 ms .*The night: from Oura", home)
    assert re.search(rf"night of {alex.day(1)}{UP_TO_SLEEP} 7h 30m [^·]*· Oura HRV \S+ 61 ms [^·]*· Oura", page)
    assert rows(assistant(alex).call("get_roster"))[0]["total_h"] == 7.5


def test_the_athletes_page_opens_with_what_home_flags_unless_a_source_needs_action(ring, training, pages, simulator):
    alex = ring()
    for days_ago in range(1, 40):
        alex.add_night(days_ago, average_hrv=55 + days_ago % 7, lowest_heart_rate=48 + days_ago % 3)
    alex.add_night(0, average_hrv=25, lowest_heart_rate=65)
    calendar = training(alex.sync())
    calendar.add_event(0, name="Hills")
    calendar.add_event(2, name="Tempo")
    calendar.sync()

    _, page = pages(alex)

    in_order = ["Signs of strain", "HRV low, pulse high", "Missed 1 of 1", "25 ms low Usually", "65 bpm high"]
    in_order += ["Today's plan Hills planned", "Tempo missed", "Oura Up to date"]
    assert re.search(".*".join(in_order), page)
    simulator.oura.issuer.revoke_all(alex.account)
    assert re.search("Oura Reconnect needed.*Signs of strain.*Intervals.icu Up to date", pages(alex.sync())[1])


def test_an_invitation_shows_as_pending_replaced_run_out_or_declined(server, coach, signed_in):
    zoe, visitor = add_athlete("zoe"), signed_in(coach)
    zoe.coaches.add(coach)
    page = f"/athletes/{zoe.pk}/"

    def invite(**form):
        return visitor.post(page + "invite/", form)

    first = re.search(r"/invitation/[\w-]+/", invite(replaces="").text)[0]
    assert all("Invitation pending" in visitor.get(path).text for path in ("/", page))
    assert "the link already sent will stop working" in visitor.get(page).text
    assert (invite(replaces="").status_code, Visitor(server).get(first).status_code) == (302, 200)
    assert "earlier link" in invite(replaces=Link.objects.get().pk).text
    Link.objects.update(expires_at=timezone.now())
    assert "was not used, and no longer works" in visitor.get("/").text

    last = re.search(r"/invitation/[\w-]+/", invite().text)[0]
    password = {"password1": "another long password", "password2": "another long password"}
    Visitor(server).post(last, {"username": "z9", "agree": "no"} | password)
    assert "zoe used their invitation, and declined" in text_of(visitor.get("/"))
    zoe.coaches.add(coach)
    assert "declined" not in visitor.get("/").text


def test_the_operator_sees_whose_account_it_is_and_gets_no_link_for_a_deactivated_one(operator, signed_in):
    zoe, visitor = add_athlete("zoe"), signed_in(operator)
    zoe.user = User.objects.create_user("z9")
    zoe.save()
    making = f"/users/{zoe.user.pk}/reset-link/"

    assert "z9 zoe Athlete" in text_of(visitor.get("/admin/wearables/user/?q=zoe"))
    assert "They sign in as z9" in text_of(visitor.get(f"/athletes/{zoe.pk}/"))
    assert "z9, the account of the athlete zoe," in visitor.post(making).text
    zoe.user.is_active = False
    zoe.user.save()
    assert "z9 is deactivated" in visitor.get(visitor.post(making).headers["location"]).text
    assert not Link.objects.exists()


def test_assistants_are_not_sent_to_a_command_that_would_refuse(ring, assistant, account_for):
    alex = ring()
    alex.athlete.shared_sources = {}
    alex.athlete.save()
    assert "--share" in assistant(alex).error("get_sleep")

    account_for(alex.athlete)

    assert "only they can change that" in assistant(alex).error("get_sleep")


def test_the_demo_says_that_imports_do_not_last(ring, operator, signed_in, settings, tmp_path):
    alex, visitor, settings.DEMO = ring(), signed_in(operator), True
    page, file = f"/athletes/{alex.athlete.pk}/import/", write_csv(tmp_path, "sleep", [alex.add_night(1)])

    for reply in (visitor.get(page), visitor.post(page, files={"file": (file.name, file.read_bytes())})):
        assert "This is the demo, which deletes" in outcome(visitor, reply)


def test_a_preferred_watch_that_has_fallen_silent_is_not_filled_in_from_the_ring(ring, training, pages):
    alex = ring()
    alex.add_night(0, average_breath=14)
    watch = training(alex.sync())
    watch.set_wellness(10, sleepSecs=24_600, hrv=44)
    edit_athlete(watch.sync().athlete, prefer="intervals")

    for text in pages(alex):
        assert re.search(f"ight of {alex.day(10)}{UP_TO_SLEEP} 6h 50m", text)
        assert "the preferred device is not worn" in text
