"""Each path answers with and without a final slash: a redirect would lose a POST's body."""

from django.urls import re_path

from oauthserver.views import consent, discovery, registration, token

urlpatterns = [
    re_path(r"^\.well-known/oauth-protected-resource(?:/mcp)?/?$", discovery.protected_resource),
    re_path(r"^\.well-known/oauth-authorization-server(?:/mcp)?/?$", discovery.authorization_server),
    re_path(r"^oauth/authorize/?$", consent.authorize),
    re_path(r"^oauth/register/?$", registration.register),
    re_path(r"^oauth/token/?$", token.token),
    re_path(r"^oauth/revoke/?$", token.revoke),
]
