import json
from dataclasses import dataclass

import anyio
from mcp import Client

from tests.support.http import web

HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}


def rows(result):
    """A table's rows as dictionaries."""
    return [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]]


def column(result, name):
    """One column, by the first."""
    return {row[0]: row[result["columns"].index(name)] for row in result["rows"]}


def notes(result):
    return " ".join(result.get("notes", []))


def view_of(result):
    """What travels in `_meta` for the view in the chat."""
    return result["_meta"]["wearables/view"]


def readable(result):
    """All that a result says, in its text and its `_meta`, but for the places along a chart's axis."""

    def said(value):
        if isinstance(value, dict):
            return {key: said(item) for key, item in value.items() if key != "axis"}
        return value

    texts = [block["text"] for block in result["content"] if block["type"] == "text"]
    return "\n".join([*texts, json.dumps(said(result.get("_meta", {})), ensure_ascii=False)])


def with_sdk(target, use, mode="auto"):
    """Run `await use(client)` with the SDK's own client."""

    async def session():
        async with Client(target() if callable(target) else target, mode=mode) as client:
            return await use(client)

    return anyio.run(session)


@dataclass
class Assistant:
    """A small, synchronous MCP client over streamable HTTP."""

    server: str
    key: str

    @classmethod
    def with_key(cls, server, people, *, allow=(), user=None):
        from oauthserver import keys

        athletes = [getattr(person, "athlete", person) for person in people]
        return cls(server, keys.create(athletes, categories=allow, user=user).secret)

    @property
    def url(self):
        return f"{self.server}/{self.key}/mcp"

    def post(self, method, params=None):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        return web.post(f"{self.server}/mcp", json=message, headers=HEADERS | {"Authorization": f"Bearer {self.key}"})

    def request(self, method, params=None):
        return self.post(method, params).raise_for_status().json()

    def result(self, tool, /, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})["result"]

    def text(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert not result.get("isError"), result
        return next(block["text"] for block in result["content"] if block["type"] == "text")

    def call(self, tool, /, **arguments):
        return json.loads(self.text(tool, **arguments))

    def error(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.get("isError"), result
        return result["content"][0]["text"]

    def read(self, uri):
        return json.loads(self.request("resources/read", {"uri": uri})["result"]["contents"][0]["text"])
