from wearables.models.connections import Budget, Connection, Coverage, Heartbeat
from wearables.models.data import Activity, DailyMetrics, Detail, Document, Event, Tag
from wearables.models.imports import Import, ImportPart
from wearables.models.journal import JournalEntry
from wearables.models.people import Athlete, Departure, User
from wearables.models.server import Erasure, Link, Sending, StoredSecret
from wearables.models.tasks import Task

__all__ = [
    "Activity",
    "Athlete",
    "Budget",
    "Connection",
    "Coverage",
    "DailyMetrics",
    "Departure",
    "Detail",
    "Document",
    "Erasure",
    "Event",
    "Heartbeat",
    "Import",
    "ImportPart",
    "JournalEntry",
    "Link",
    "Sending",
    "StoredSecret",
    "Tag",
    "Task",
    "User",
]
