from django.apps import apps
from django.db import connection, transaction

FILLED_BY_MIGRATE = ("contenttypes.ContentType", "auth.Permission")


def empty_tables():
    """Django's own flush truncates every table and then refills two, which takes longer than most tests."""
    models = [
        model for model in apps.get_models(include_auto_created=True) if model._meta.label not in FILLED_BY_MIGRATE
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        for table in {model._meta.db_table for model in models}:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
