"""The view as one HTML document. It is the same for everyone, and holds nobody's data."""

import re
from hashlib import sha256
from importlib.resources import files
from string import Template

import mcp_types as types

EXTENSION = "io.modelcontextprotocol/ui"
MIME_TYPE = "text/html;profile=mcp-app"
_OWN, _SHARED = files("mcpgateway.chat"), files("wearables") / "static" / "wearables"
_STYLES = (_SHARED / "chart.css", _OWN / "view.css")
_SCRIPTS = (_SHARED / "chart.js", *(_OWN / f"{name}.js" for name in ("bridge", "requests", "content", "view")))

HTML = Template((_OWN / "view.html").read_text("utf-8")).substitute(
    styles="\n".join(each.read_text("utf-8") for each in _STYLES),
    scripts="\n".join(each.read_text("utf-8") for each in _SCRIPTS),
)
# Hosts keep a view for as long as its address stays the same.
URI = f"ui://wearables/view-{sha256(HTML.encode()).hexdigest()[:10]}.html"
# Hosts differ in which of these they read.
LINK = {
    "ui": {"resourceUri": URI},
    "ui/resourceUri": URI,
    "openai/outputTemplate": URI,
    "openai/widgetAccessible": True,
}


def is_at(uri: str) -> bool:
    """Under any hash, since hosts keep the tool list across an upgrade."""
    return re.fullmatch(r"ui://wearables/view-[0-9a-f]{10}\.html", uri) is not None


def contents(uri: str) -> types.TextResourceContents:
    return types.TextResourceContents(uri=uri, mime_type=MIME_TYPE, text=HTML, _meta={"ui": {"prefersBorder": True}})
