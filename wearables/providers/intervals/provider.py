from wearables.providers.base import Api, Corrections, Provider
from wearables.providers.intervals import account, client, quota
from wearables.providers.intervals.collections import COLLECTIONS
from wearables.providers.intervals.queries import (
    curves,
    faulty_loads,
    particulars,
    recordings,
    setup,
    steps,
    thresholds,
    true_fitness,
    wellness,
)

INTERVALS = Provider(
    account.INTERVALS,
    "Intervals.icu",
    COLLECTIONS,
    relays="oura",
    api=Api(
        client.fetch, f"{__package__}.pages.urls", f"{__package__}.command.Command", least_interval=quota.least_interval
    ),
    streams=recordings.recording,
    laps=recordings.laps,
    intervals=recordings.intervals,
    planned_steps=steps.beside,
    curves=curves.best_efforts,
    thresholds=thresholds.dated,
    particulars=particulars.of,
    pace_units=lambda connection: setup.Sports.of(connection).paces,
    corrections=Corrections(wellness.corrected, true_fitness.with_percent_key, wellness.notes, faulty_loads.notes),
)
