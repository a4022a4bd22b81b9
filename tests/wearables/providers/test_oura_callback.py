import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler

import httpx
import pytest

from tests.support.commands import free_port
from tests.support.http import web
from wearables.providers.oura import callback
from wearables.providers.oura.oauth import Attempt


@pytest.fixture
def listening(monkeypatch):
    monkeypatch.setattr(callback, "WAIT_S", 30)
    address = f"http://localhost:{free_port()}/cb"
    with callback.CallbackListener(Attempt("", "the-state", "", address)) as listener:
        yield listener, f"{address}?state=the-state&error=access_denied"


def test_the_command_goes_on_only_once_a_slow_reply_has_reached_the_browser(listening, monkeypatch):
    listener, url = listening
    has_gone_on, went_on_early = threading.Event(), []
    end_headers = BaseHTTPRequestHandler.end_headers

    def stalled(handler):
        went_on_early.append(has_gone_on.wait(0.3))
        end_headers(handler)

    monkeypatch.setattr(BaseHTTPRequestHandler, "end_headers", stalled)

    with ThreadPoolExecutor() as browser:
        reply = browser.submit(web.get, url)
        listener.wait()
        has_gone_on.set()

    assert went_on_early == [False]
    assert "you can close this tab" in reply.result().text


def test_a_browser_that_hangs_up_has_still_delivered_the_answer(listening, monkeypatch, capsys):
    listener, url = listening

    def hung_up(handler):
        raise BrokenPipeError

    monkeypatch.setattr(BaseHTTPRequestHandler, "end_headers", hung_up)

    with pytest.raises(httpx.RemoteProtocolError):
        web.get(url)

    assert listener.wait() == {"state": "the-state", "error": "access_denied"}
    assert "Traceback" not in capsys.readouterr().err
