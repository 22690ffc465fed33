import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import approvals.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("tickets", "Tickets"),
                            ("articles", "Help articles"),
                            ("orders", "Orders"),
                        ],
                        max_length=10,
                    ),
                ),
                ("names", approvals.models.fields.ExactJSONField(help_text="Of its files.")),
                (
                    "choices",
                    approvals.models.fields.ExactJSONField(
                        default=dict, help_text="The options, as their form was filled in."
                    ),
                ),
                (
                    "previews",
                    models.PositiveIntegerField(
                        default=1, help_text="Counts changes of its options."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("ready", "Ready to import"),
                            ("importing", "Importing"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="checking",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reading",
                    models.TextField(blank=True, help_text="The file that a worker has got to."),
                ),
                ("share_read", models.FloatField(default=0)),
                ("summary", models.TextField(blank=True)),
                ("examples", approvals.models.fields.ExactJSONField(default=list)),
                (
                    "remarks",
                    approvals.models.fields.ExactJSONField(
                        default=list, help_text="The first of them."
                    ),
                ),
                ("refusals", models.PositiveIntegerField(default=0)),
                ("has_changes", models.BooleanField(default=False)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "file",
                    models.PositiveSmallIntegerField(
                        help_text="Its place among the upload's names."
                    ),
                ),
                ("content", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="imports.upload",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
