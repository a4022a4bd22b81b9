"""Reads one athlete's Garmin account."""

import time
from dataclasses import asdict
from typing import Any

import httpx

from wearables.models import Connection
from wearables.providers import http
from wearables.providers.credentials import credentials_of
from wearables.providers.errors import BadPayload, PermissionMissing, ReconnectNeeded, RetryLater
from wearables.providers.garmin import tokens
from wearables.providers.garmin.tokens import NAME, Token
from wearables.storage import crypto


class Refused(BadPayload):
    def __init__(self, status: int) -> None:
        super().__init__(f"Garmin refused the request (HTTP {status}).")
        self.status = status


def secrets_of(api_key: str, token: Token) -> dict[str, Any]:
    return {"api_key": api_key, "token": asdict(token)}


class Client:
    def __init__(self, connection: Connection, deadline: float | None = None) -> None:
        self.connection, self._deadline = connection, deadline
        secrets = credentials_of(connection)
        self._key, self._token = str(secrets["api_key"]), Token(**secrets["token"])

    def get(self, path: str, **query: object) -> Any:
        """None where the reply has no body."""
        response = self._get(path, "application/json", {name: str(value) for name, value in query.items()})
        return http.json_body(response, NAME) if response.content.strip() else None

    def download(self, activity_id: int) -> bytes:
        return self._get(f"/download-service/files/activity/{activity_id}", "application/x-zip-compressed", {}).content

    def _get(self, path: str, accept: str, query: dict[str, str]) -> httpx.Response:
        def send() -> httpx.Response:
            headers = {"Authorization": f"Bearer {self._token.text}", "Accept": accept}
            return tokens.send(self._key, "GET", path, headers, query, self._deadline)

        if self._token.renew_at < time.time() or (response := send()).status_code == 401:
            self._renew()
            response = send()
        if response.status_code == 401:
            raise RetryLater("Garmin accepts the key, but not the token that it gave for it.", whole_connection=True)
        if response.status_code == 403:
            raise PermissionMissing("Permission not granted: this Garmin key may not read that.")
        if response.status_code not in (200, 204):
            raise Refused(response.status_code)
        return response

    def _renew(self) -> None:
        token, connection = tokens.exchange(self._key, self._deadline), self.connection
        if token.account_id != connection.account_id:
            raise ReconnectNeeded("Garmin needs a new key: this one now opens another account.")
        self._token, sealed = token, crypto.seal(secrets_of(self._key, token))
        # Not over a key that was entered or removed meanwhile.
        if Connection.objects.filter(pk=connection.pk, credentials=connection.credentials).update(credentials=sealed):
            connection.credentials = sealed
