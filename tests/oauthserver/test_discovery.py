from tests.support.http import web
from tests.support.mcp import HEADERS
from tests.support.oauth import OAuthClient, query_of

PUBLIC = "https://health.example.org"


def test_every_form_of_discovery_answers_directly_from_public_url_alone(server, settings):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = PUBLIC, ["health.example.org"]
    proxied = {"Host": "health.example.org", "X-Forwarded-Host": "other.example", "X-Forwarded-Proto": "http"}

    for tail in ("", "/", "/mcp", "/mcp/"):
        resource = web.get(f"{server}/.well-known/oauth-protected-resource{tail}", headers=proxied).json()
        assert (resource["resource"], resource["authorization_servers"]) == (f"{PUBLIC}/mcp", [PUBLIC])
        assert resource["scopes_supported"] == ["read"]
        metadata = web.get(f"{server}/.well-known/oauth-authorization-server{tail}", headers=proxied).json()
        assert metadata["issuer"] == PUBLIC
        assert {url.rpartition("/")[0] for key, url in metadata.items() if key.endswith("_endpoint")} == {
            f"{PUBLIC}/oauth"
        }
    assert metadata["grant_types_supported"] == ["authorization_code", "refresh_token"]
    assert (metadata["code_challenge_methods_supported"], metadata["scopes_supported"]) == (
        ["S256"],
        ["read", "offline_access"],
    )
    assert web.get(f"{server}/mcp", headers=proxied).headers["www-authenticate"] == (
        f'Bearer resource_metadata="{PUBLIC}/.well-known/oauth-protected-resource/mcp", scope="read"'
    )


def test_a_call_by_the_public_host_name_is_served(assistant, settings):
    url = assistant().url
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = PUBLIC, ["health.example.org"]
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}

    assert (
        web.post(url, json=ping, headers=HEADERS | {"Host": "health.example.org", "Origin": PUBLIC}).status_code == 200
    )


def test_other_well_known_paths_are_404_and_never_a_sign_in_page(server):
    for path in ("openid-configuration", "openid-configuration/mcp", "oauth-protected-resource/some-key/mcp"):
        assert web.get(f"{server}/.well-known/{path}").status_code == 404


def test_oauth_endpoints_work_with_a_final_slash(server, visitor, alex):
    registered = web.post(f"{server}/oauth/register/", json={"redirect_uris": ["http://localhost/cb"]}).json()
    client = OAuthClient(server, registered["client_id"], "http://localhost/cb", registered["client_secret"])
    allowed = visitor.post(client.path().replace("?", "/?", 1), {"athletes": [alex.pk], "allow": ""})
    tokens = client.exchange(query_of(allowed.headers["location"])["code"]).json()

    renewed = client.send("/oauth/token/", grant_type="refresh_token", refresh_token=tokens["refresh_token"])

    assert renewed.status_code == client.send("/oauth/revoke/", token=tokens["refresh_token"]).status_code == 200
    assert client.athletes(renewed.json()) is None


def test_browser_based_clients_get_cors_and_strangers_do_not_on_mcp(server):
    preflight = {"Origin": "http://localhost:6274", "Access-Control-Request-Method": "POST"}
    preflight["Access-Control-Request-Headers"] = "authorization,mcp-method"

    for path in ("/oauth/token", "/oauth/register", "/oauth/revoke", "/.well-known/oauth-authorization-server", "/mcp"):
        reply = web.options(server + path, headers=preflight)
        assert (reply.status_code, reply.headers["access-control-allow-origin"] in ("*", preflight["Origin"])) == (
            204,
            True,
        )
        assert "authorization" in reply.headers["access-control-allow-headers"]
        assert "access-control-allow-credentials" not in reply.headers
    challenge = web.post(f"{server}/mcp", headers={"Origin": preflight["Origin"]})
    assert "WWW-Authenticate" in challenge.headers["access-control-expose-headers"]
    stranger = web.options(f"{server}/mcp", headers=preflight | {"Origin": "https://other.example"})
    assert (stranger.status_code, "access-control-allow-origin" in stranger.headers) == (401, False)
