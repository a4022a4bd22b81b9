import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("wearables", "0013_activity_files"),
    ]

    operations = [
        migrations.CreateModel(
            name="JournalEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("name", models.CharField(max_length=100)),
                ("comment", models.TextField(blank=True)),
                ("start_day", models.DateField()),
                ("end_day", models.DateField()),
                ("edited_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "athlete",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="journal",
                        to="wearables.athlete",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["athlete", "end_day"], name="journal_by_day")],
                "constraints": [models.UniqueConstraint(fields=("athlete", "uid"), name="one_journal_entry")],
            },
        ),
    ]
