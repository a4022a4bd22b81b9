from wearables.models import Connection
from wearables.providers.base import Provider
from wearables.providers.intervals.collections import INTERVALS
from wearables.providers.oura.collections import OURA

PROVIDERS: dict[str, Provider] = {Connection.Provider.OURA: OURA, Connection.Provider.INTERVALS: INTERVALS}


def provider_of(connection: Connection) -> Provider:
    return PROVIDERS[connection.provider]
