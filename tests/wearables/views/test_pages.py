import math
import re
import socket

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.support.browser import follow, press, sign_in
from tests.support.oauth import PASSWORD, Visitor
from wearables.basics import concurrency
from wearables.models import Activity, Connection, Coverage, DailyMetrics, Document
from wearables.people.athletes import add_athlete

pytestmark = pytest.mark.usefixtures("stored_directly")


def test_home_shows_last_night_todays_true_form_and_the_remedy(ring, training, coach, signed_in, simulator):
    alex = ring()
    alex.add_night(0, hours=7.5, average_hrv=61)
    calendar = training(alex.sync())
    calendar.set_wellness(1, ctl=50, atl=20)
    calendar.add_event(0, icu_training_load=300)
    calendar.sync()
    alex.athlete.coaches.add(coach)
    simulator.oura.issuer.revoke_all(alex.account)
    alex.sync()

    page = signed_in(coach).get("/").text

    form = 50 * math.exp(-1 / 42) - 20 * math.exp(-1 / 7)
    assert re.findall(r"<dd>([^<]+)", page) == ["7h 30m", "61", f"+{form:.0f}"]
    assert "Connect it again to resume" in page


def test_home_makes_as_many_queries_for_200_athletes_as_for_6(ring, training, operator):
    first = ring()
    first.add_night(0)
    calendar = training(first.sync())
    calendar.add_activity(1)
    calendar.add_activity(0, hour=0)
    calendar.add_event(2)
    calendar.sync()
    client = Client(HTTP_HOST="localhost")
    client.force_login(operator, "django.contrib.auth.backends.ModelBackend")

    originals = {
        source: {
            model: list(model.objects.filter(connection=source).values())
            for model in (Coverage, DailyMetrics, Activity)
        }
        for source in first.athlete.connections.all()
    }

    def clone(number):
        athlete = add_athlete(f"copy {number}")
        for source, rows in originals.items():
            copy = Connection.objects.create(athlete=athlete, provider=source.provider)
            for model in (Coverage, DailyMetrics):
                model.objects.bulk_create(model(**row | {"id": None, "connection_id": copy.pk}) for row in rows[model])
            for row in rows[Activity]:
                document = Document.objects.create(connection=copy, remote_id=row["remote_id"], day=row["day"])
                Activity.objects.create(**row | {"connection_id": copy.pk, "document_id": document.pk})

    def queries_with(numbers):
        for number in numbers:
            clone(number)
        with CaptureQueriesContext(connection) as queries:
            assert client.get("/").text.count("7h 00m") == numbers.stop
        return len(queries)

    assert queries_with(range(1, 6)) == queries_with(range(6, 200))


def test_without_javascript_the_athletes_page_works(server, ring, coach, browser):
    alex = ring()
    alex.add_night(1)
    alex.add_night(3)
    alex.sync().athlete.coaches.add(coach)
    page = browser.page(java_script_enabled=False)
    page.goto(f"{server}/athletes/{alex.athlete.pk}/")
    sign_in(page, "coach", PASSWORD)

    follow(page, "30 days")
    assert f"No night on {alex.day(2)}, {alex.day()}." in page.content()
    page.get_by_label("Sleep need").fill("8.5")
    page.get_by_label("Preferred source").select_option(label="Oura")
    press(page, "Save")
    press(page, "Sync now")

    assert page.locator("[data-provider=oura] [data-state]").inner_text() == "Syncing"
    alex.athlete.refresh_from_db()
    assert (alex.athlete.sleep_need_h, alex.athlete.preferred_source) == (8.5, "oura")


def test_the_progress_socket_checks_origin_and_permission_and_closes_when_it_is_lost(ring, coach, cli):
    alex, other = ring("alex"), ring("other")
    alex.athlete.coaches.add(coach)
    server = cli.serve("--no-sync")
    coach.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6, iterations=1000)
    coach.save()
    cookie = f"wearables_session={Visitor(server.url).sign_in('coach').cookies['wearables_session']}"
    host = server.url.removeprefix("http://")

    def handshake(person, origin, cookie):
        link = socket.create_connection(("127.0.0.1", int(host.partition(":")[2])), timeout=30)
        headers = f"Host: {host}\r\nOrigin: {origin}\r\nCookie: {cookie}\r\nUpgrade: websocket\r\nConnection: Upgrade"
        version = "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
        link.sendall(f"GET /athletes/{person.athlete.pk}/progress/ HTTP/1.1\r\n{headers}\r\n{version}\r\n\r\n".encode())
        with link:
            return link.makefile("rb")

    for attempt in (
        (alex, "http://127.0.0.1:1", cookie),
        (alex, "null", cookie),
        (alex, server.url, "a=b"),
        (other, server.url, cookie),
    ):
        with handshake(*attempt) as reply:
            assert b" 403 " in reply.readline()
    with handshake(alex, server.url, cookie) as reply:
        assert b" 101 " in reply.readline()
        while reply.readline().strip():
            pass
        size = reply.read(2)[1]
        assert b'"Syncing"' in reply.read(size if size < 126 else int.from_bytes(reply.read(2), "big"))
        alex.athlete.coaches.clear()
        assert reply.read(1) == b"\x88", "Expected a close frame"


def test_a_picture_that_the_server_is_too_busy_for_can_be_asked_for_again(ring, operator, signed_in, monkeypatch):
    alex = ring()
    alex.add_night(1)
    visitor, picture = signed_in(operator), f"/athletes/{alex.sync().athlete.pk}/sleep.png"

    with monkeypatch.context() as patch:
        patch.setattr(concurrency.CHARTS, "in_all", 0)
        refused = visitor.get(picture)

    assert (refused.status_code, refused.headers["retry-after"]) == (429, "2")
    assert visitor.get(picture).content[:4] == b"\x89PNG"
