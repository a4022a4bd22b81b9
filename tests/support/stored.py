from wearables.models import Activity, Athlete, Connection, Coverage, DailyMetrics, Document, Tag

MODELS = (Activity, Athlete, Connection, Coverage, DailyMetrics, Document, Tag)


def snapshot(connection):
    """Everything stored for a connection, free of database ids."""

    def rows(model, *order):
        hidden = ("id", "connection", "document")
        fields = [field.name for field in model._meta.fields if field.name not in hidden]
        return list(model.objects.filter(connection=connection).order_by(*order).values(*fields))

    return {
        "documents": rows(Document, "collection", "remote_id"),
        "days": rows(DailyMetrics, "day"),
        "tags": rows(Tag, "document__collection", "document__remote_id"),
        "activities": rows(Activity, "remote_id"),
    }


def whole_database():
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in MODELS}
