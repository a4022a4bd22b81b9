"""Every way of asking, for the tests that hold a rule across the whole registry."""

from mcpgateway.tools import TOOLS


def every_call(activity_id="i1"):
    needed = {
        "metrics": "total_h,avg_hrv,steps",
        "activity_id": activity_id,
        "cause": "load",
        "change_date": "-14d",
        "path": f"/activity/{activity_id}",
    }
    for name, tool in TOOLS.items():
        yield name, {key: value for key, value in needed.items() if key in tool.input_schema["properties"]}
        if "raw" in tool.input_schema["properties"]:
            yield name, {"raw": True}
    yield "get_metrics", {}
