"""HTTP as every provider needs it: one pool, deadlines, short retries and `Retry-After`."""

import atexit
import json
import math
import time
from email.utils import parsedate_to_datetime
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx
import tenacity

from wearables import __version__
from wearables.providers.errors import BadPayload, RateLimited, RetryLater

TIMEOUT_S = 20.0
ATTEMPTS = 3
DEFAULT_RATE_LIMIT_WAIT_S = 60.0
LONGEST_WAIT_S = 7 * 86_400.0


class Hiccup(RetryLater):
    """A failure that an immediate second try may cure."""


@cache
def _client() -> httpx.Client:
    client = httpx.Client(
        headers={"User-Agent": f"wearables-mcp/{__version__}", "Accept": "application/json"},
        # All athletes share this client, so it must remember nothing.
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        mounts={"all://127.0.0.1": None, "all://localhost": None},
    )
    atexit.register(client.close)
    return client


def send(method: str, url: str, *, provider: str, deadline: float | None = None, **options: Any) -> httpx.Response:
    """One attempt. `deadline` is on the monotonic clock."""
    timeout = TIMEOUT_S if deadline is None else min(TIMEOUT_S, deadline - time.monotonic())
    too_slow = f"{provider} did not answer in time."
    if timeout <= 0:
        raise RetryLater(too_slow)
    try:
        response = _client().request(method, url, timeout=timeout, **options)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        raise Hiccup(f"{provider} could not be reached: check this server's network.", whole_connection=True) from None
    except httpx.TimeoutException:
        raise RetryLater(too_slow) from None
    except httpx.RequestError:
        raise Hiccup(f"{provider} broke off its reply.") from None
    if response.status_code == 429:
        wait_s = _retry_after(response) or DEFAULT_RATE_LIMIT_WAIT_S
        raise RateLimited(f"{provider}'s rate limit was reached.", wait_s=wait_s)
    if response.status_code >= 500:
        message = f"{provider} is failing (HTTP {response.status_code})."
        if wait_s := _retry_after(response) or 0:
            raise RetryLater(message, wait_s=wait_s)
        raise Hiccup(message)
    return response


retrying = tenacity.retry(
    retry=tenacity.retry_if_exception_type(Hiccup),
    stop=tenacity.stop_after_attempt(ATTEMPTS),
    wait=tenacity.wait_random_exponential(multiplier=0.15, min=0.05, max=1),
    reraise=True,
)


def _retry_after(response: httpx.Response) -> float | None:
    body = error_body(response)
    value = response.headers.get("Retry-After") or str(body.get("retry_after_seconds", body.get("retryInSeconds", "")))
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return None
    return min(max(seconds, 1.0), LONGEST_WAIT_S) if math.isfinite(seconds) else None


def json_body(response: httpx.Response, provider: str) -> Any:
    try:
        return json.loads(response.content, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        raise BadPayload(f"{provider} sent something other than JSON, such as an error page.") from None


def is_from_cloudflare(response: httpx.Response) -> bool:
    return response.is_error and bool(_json_object(response).get("cloudflare_error"))


def error_body(response: httpx.Response) -> dict[str, Any]:
    """What the provider itself said. Empty where a gateway answered in its place."""
    return {} if is_from_cloudflare(response) else _json_object(response)


def _json_object(response: httpx.Response) -> dict[str, Any]:
    try:
        body = json_body(response, "")
    except BadPayload:
        return {}
    return body if isinstance(body, dict) else {}
