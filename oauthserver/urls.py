"""Each OAuth path answers with and without a final slash: a redirect would lose a POST's body."""

from django.urls import path, re_path

from oauthserver.views import assistants, consent, discovery, registration, token

urlpatterns = [
    re_path(r"^\.well-known/oauth-protected-resource(?:/mcp)?/?$", discovery.protected_resource),
    re_path(r"^\.well-known/oauth-authorization-server(?:/mcp)?/?$", discovery.authorization_server),
    re_path(r"^oauth/authorize/?$", consent.authorize),
    re_path(r"^oauth/register/?$", registration.register),
    re_path(r"^oauth/token/?$", token.token),
    re_path(r"^oauth/revoke/?$", token.revoke),
    path("assistants/", assistants.assistants, name="assistants"),
    path("assistants/<int:pk>/rotate/", assistants.rotate, name="rotate"),
    path("assistants/<int:pk>/revoke/", assistants.revoke, name="revoke"),
    path("assistants/<int:pk>/cut-off/", assistants.cut_off, name="cut_off"),
]
