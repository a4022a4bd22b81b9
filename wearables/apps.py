from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import post_delete


class WearablesConfig(AppConfig):
    name = "wearables"

    def ready(self) -> None:
        for name in ("Athlete", "Connection", "User"):
            post_delete.connect(_forget_admin_history, self.get_model(name))


def _forget_admin_history(sender: Any, instance: Any, **details: Any) -> None:
    """Its entries carry the name, which must not outlive an erase."""
    history = apps.get_model("admin", "LogEntry").objects
    history.filter(content_type__model=sender._meta.model_name, object_id=str(instance.pk)).delete()
