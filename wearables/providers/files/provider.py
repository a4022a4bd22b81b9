from wearables.metrics import FITNESS
from wearables.providers.base import Collection, Files, Provider
from wearables.providers.files.names import COLLECTION, SOURCE
from wearables.providers.files.readers import files, recognising
from wearables.providers.records import reader
from wearables.queries import own_fitness
from wearables.recordings import rows, shapes, stored

ACTIVITIES = Collection(
    COLLECTION,
    "activity",
    reader(shapes.Activity),
    metrics=FITNESS,
    row=rows.activity,
    role="activities",
    rank=20,
    occasional=True,
    is_loose=True,
    is_scored_here=True,
)
FILES = Provider(
    SOURCE,
    "Activity files",
    {ACTIVITIES.name: ACTIVITIES},
    device="file import",
    files=Files(
        "FIT, TCX or GPX files, Strava's archive, Garmin's export",
        recognising.claims,
        files.read,
        when_missing="has no activity files: import FIT, TCX or GPX files, or Strava's archive, on their page.",
    ),
    streams=stored.recording,
    laps=stored.laps,
    particulars=rows.particulars,
    corrections=own_fitness.CORRECTIONS,
)
