from datetime import date

from wearables.providers.base import Api, Provider
from wearables.providers.garmin import account, fetching, queries, zones
from wearables.providers.garmin.collections import COLLECTIONS

GARMIN = Provider(
    account.GARMIN,
    "Garmin",
    COLLECTIONS,
    history_start=date(2003, 1, 1),
    api=Api(
        fetching.fetch, f"{__package__}.pages", f"{__package__}.command.Command", personal_key=account.ONLY_ITS_HOLDER
    ),
    night=queries.night,
    streams=queries.streams,
    laps=queries.laps,
    thresholds=zones.thresholds,
    heart_zones=zones.present,
    particulars=queries.particulars,
    corrections=queries.CORRECTIONS,
)
