"""Exchanges a key for a token that lasts a day, and keeps every request of a key within its limit."""

import base64
import hashlib
import json
import re
import time
from dataclasses import dataclass

import httpx
from django.conf import settings

from wearables.basics.advice import unless_desktop
from wearables.providers import http
from wearables.providers.errors import RateLimited, ReconnectNeeded, RetryLater
from wearables.storage import budgets

NAME = "Garmin"
TOKEN_PATH = "/personalapitoken-service/personal-api/personal-api-key/token"
LIFE_S, RENEWED_BEFORE_S = 86_400, 3600


@dataclass(frozen=True)
class Token:
    text: str
    account_id: str
    renew_at: float


def quota_id(api_key: str) -> str:
    return hashlib.sha256(f"quota {api_key}".encode()).hexdigest()[:32]


@http.retrying
def send(
    api_key: str, method: str, path: str, headers: dict[str, str], query: dict[str, str], deadline: float | None
) -> httpx.Response:
    """Evenly spaced, since an account was reported to be shut out for half an hour after a burst."""
    name = quota_id(api_key)
    if wait_s := budgets.blocked_for(f"garmin blocked {name}"):
        raise RateLimited("Garmin's rate limit was reached.", wait_s=wait_s)
    time.sleep(max(0, budgets.take_turn(f"garmin turn {name}", settings.GARMIN_REQUESTS_PER_MINUTE / 60)))
    url = settings.GARMIN_API_URL + path
    try:
        response = http.send(method, url, provider=NAME, deadline=deadline, headers=headers, params=query)
    except RateLimited as error:
        budgets.block(f"garmin blocked {name}", error.wait_s or 0)
        raise
    if response.status_code == 403 and not http.error_body(response):
        raise RetryLater("Garmin's firewall refused this server.", whole_connection=True)
    return response


def exchange(api_key: str, deadline: float | None = None) -> Token:
    headers = {"Authorization": f"ApiKey {api_key}", "Accept": "*/*"}
    response = send(api_key, "POST", TOKEN_PATH, headers, {}, deadline)
    status, said = response.status_code, http.error_body(response)
    # A deleted key gives 404, and so does a wrong address. What a lapsed one gives has not been reported.
    if status == 401 or (status in (400, 403, 404, 410) and said and said.get("error") != "NOT_FOUND"):
        raise ReconnectNeeded("Garmin needs a new key.")
    if status != 200:
        remedy = unless_desktop("check GARMIN_API_URL", "if this lasts, connect it again")
        raise RetryLater(f"Garmin gave no token (HTTP {status}): {remedy}.", whole_connection=True)
    text = response.text.strip()
    return Token(text, _account_in(text), time.time() + LIFE_S - RENEWED_BEFORE_S)


def _account_in(token: str) -> str:
    """The signature is not checked: the token has just come from Garmin itself."""
    parts = re.fullmatch(r"[\w-]+\.([\w-]+)\.[\w-]*", token, re.ASCII)
    try:
        account_id = json.loads(base64.urlsafe_b64decode(parts[1] + "==="))["garmin_guid"] if parts else None
    except (ValueError, KeyError, TypeError):
        account_id = None
    if not (isinstance(account_id, str) and re.fullmatch(r"[!-~]{1,200}", account_id)):
        raise RetryLater("Garmin sent something other than a token that names its account.", whole_connection=True)
    return account_id
