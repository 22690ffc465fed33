from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Probe",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "part",
                    models.CharField(
                        choices=[
                            ("model", "Model"),
                            ("mailbox", "Mailbox"),
                            ("sending", "Sending"),
                            ("notifications", "Notifications"),
                            ("runs", "Workers for runs"),
                            ("effects", "Workers for replies and refunds"),
                            ("sweep", "Sweep"),
                        ],
                        max_length=20,
                        unique=True,
                    ),
                ),
                (
                    "address",
                    models.EmailField(
                        blank=True,
                        help_text="Of the admin who asked, for a test mail.",
                        max_length=254,
                    ),
                ),
                ("asked_at", models.DateTimeField(null=True)),
                ("taken_at", models.DateTimeField(null=True)),
                ("answered_at", models.DateTimeField(null=True)),
                ("passed", models.BooleanField(default=False)),
                ("answer", models.TextField(blank=True)),
            ],
        ),
    ]
