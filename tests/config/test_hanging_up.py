import asyncio
import threading

import servestatic.utils
from asgiref.testing import ApplicationCommunicator

from config.asgi import application


def test_a_browser_that_leaves_while_a_static_file_opens_leaves_no_file_open(transactional_db, monkeypatch):
    opened, is_opening, has_left = [], threading.Event(), threading.Event()

    def slow_open(*arguments):
        opened.append(open(*arguments))  # noqa: PTH123, SIM115
        is_opening.set()
        has_left.wait(60)
        return opened[-1]

    monkeypatch.setattr(servestatic.utils, "open", slow_open, raising=False)

    async def leave_early():
        request = {"type": "http", "method": "GET", "path": "/static/wearables/chart.js"}
        browser = ApplicationCommunicator(application, request | {"headers": [(b"host", b"localhost")]})
        await browser.send_input({"type": "http.request"})
        assert await asyncio.to_thread(is_opening.wait, 60)
        await browser.send_input({"type": "http.disconnect"})
        await asyncio.wait([browser.future], timeout=0.2)
        has_left.set()
        await browser.wait(60)

    asyncio.run(leave_early())

    assert [file.closed for file in opened] == [True]
