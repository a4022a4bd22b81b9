"""Oura's OAuth endpoints. No request here is ever repeated: codes and refresh tokens work once."""

import base64
import hashlib
import secrets
import time
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from pydantic import ValidationError

from wearables.basics import loopback
from wearables.basics.advice import unless_desktop
from wearables.basics.errors import UserError
from wearables.models import Connection, StoredSecret
from wearables.providers import http
from wearables.providers.credentials import credentials_of
from wearables.providers.errors import BadPayload, ReconnectNeeded, RetryLater
from wearables.providers.records import Shape
from wearables.storage import crypto

TERMS_URL = "https://cloud.ouraring.com/legal/api-agreement"
TERMS_NOTICE = (
    "Oura's API agreement of 2026-06-08 is reported to forbid giving data from its API to any AI model, "
    "even your own data, and to limit how long that data may be kept. This server stores it, and passes it "
    "to assistants if you share it. Read the agreement and decide for yourself"
)
APP_HINT = (
    "enter those of your app at developer.ouraring.com under Oura app"
    f"{unless_desktop(', or set OURA_CLIENT_ID and OURA_CLIENT_SECRET')}."
)
APP_SECRET_NAME = "oura app"


@dataclass(frozen=True)
class Attempt:
    url: str
    state: str
    verifier: str = field(repr=False)
    redirect_uri: str


@dataclass(frozen=True, repr=False)
class Tokens:
    access_token: str
    refresh_token: str
    expires_at: float


class _TokenReply(Shape):
    access_token: str
    refresh_token: str | None = None
    expires_in: float | None = None


def app_is_in_settings() -> bool:
    return bool(settings.OURA_CLIENT_ID and settings.OURA_CLIENT_SECRET)


def app_credentials() -> dict[str, str]:
    """Settings win over what was entered in the browser. Empty where there is neither."""
    if app_is_in_settings():
        return {"client_id": settings.OURA_CLIENT_ID, "client_secret": settings.OURA_CLIENT_SECRET}
    stored = StoredSecret.objects.filter(name=APP_SECRET_NAME).first()
    return (crypto.unseal(stored.sealed) if stored else None) or {}


def save_app(client_id: str, client_secret: str) -> None:
    StoredSecret(APP_SECRET_NAME, crypto.seal({"client_id": client_id, "client_secret": client_secret})).save()


def acceptable_redirect(uri: str) -> str:
    """Oura takes plain http for the name `localhost` alone, not even for 127.0.0.1."""
    uri = loopback.spellings(uri)[0]
    if urlsplit(uri).scheme == "http" and urlsplit(uri).hostname != "localhost":
        raise UserError(
            f"Oura refuses to return to {uri}, since it allows plain http only for localhost: use an https or "
            "localhost address as PUBLIC_URL for the pages, or as OURA_REDIRECT_URI for `connect oura`."
        )
    return uri


def begin(redirect_uri: str) -> Attempt:
    redirect_uri = acceptable_redirect(redirect_uri)
    app = app_credentials()
    if not app:
        raise UserError(f"Oura needs the credentials of an app with the redirect URI {redirect_uri}: {APP_HINT}")
    state, verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(48)
    query = {
        "response_type": "code",
        "client_id": app["client_id"],
        "redirect_uri": redirect_uri,
        "scope": " ".join(settings.OURA_SCOPES),
        "state": state,
        "code_challenge": base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"="),
        "code_challenge_method": "S256",
    }
    return Attempt(f"{settings.OURA_AUTHORIZE_URL}?{urlencode(query)}", state, verifier, redirect_uri)


def exchange(attempt: Attempt, code: str) -> Tokens:
    return _request_tokens(
        grant_type="authorization_code",
        code=code,
        redirect_uri=attempt.redirect_uri,
        code_verifier=attempt.verifier,
    )


def refresh(tokens: Tokens) -> Tokens:
    return _request_tokens(grant_type="refresh_token", refresh_token=tokens.refresh_token)


def _request_tokens(**form: str) -> Tokens:
    try:
        response = http.send("POST", settings.OURA_TOKEN_URL, provider="Oura", data=form | app_credentials())
    except RetryLater as failure:
        # Otherwise the next collection would send the same token again straight away.
        raise RetryLater(str(failure), whole_connection=True, wait_s=failure.wait_s) from None
    if response.status_code != 200:
        error = http.error_body(response).get("error")
        if error == "invalid_grant":
            raise ReconnectNeeded("Oura no longer accepts this authorization.")
        # Anything else is the operator's to fix, and the athlete's tokens are still good.
        hint = (
            f"the app's credentials are wrong, so {APP_HINT}"
            if error == "invalid_client"
            else f"check {unless_desktop('OURA_TOKEN_URL and ')}the app's redirect URI."
        )
        raise RetryLater(f"Oura issued no token (HTTP {response.status_code}): {hint}", whole_connection=True)
    try:
        reply = _TokenReply.model_validate(http.json_body(response, "Oura"))
    except (ValidationError, BadPayload):
        raise RetryLater("Oura's token reply could not be read.", whole_connection=True) from None
    refresh_token = reply.refresh_token or form.get("refresh_token", "")
    return Tokens(reply.access_token, refresh_token, time.time() + (reply.expires_in or 86_400))


def revoke_tokens(tokens: Tokens) -> None:
    for token in filter(None, (tokens.refresh_token, tokens.access_token)):
        response = http.send(
            "POST", settings.OURA_REVOKE_URL, provider="Oura", data={"token": token} | app_credentials()
        )
        if not response.is_success:
            raise BadPayload(f"Oura refused to revoke the token (HTTP {response.status_code}).")


def revoke(connection: Connection) -> None:
    if connection.credentials:
        revoke_tokens(Tokens(**credentials_of(connection)))
