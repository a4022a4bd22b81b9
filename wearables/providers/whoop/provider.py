from dataclasses import replace

from wearables.models import Connection
from wearables.providers.activities import Particulars
from wearables.providers.base import Files, Provider
from wearables.providers.records import Payload
from wearables.providers.whoop import shapes
from wearables.providers.whoop.collections import COLLECTIONS, SOURCE
from wearables.providers.whoop.normalize import workouts
from wearables.providers.whoop.readers import files, recognising
from wearables.queries import own_fitness
from wearables.recordings import rows


def _particulars(connection: Connection, payloads: list[Payload]) -> list[Particulars]:
    found = rows.particulars(connection, list(map(workouts.activity, payloads)))
    strains = (shapes.Workout.model_validate(payload).strain for payload in payloads)
    return [
        replace(
            each, notes=[f"WHOOP's own strain for it is {strain:.1f} of 21, which is not a load."] if strain else []
        )
        for each, strain in zip(found, strains, strict=True)
    ]


WHOOP = Provider(
    SOURCE,
    "WHOOP",
    COLLECTIONS,
    files=Files(
        "WHOOP's export",
        recognising.claims,
        files.read,
        when_missing="has no WHOOP data: import WHOOP's export on their page.",
    ),
    particulars=_particulars,
    corrections=own_fitness.CORRECTIONS,
)
