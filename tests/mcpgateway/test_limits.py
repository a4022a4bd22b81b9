import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from oauth2_provider.models import AccessToken

from mcpgateway import gate
from oauthserver import keys
from tests.support.commands import wait_until
from tests.support.holding import Hold
from tests.support.http import web
from tests.support.mcp import HEADERS, column
from tests.support.oauth import OAuthClient, Visitor
from wearables.basics import concurrency
from wearables.basics.concurrency import DRAWING, Busy, Line
from wearables.charts import picture
from wearables.people.athletes import add_athlete

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture
def frozen(clock):
    """At the start of a period that no other test has counted in."""
    clock.move_to(datetime(2026, 2, 2, 12, tzinfo=UTC), tick=False)
    return clock


def test_a_grant_has_its_own_requests_each_minute(frozen, assistant, settings):
    settings.GRANT_REQUESTS_PER_MINUTE = 200
    busy, calm = assistant(), assistant()
    frozen.shift(15)

    assert {busy.post("ping").status_code for _ in range(200)} == {200}
    refusal = busy.post("ping")

    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "45")
    assert "200 requests this minute" in refusal.text
    assert calm.post("ping").status_code == 200
    frozen.shift(45)
    assert busy.post("ping").status_code == 200


def test_wrong_credentials_slow_only_wrong_credentials_from_that_address(frozen, server, assistant, operator):
    client, key = OAuthClient.registered(server), assistant().key
    tokens = client.connect(Visitor(server).sign_in("operator"), add_athlete("alex"))

    def status(credential, address="2001:db8::1"):
        sent = {"Authorization": f"Bearer {credential}"} if credential else {}
        headers = HEADERS | sent | {"X-Forwarded-For": f"198.51.100.9, {address}"}
        return web.post(f"{server}/mcp", json=PING, headers=headers).status_code

    frozen.shift(timedelta(hours=9))
    expired = tokens["access_token"]
    assert {status(credential) for credential in (expired, None) for _ in range(61)} == {401}
    assert [status(f"wmt_a-guess-{n}", f"2001:db8::{n}") for n in range(61)] == [401] * 60 + [429]

    AccessToken.objects.all().delete()
    fresh = client.refresh(tokens).json()["access_token"]
    assert [status(credential) for credential in (key, fresh, expired, None, "wrong")] == [200, 200, 401, 401, 429]
    assert status("wrong", "2001:db8:1::1") == 401
    frozen.shift(timedelta(minutes=10))
    assert status("wrong") == 401


def test_a_key_can_hold_twenty_streams(assistant):
    greedy, other = assistant(), assistant()

    def opened(ask, streams):
        return streams.enter_context(web.stream("GET", f"{ask.server}/{ask.key}/sse"))

    def can_open(ask):
        with ExitStack() as streams:
            return opened(ask, streams).is_success

    with ExitStack() as streams:
        replies = [opened(greedy, streams) for _ in range(21)]
        assert [reply.status_code for reply in replies] == [200] * 20 + [429]
        assert b"20 SSE streams" in replies[-1].read()
        assert can_open(other)
    wait_until(lambda: can_open(greedy))


def test_a_ninth_chart_is_refused_at_once_and_other_answers_go_on(ring, assistant, monkeypatch):
    alex = ring()
    alex.add_night(1)
    greedy, other = assistant(alex.sync()), assistant(alex)
    drawing, draw = threading.Lock(), picture.png

    def held_up(*arguments):
        with drawing:
            return draw(*arguments)

    monkeypatch.setattr(picture, "png", held_up)
    monkeypatch.setattr(DRAWING, "longest_wait_s", 600)

    with ThreadPoolExecutor(10) as threads:
        with drawing:
            calls = [threads.submit(greedy.result, "get_metric_chart", metrics="total_h") for _ in range(9)]
            assert "8 charts under way" in next(as_completed(calls)).result()["content"][0]["text"]
            calls.append(threads.submit(other.result, "get_metric_chart", metrics="total_h"))
            assert column(greedy.call("get_sleep"), "total_h") == {str(alex.day(1)): 7}

        assert sorted(call.result()["content"][-1]["type"] for call in calls) == ["image"] * 9 + ["text"]


def test_a_line_refuses_at_once_what_would_wait_long_and_later_what_has(monkeypatch):
    now, may_go_on, line = [0.0], threading.Event(), Line("busy", longest_wait_s=1)
    monkeypatch.setattr(concurrency, "time", SimpleNamespace(monotonic=lambda: now[0]))

    def slow():
        may_go_on.wait(60)
        now[0] += 1

    first, second, _ = line.add(slow), line.add(list), line.add(list)
    with pytest.raises(Busy):
        line.add(list)
    may_go_on.set()

    assert (first.result(), type(second.exception())) == (None, Busy)


def test_one_grant_waiting_on_a_provider_holds_up_no_other(training, assistant, simulator):
    alex, bea = training(), training("bea")
    busy, calm = assistant(alex), assistant(bea)

    with ThreadPoolExecutor(30) as threads, Hold(simulator, alex.account.id, times=30) as hold:
        path = f"/athlete/{alex.account.id}/gear"
        waiting = [threads.submit(busy.result, "intervals_get_raw", path=path) for _ in range(30)]
        wait_until(lambda: hold.count >= 8)

        assert calm.call("intervals_get_raw", path=f"/athlete/{bea.account.id}/gear")["athlete"] == "bea"
        assert busy.call("get_status")["athletes"][0]["athlete"] == "alex"
        assert (hold.count, any(call.done() for call in waiting)) == (8, False)


def test_a_database_that_does_not_answer_gives_a_503(assistant, monkeypatch):
    monkeypatch.setattr(gate, "ADMISSION_S", 0.2)
    ask, answers = assistant(), threading.Event()

    with monkeypatch.context() as patch:
        patch.setattr(keys, "grant_for", lambda secret: answers.wait(60) and None)
        assert ask.post("ping").status_code == 503
        answers.set()

    monkeypatch.setattr(gate, "ADMISSION_S", 60)
    assert ask.post("ping").status_code == 200
