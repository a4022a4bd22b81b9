"""Every secret that passes in a test is noted here, and after each test every log is searched for all of them."""

import base64
import logging
import re
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

SECRET_FIELDS = {
    *("code", "code_verifier", "state", "token", "access_token", "refresh_token", "client_secret", "api_key"),
    *("password", "password1", "password2", "csrfmiddlewaretoken"),
}
# For those that only a browser, a command or the SDK's client saw.
KNOWN_SHAPES = re.compile(r"wm[ktrl]_[\w-]{20,}|sim-(?:key|access|refresh)-\w+|gAAAAA[\w-]{20,}")
SHORTEST = 8

secrets, logs = set(), []


def note(*values):
    secrets.update(value for value in values if value and len(value) >= SHORTEST)


def note_request(path, headers, fields):
    scheme, _, credential = headers.get("authorization", "").partition(" ")
    note(credential, *re.findall(r"=([^;]+)", headers.get("cookie", "")))
    note(*re.findall(r"^/([^/.][^/]*)/(?:mcp|sse|messages)", path))
    note(*(value for name, value in fields if name in SECRET_FIELDS))
    if scheme == "Basic":
        with suppress(ValueError):
            note(base64.b64decode(credential).decode().partition(":")[2])


def note_sent(request):
    is_form = "urlencoded" in request.headers.get("content-type", "")
    form = request.read().decode(errors="replace") if is_form else ""
    note_request(request.url.path, request.headers, parse_qsl(f"{request.url.query.decode()}&{form}"))


def note_received(reply):
    note_request("", {}, parse_qsl(urlsplit(reply.headers.get("location", "")).query))


class Collector(logging.Handler):
    """This process's log, as the product's own handler would write it."""

    def __init__(self):
        super().__init__()
        self.formatter = next(each for each in logging.root.handlers if each.name == "stderr").formatter

    def emit(self, record):
        logs.append(self.format(record))


def take_leaks():
    text = "\n".join(logs)
    logs.clear()
    return sorted({*KNOWN_SHAPES.findall(text), *(secret for secret in secrets if secret in text)})
