from wearables.models.connections import Connection, Coverage, Heartbeat
from wearables.models.data import Activity, DailyMetrics, Document, Tag
from wearables.models.people import Athlete, User

__all__ = [
    "Activity",
    "Athlete",
    "Connection",
    "Coverage",
    "DailyMetrics",
    "Document",
    "Heartbeat",
    "Tag",
    "User",
]
