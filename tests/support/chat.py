"""The view in Chromium, inside the official host code of MCP Apps."""

import os
import subprocess

import pytest

from tests.support.commands import ROOT, program

HOST, VIEW = "http://localhost/host", "http://127.0.0.1/view"
# What the specification has hosts apply to a view that asks for nothing more.
POLICY = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' data:; connect-src 'none'"
)


def bundled_host():
    program("node")
    esbuild = ROOT / "node_modules/.bin/esbuild"
    if not esbuild.exists():
        (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)("Run `npm ci` first")
    command = [esbuild, ROOT / "tests/support/chat_host.js", "--bundle", "--minify", "--log-level=error"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Chat:
    """Both pages are served by interception, so nothing listens at their addresses."""

    def __init__(self, page, script, ask):
        self.page, self.ask, self.view = page, ask, page.frame_locator("iframe")
        self.tools = {tool["name"]: tool for tool in ask.request("tools/list")["result"]["tools"]}
        uri = self.tools["get_night"]["_meta"]["ui"]["resourceUri"]
        html = ask.request("resources/read", {"uri": uri})["result"]["contents"][0]["text"]
        headers = {"Content-Security-Policy": POLICY}
        page.route(VIEW, lambda route: route.fulfill(body=html, content_type="text/html", headers=headers))
        page.route(HOST, lambda route: route.fulfill(body='<body style="margin: 0">', content_type="text/html"))
        page.goto(HOST)
        page.add_script_tag(content=script)

    def start(self, *, can_call=True, **context):
        capabilities = {"updateModelContext": {"text": {}}} | ({"serverTools": {}} if can_call else {})
        self.page.evaluate("start", {"url": VIEW, "capabilities": capabilities, "hostContext": context})
        self.taken = 0

    def deliver(self, arguments, result):
        self.page.evaluate("given => bridge.sendToolInput({arguments: given})", arguments)
        self.page.evaluate("result => bridge.sendToolResult(result)", result)

    def show(self, tool, /, **arguments):
        """As an ordinary host does."""
        self.start()
        self.deliver(arguments, result := self.ask.result(tool, **arguments))
        self.settle()
        return result

    def next_call(self):
        """Its number, tool and arguments."""
        number, self.taken = self.taken, self.taken + 1
        params = self.page.wait_for_function("number => calls[number]?.params", arg=number).json_value()
        return number, params["name"], params["arguments"]

    def reply(self, number, result):
        self.page.evaluate("([number, result]) => calls[number].resolve(result)", [number, result])

    def answer(self):
        """Passes the view's next call to the server. Returns its tool and arguments."""
        number, tool, arguments = self.next_call()
        self.reply(number, self.ask.result(tool, **arguments))
        self.settle()
        return tool, arguments

    def settle(self):
        """Messages arrive in order, so the reply to this one shows that the view has had the others."""
        self.page.evaluate("bridge.request({method: 'ping'})")

    def press(self, name):
        self.view.get_by_role("button", name=name, exact=True).click()

    def texts(self, selector):
        return self.view.locator(selector).all_inner_texts()
