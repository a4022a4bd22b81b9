import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Budget",
            fields=[
                ("name", models.CharField(max_length=120, primary_key=True, serialize=False)),
                ("used", models.PositiveIntegerField(default=0)),
                ("until", models.FloatField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "provider",
                    models.CharField(choices=[("oura", "Oura"), ("intervals", "Intervals.icu")], max_length=16),
                ),
                ("sandbox", models.BooleanField(default=False)),
                ("account_id", models.CharField(blank=True, max_length=200)),
                ("account_name", models.CharField(blank=True, editable=False, max_length=100)),
                ("credentials", models.TextField(blank=True, editable=False)),
                ("quota_id", models.CharField(blank=True, editable=False, max_length=32)),
                ("ring_fields", models.JSONField(editable=False, null=True)),
                ("shared", models.BooleanField(verbose_name="assistants may read it")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("connected", "Connected"),
                            ("reconnect_needed", "Reconnect Needed"),
                            ("disconnected", "Disconnected"),
                            ("imported", "Imported"),
                        ],
                        default="connected",
                        max_length=20,
                    ),
                ),
                ("fault", models.TextField(blank=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("paused_until", models.DateTimeField(blank=True, null=True)),
                ("rate_limited", models.BooleanField(default=False)),
                ("next_sync_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("requested_at", models.DateTimeField(blank=True, null=True)),
                ("lease_owner", models.CharField(blank=True, max_length=32)),
                ("lease_until", models.DateTimeField(blank=True, null=True)),
                ("refreshing_until", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["-provider"],
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("worker", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredSecret",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("sealed", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                ("sign_outs", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Athlete",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60)),
                ("name_key", models.CharField(editable=False, max_length=255, unique=True)),
                ("display_name", models.CharField(blank=True, max_length=100)),
                ("timezone", models.CharField(blank=True, max_length=64, verbose_name="time zone")),
                ("learned_timezone", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "preferred_source",
                    models.CharField(
                        blank=True,
                        choices=[("", "Automatic"), ("oura", "The ring"), ("intervals", "Intervals.icu")],
                        max_length=16,
                    ),
                ),
                (
                    "sleep_need_h",
                    models.FloatField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(4),
                            django.core.validators.MaxValueValidator(12),
                        ],
                        verbose_name="sleep need, in hours",
                    ),
                ),
                (
                    "allows_location",
                    models.BooleanField(default=True, verbose_name="assistants may be granted location"),
                ),
                (
                    "allows_cycle",
                    models.BooleanField(default=True, verbose_name="assistants may be granted cycle data"),
                ),
                (
                    "allows_stdio",
                    models.BooleanField(
                        default=True, verbose_name="assistants run on the server itself may read my data"
                    ),
                ),
                (
                    "coaches",
                    models.ManyToManyField(blank=True, related_name="coached_athletes", to=settings.AUTH_USER_MODEL),
                ),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="own_athlete",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name_key"],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("collection", models.CharField(max_length=40)),
                ("remote_id", models.CharField(max_length=200)),
                ("day", models.DateField()),
                ("digest", models.CharField(max_length=32)),
                (
                    "origin",
                    models.PositiveSmallIntegerField(choices=[(0, "Sync"), (1, "Export"), (2, "Trends")], default=0),
                ),
                ("superseded", models.BooleanField(default=False)),
                ("missing_upstream", models.BooleanField(default=False)),
                ("withheld", models.BooleanField(default=False)),
                ("body", models.TextField()),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="wearables.connection",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="connection",
            name="athlete",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="connections", to="wearables.athlete"
            ),
        ),
        migrations.CreateModel(
            name="Coverage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("collection", models.CharField(max_length=40)),
                ("fetched_days", models.JSONField(default=list)),
                ("stale_days", models.JSONField(default=list)),
                ("imported_days", models.JSONField(default=list)),
                ("unreadable", models.JSONField(default=list)),
                ("recheck_at", models.DateTimeField(null=True)),
                ("requested_at", models.DateTimeField(null=True)),
                ("attempted_at", models.DateTimeField(null=True)),
                ("synced_at", models.DateTimeField(null=True)),
                ("fault", models.TextField(blank=True)),
                ("fault_in_recent", models.BooleanField(default=False)),
                ("over_budget", models.BooleanField(default=False)),
                ("permission_missing", models.BooleanField(default=False)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="coverages", to="wearables.connection"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DailyMetrics",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("values", models.JSONField()),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="days",
                        to="wearables.connection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Detail",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=250)),
                ("version", models.CharField(max_length=32)),
                ("compressed", models.BinaryField()),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="details",
                        to="wearables.connection",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="wearables.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("first_setup", "First Setup"),
                            ("setup", "Setup"),
                            ("invitation", "Invitation"),
                            ("reset", "Reset"),
                            ("oura_state", "Oura State"),
                        ],
                        max_length=16,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("sealed", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField()),
                ("used", models.BooleanField(default=False)),
                (
                    "athlete",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="wearables.athlete"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="wearables.document",
                    ),
                ),
                ("remote_id", models.CharField(max_length=200)),
                ("day", models.DateField()),
                ("start_local", models.CharField(max_length=19)),
                ("started_at", models.DateTimeField(null=True)),
                ("sport", models.CharField(blank=True, max_length=60)),
                ("name", models.CharField(blank=True, max_length=100)),
                ("elapsed_s", models.FloatField(null=True)),
                ("distance_m", models.FloatField(null=True)),
                ("kcal", models.FloatField(null=True)),
                ("moving_s", models.FloatField(null=True)),
                ("load", models.FloatField(null=True)),
                ("intensity_pct", models.FloatField(null=True)),
                ("avg_watts", models.FloatField(null=True)),
                ("avg_hr", models.FloatField(null=True)),
                ("speed_mps", models.FloatField(null=True)),
                ("intensity_mix_s", models.JSONField(null=True)),
                ("device", models.CharField(blank=True, max_length=60)),
                ("paired_event_id", models.CharField(blank=True, max_length=200)),
                ("is_stub", models.BooleanField(default=False)),
                ("is_kept_copy", models.BooleanField(default=False)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="wearables.connection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="wearables.document",
                    ),
                ),
                ("remote_id", models.CharField(max_length=200)),
                ("category", models.CharField(max_length=30)),
                ("start_day", models.DateField()),
                ("end_day", models.DateField()),
                ("sport", models.CharField(blank=True, max_length=60)),
                ("name", models.CharField(blank=True, max_length=100)),
                ("description", models.TextField(blank=True)),
                ("load", models.FloatField(null=True)),
                ("moving_s", models.FloatField(null=True)),
                ("distance_m", models.FloatField(null=True)),
                ("paired_activity_id", models.CharField(blank=True, max_length=200)),
                ("hidden", models.BooleanField(default=False)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="wearables.connection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="wearables.document",
                    ),
                ),
                ("kind", models.CharField(max_length=16)),
                ("name", models.CharField(max_length=100)),
                ("comment", models.TextField(blank=True)),
                ("start_day", models.DateField()),
                ("end_day", models.DateField(null=True)),
                ("start_time", models.CharField(blank=True, max_length=32)),
                ("end_time", models.CharField(blank=True, max_length=32)),
                ("about_cycle", models.BooleanField(default=False)),
                ("comment_about_cycle", models.BooleanField(default=False)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="wearables.connection",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["connection", "collection", "day"], name="documents_by_day"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("connection", "collection", "origin", "remote_id"), name="one_document"
            ),
        ),
        migrations.AddConstraint(
            model_name="connection",
            constraint=models.UniqueConstraint(fields=("athlete", "provider"), name="one_connection_a_provider"),
        ),
        migrations.AddConstraint(
            model_name="connection",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    models.Q(("account_id", ""), _negated=True), models.Q(("state", "imported"), _negated=True)
                ),
                fields=("provider", "account_id"),
                name="one_athlete_an_account",
            ),
        ),
        migrations.AddConstraint(
            model_name="coverage",
            constraint=models.UniqueConstraint(fields=("connection", "collection"), name="one_coverage"),
        ),
        migrations.AddConstraint(
            model_name="dailymetrics",
            constraint=models.UniqueConstraint(fields=("connection", "day"), name="one_row_a_day"),
        ),
        migrations.AddConstraint(
            model_name="detail",
            constraint=models.UniqueConstraint(fields=("connection", "key"), name="one_detail"),
        ),
        migrations.AddIndex(
            model_name="activity",
            index=models.Index(fields=["connection", "day"], name="activities_by_day"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["connection", "end_day"], name="events_by_day"),
        ),
        migrations.AddIndex(
            model_name="tag",
            index=models.Index(fields=["connection", "start_day"], name="tags_by_day"),
        ),
    ]
