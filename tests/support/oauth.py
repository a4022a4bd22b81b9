"""An OAuth client and a person's browser, neither of which follows redirects."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

from tests.support.http import web
from tests.support.mcp import Assistant

PASSWORD = "correct horse battery"
CLAUDE_CALLBACK = "https://claude.ai/api/mcp/auth_callback"
VERIFIER = "v" * 60
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).rstrip(b"=").decode()


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


@dataclass
class Visitor:
    """Keeps cookies, and sends forms with their CSRF token."""

    server: str
    cookies: dict = field(default_factory=dict)

    def request(self, method, path, *, headers=None, **options):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        reply = web.request(method, self.server + path, headers={"Cookie": cookie} | (headers or {}), **options)
        self.cookies |= dict(re.match(r"(\w+)=([^;]*)", each).groups() for each in reply.headers.get_list("set-cookie"))
        return reply

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, data=None, *, headers=None, files=None):
        if "csrftoken" not in self.cookies:
            self.get("/login/")
        form = {"csrfmiddlewaretoken": self.cookies["csrftoken"]} | (data or {})
        return self.request("POST", path, data=form, files=files, headers={"Origin": self.server} | (headers or {}))

    def become(self, user):
        """For servers in other processes, which do not know the tests' quick password hash."""
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        self.cookies |= {name: cookie.value for name, cookie in client.cookies.items()}
        return self

    def sign_in(self, username, password=PASSWORD):
        assert self.post("/login/", {"username": username, "password": password}).status_code == 302
        return self


def register(server, **metadata):
    defaults = {"client_name": "Test", "redirect_uris": [CLAUDE_CALLBACK], "token_endpoint_auth_method": "none"}
    return web.post(f"{server}/oauth/register", json=defaults | metadata)


@dataclass
class OAuthClient:
    server: str
    client_id: str
    redirect_uri: str = CLAUDE_CALLBACK
    secret: str | None = None
    uses_basic: bool = False

    @classmethod
    def registered(cls, server, redirect_uri=CLAUDE_CALLBACK, **metadata):
        reply = register(server, **{"redirect_uris": [redirect_uri]} | metadata).raise_for_status().json()
        uses_basic = reply["token_endpoint_auth_method"] == "client_secret_basic"
        return cls(server, reply["client_id"], redirect_uri, reply.get("client_secret"), uses_basic)

    def path(self, **changes):
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.redirect_uri,
            "state": "the state",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
        }
        return "/oauth/authorize?" + urlencode({k: v for k, v in (query | changes).items() if v is not None})

    def code(self, visitor, *athletes, categories=(), **changes):
        form = {"athletes": [athlete.pk for athlete in athletes], "categories": list(categories), "allow": ""}
        return query_of(visitor.post(self.path(**changes), form).headers["location"])["code"]

    def send(self, endpoint, **form):
        if self.uses_basic:
            return web.post(self.server + endpoint, data=form, auth=(self.client_id, self.secret))
        identity = {"client_id": self.client_id} | ({"client_secret": self.secret} if self.secret else {})
        return web.post(self.server + endpoint, data=identity | form)

    def exchange(self, code, /, **changes):
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": self.redirect_uri}
        return self.send("/oauth/token", **form | {"code_verifier": VERIFIER} | changes)

    def refresh(self, tokens, **changes):
        return self.send("/oauth/token", grant_type="refresh_token", refresh_token=tokens["refresh_token"], **changes)

    def connect(self, visitor, *athletes, **options):
        return self.exchange(self.code(visitor, *athletes, **options)).raise_for_status().json()

    def athletes(self, tokens):
        """Whom the access token can read, or None where it is refused."""
        assistant = Assistant(self.server, tokens["access_token"])
        if assistant.post("ping").status_code == 401:
            return None
        if assistant.result("get_status").get("isError"):
            return []
        return [each["athlete"] for each in assistant.call("get_status")["athletes"]]
