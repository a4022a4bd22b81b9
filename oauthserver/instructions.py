import shlex

from django.conf import settings


def key_instructions(secret: str, server_name: str = "wearables") -> str:
    url = f"{settings.PUBLIC_URL}/{secret}/mcp"
    return f"""\
Secret URL:        {url}
Legacy SSE:        {settings.PUBLIC_URL}/{secret}/sse
Or send "Authorization: Bearer {secret}" to {settings.PUBLIC_URL}/mcp

Claude Code:       claude mcp add --transport http {server_name} {shlex.quote(url)}
Codex:             codex mcp add {server_name} --url {shlex.quote(url)}"""
