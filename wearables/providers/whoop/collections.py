from wearables.metrics import FITNESS
from wearables.providers.base import Collection
from wearables.providers.records import reader
from wearables.providers.whoop import shapes
from wearables.providers.whoop.normalize import days, journal, workouts
from wearables.recordings import rows

SOURCE = "whoop"
SLEEP = Collection(
    "sleep",
    "night",
    reader(shapes.Sleep),
    days.OF_THE_NIGHT,
    days.sleep,
    night=days.night_record,
    role="nights",
    rank=30,
)
CYCLES = Collection("cycles", "day strain", reader(shapes.Cycle), days.OF_THE_DAY, days.strain)
WORKOUTS = Collection(
    "workouts",
    "WHOOP workout",
    reader(shapes.Workout),
    FITNESS,
    row=lambda payload: rows.activity(workouts.activity(payload)),
    role="activities",
    rank=40,
    occasional=True,
    is_scored_here=True,
)
JOURNAL = Collection(
    "journal",
    "journal",
    reader(shapes.Answer),
    row=journal.tag,
    role="tags",
    rank=55,
    occasional=True,
    is_answered=True,
    may_mark_unwell=True,
)
SESSIONS = Collection(
    "sessions", "session", reader(shapes.Workout), row=workouts.session, role="tags", rank=55, occasional=True
)
COLLECTIONS = {each.name: each for each in (SLEEP, CYCLES, WORKOUTS, JOURNAL, SESSIONS)}
