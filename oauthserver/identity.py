"""The server's names in OAuth. Clients compare these as strings, so all come from PUBLIC_URL alone."""

from urllib.parse import urlsplit

from django.conf import settings

SCOPE = "read"
# Every grant gets both, since a refresh token is always issued.
SCOPES = (SCOPE, "offline_access")
AUTH_METHODS = ("none", "client_secret_post", "client_secret_basic")
GRANT_TYPES = ("authorization_code", "refresh_token")


def issuer() -> str:
    return str(settings.PUBLIC_URL)


def resource() -> str:
    return f"{issuer()}/mcp"


def is_this_resource(uri: str) -> bool:
    """Whatever the case of scheme and host, and with or without a default port or final slash."""
    try:
        asked, ours = urlsplit(uri), urlsplit(issuer())
        default_port = {"https": 443, "http": 80}.get(asked.scheme)
        same_origin = (asked.scheme, asked.hostname, asked.port or default_port) == (
            ours.scheme,
            ours.hostname,
            ours.port or default_port,
        )
    except ValueError:
        return False
    return (
        same_origin and asked.path in ("/mcp", "/mcp/") and not (asked.query or asked.fragment or "@" in asked.netloc)
    )


def challenge(*, token_was_sent: bool) -> str:
    metadata = f"{issuer()}/.well-known/oauth-protected-resource/mcp"
    return f'Bearer resource_metadata="{metadata}", scope="{SCOPE}"' + ', error="invalid_token"' * token_was_sent
