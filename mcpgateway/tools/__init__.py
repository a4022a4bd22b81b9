from mcpgateway.tools import metrics, ring, status, tags

TOOLS = {tool.name: tool for tool in (status.get_status, *ring.TOOLS, tags.get_tags, metrics.get_metrics)}
