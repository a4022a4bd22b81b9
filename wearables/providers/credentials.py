from typing import Any

from wearables.basics.advice import unless_desktop
from wearables.models import Connection
from wearables.providers.errors import ReconnectNeeded, RetryLater
from wearables.storage import crypto


def credentials_of(connection: Connection) -> dict[str, Any]:
    if not connection.credentials:
        raise ReconnectNeeded(f"{connection.label} is not connected.")
    secrets = crypto.unseal(connection.credentials)
    if secrets is None and (latest := Connection.objects.filter(pk=connection.pk).first()):
        # The keys may have been rotated since this row was read.
        connection.credentials = latest.credentials
        secrets = crypto.unseal(connection.credentials)
    if secrets is None:
        # Not ReconnectNeeded: syncing should resume by itself once the right key is back.
        first = unless_desktop("put back the original secrets.json, give every machine the same CREDENTIAL_KEYS, or ")
        raise RetryLater(
            f"The stored credentials were encrypted with another key: {first}connect again.",
            whole_connection=True,
        )
    return secrets
