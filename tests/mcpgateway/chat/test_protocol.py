import re
from hashlib import sha256

import pytest

from mcpgateway.chat import payload
from tests.support.everything import every_call
from tests.support.mcp import view_of

pytestmark = pytest.mark.usefixtures("direct")

WITH_A_VIEW = {"get_metric_chart", "get_training_load_chart", "get_best_effort_chart", "get_night", "get_roster"}


def test_five_tools_link_one_document_that_is_named_by_its_content(assistant):
    ask = assistant()
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}

    assert "io.modelcontextprotocol/ui" in ask.request("initialize", hello)["result"]["capabilities"]["extensions"]
    links = {tool["name"]: tool["_meta"] for tool in ask.request("tools/list")["result"]["tools"] if "_meta" in tool}
    assert set(links) == WITH_A_VIEW
    (uri,) = {
        uri for m in links.values() for uri in (m["ui"]["resourceUri"], m["ui/resourceUri"], m["openai/outputTemplate"])
    }
    (view,) = ask.request("resources/read", {"uri": uri})["result"]["contents"]
    assert (view["mimeType"], view["_meta"]) == ("text/html;profile=mcp-app", {"ui": {"prefersBorder": True}})
    assert sha256(view["text"].encode()).hexdigest()[:10] in uri
    assert re.findall(r"</script|<!--| src=| href=", view["text"]) == ["</script"]
    older = "ui://wearables/view-0123456789.html"
    assert ask.request("resources/read", {"uri": older})["result"]["contents"] == [view | {"uri": older}]
    assert ask.request("resources/read", {"uri": "ui://wearables/other.html"})["error"]["code"] == -32602


def test_only_their_results_carry_data_for_it_and_too_large_a_chart_is_left_to_its_picture(
    ring, assistant, monkeypatch
):
    alex = ring()
    alex.add_night(0, average_hrv=61), alex.add_night(2, average_hrv=55)
    ask = assistant(alex.sync())

    for tool, arguments in every_call():
        result = ask.result(tool, **arguments)
        assert "structuredContent" not in result
        assert ("_meta" in result) == (tool in WITH_A_VIEW and not result.get("isError")), tool
    for arguments in ({}, {"days_back": 7}):
        assert view_of(ask.result("get_roster", **arguments))["trends"][0]["hrv"] == [None] * 25 + [55, None, 61]
    monkeypatch.setattr(payload, "MOST_CHART_BYTES", 100)
    result = ask.result("get_metric_chart", metrics="avg_hrv")
    assert ("chart" in view_of(result), result["content"][1]["type"]) == (False, "image")
