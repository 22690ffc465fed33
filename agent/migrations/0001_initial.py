import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import approvals.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("approvals", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DailySpend",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "micros",
                    models.BigIntegerField(default=0, help_text="In millionths of a US dollar."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Server",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=30, unique=True)),
                (
                    "retired",
                    models.BooleanField(default=False, help_text="It has left the configuration."),
                ),
                (
                    "asked_at",
                    models.DateTimeField(help_text="When a worker was told to list it.", null=True),
                ),
                ("tried_at", models.DateTimeField(null=True)),
                ("listed_at", models.DateTimeField(null=True)),
                ("trouble", models.TextField(blank=True, help_text="Why the last try failed.")),
                (
                    "printed",
                    models.TextField(blank=True, help_text="What it said as it failed to start."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When a worker may take this up: now, after a backoff, or as a lease ends.",
                        null=True,
                    ),
                ),
                (
                    "lease",
                    models.UUIDField(
                        help_text="The holder's token. Its writes must match it.", null=True
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "mandate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="approvals.mandate",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("system", models.TextField()),
                ("tools", approvals.models.fields.ExactJSONField()),
                ("max_tokens", models.PositiveIntegerField(default=8192)),
                (
                    "thinking_from",
                    models.BigIntegerField(
                        default=0,
                        help_text="Thinking in turns before this id was refused, and is left out.",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("waiting", "Waiting"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                        max_length=20,
                    ),
                ),
                (
                    "problem",
                    models.TextField(
                        blank=True, help_text="Why it failed, or is waiting to try again."
                    ),
                ),
                ("answer", models.TextField(blank=True)),
                ("steps", models.PositiveIntegerField(default=0)),
                (
                    "seconds_worked",
                    models.FloatField(default=0, help_text="Spent waiting on the model."),
                ),
                (
                    "limit",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("steps", "its limit of steps"),
                            ("cards", "its limit of cards"),
                            ("seconds", "its limit of working time"),
                            ("usd", "its limit of cost"),
                            ("usd_per_day", "the desk's limit of cost for the day"),
                        ],
                        help_text="What it stopped at.",
                        max_length=20,
                    ),
                ),
                (
                    "limited_at",
                    models.DateTimeField(
                        help_text="Since when it has awaited an extension.", null=True
                    ),
                ),
                (
                    "past_daily_limit",
                    models.BooleanField(default=False, help_text="A manager let it go on."),
                ),
                ("finished_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("limited_at__isnull", False)),
                        fields=["limited_at"],
                        name="runs_limited",
                    ),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["due_at"],
                        name="runs_due",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("status", "running"), _negated=True),
                            ("due_at__isnull", False),
                            _connector="OR",
                        ),
                        name="the_sweep_sees_every_running_run",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ServerTool",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="SERVER__TOOL", max_length=200, unique=True)),
                (
                    "accepted",
                    approvals.models.fields.ExactJSONField(
                        help_text="The definition that the gate goes by.", null=True
                    ),
                ),
                (
                    "seen",
                    approvals.models.fields.ExactJSONField(
                        help_text="The one that its server last gave, if usable.", null=True
                    ),
                ),
                (
                    "fault",
                    models.CharField(blank=True, help_text="Why none is usable.", max_length=200),
                ),
                ("hints", approvals.models.fields.ExactJSONField(default=dict)),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tools",
                        to="agent.server",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("user", "User"), ("assistant", "Assistant")], max_length=10
                    ),
                ),
                ("content", approvals.models.fields.ExactJSONField()),
                ("stop_reason", models.CharField(blank=True, max_length=50)),
                (
                    "discarded",
                    models.CharField(
                        blank=True,
                        help_text="Why it is kept only for the record, and not replayed.",
                        max_length=200,
                    ),
                ),
                ("request_id", models.CharField(blank=True, max_length=100)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("cache_write_tokens", models.PositiveIntegerField(default=0)),
                ("cache_read_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "batch",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.batch",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="agent.run",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Opinion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("call_id", models.CharField(max_length=200)),
                ("flags", approvals.models.fields.ExactJSONField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="opinions",
                        to="agent.run",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("run", "call_id"), name="one_opinion")
                ],
            },
        ),
    ]
