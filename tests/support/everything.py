"""Every way of asking, for the tests that hold a rule across the whole registry."""

from mcpgateway.tools import TOOLS

NEEDED = {"get_metrics": {"metrics": "total_h,avg_hrv,steps"}}


def every_call():
    for name, tool in TOOLS.items():
        yield name, NEEDED.get(name, {})
        if "raw" in tool.input_schema["properties"]:
            yield name, {"raw": True}
    yield "get_metrics", {}
