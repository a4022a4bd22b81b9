from wearables.models.connections import Budget, Connection, Coverage, Heartbeat
from wearables.models.data import Activity, DailyMetrics, Detail, Document, Event, Tag
from wearables.models.people import Athlete, User

__all__ = [
    "Activity",
    "Athlete",
    "Budget",
    "Connection",
    "Coverage",
    "DailyMetrics",
    "Detail",
    "Document",
    "Event",
    "Heartbeat",
    "Tag",
    "User",
]
