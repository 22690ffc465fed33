import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import kitebase.desk.models
import kitebase.desk.money


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("approvals", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Company",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
            ],
            options={
                "verbose_name_plural": "companies",
            },
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("uid_validity", models.BigIntegerField(default=0)),
                ("next_uid", models.BigIntegerField(default=1)),
                ("succeeded_at", models.DateTimeField(null=True)),
                ("failed_at", models.DateTimeField(null=True)),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why the last poll that failed did so."),
                ),
            ],
            options={
                "verbose_name_plural": "mailboxes",
            },
        ),
        migrations.CreateModel(
            name="TicketText",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        help_text="The ticket's.", primary_key=True, serialize=False
                    ),
                ),
                ("title", models.TextField()),
                ("body", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                ("body", models.TextField(help_text="Plain text.", max_length=200000)),
                (
                    "public",
                    models.BooleanField(
                        default=False,
                        help_text="Customers may read it. Otherwise it is for staff only.",
                    ),
                ),
                (
                    "url",
                    models.URLField(
                        blank=True, help_text="Where customers can read it.", max_length=500
                    ),
                ),
                (
                    "imported_as",
                    models.CharField(
                        blank=True,
                        editable=False,
                        help_text="Lets an import update it.",
                        max_length=500,
                    ),
                ),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("imported_as", ""), _negated=True),
                        fields=("imported_as",),
                        name="article_imported_once",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Customer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "email",
                    models.EmailField(
                        max_length=254,
                        unique=True,
                        validators=[kitebase.desk.models.validate_address],
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "company",
                    models.ForeignKey(
                        blank=True,
                        help_text="A run on this customer's ticket may read the whole company's tickets.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="customers",
                        to="desk.company",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("customer", "customer message"),
                            ("reply", "reply"),
                            ("note", "internal note"),
                        ],
                        max_length=10,
                    ),
                ),
                ("body", models.TextField()),
                (
                    "shareable",
                    models.BooleanField(
                        default=False, help_text="A note that the customer may be told."
                    ),
                ),
                (
                    "automatic",
                    models.BooleanField(
                        default=False,
                        help_text="An auto-reply, a bounce or the like, which no person wrote.",
                    ),
                ),
                (
                    "mail_id",
                    models.CharField(
                        blank=True,
                        editable=False,
                        help_text="The Message-ID of its mail.",
                        max_length=300,
                    ),
                ),
                ("bounced", models.BooleanField(default=False, editable=False)),
                (
                    "imported_delivery",
                    models.CharField(
                        blank=True,
                        editable=False,
                        help_text="Where a reply stood on another desk.",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "proposal",
                    models.OneToOneField(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.proposal",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("raw", models.BinaryField()),
                ("size", models.PositiveBigIntegerField(help_text="In bytes.")),
                ("digest", models.CharField(help_text="Of its bytes.", max_length=64, unique=True)),
                (
                    "road",
                    models.CharField(
                        choices=[
                            ("mailbox", "Mailbox"),
                            ("webhook", "Webhook"),
                            ("import", "Import"),
                        ],
                        max_length=10,
                    ),
                ),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("saved", "Saved"),
                            ("filed", "Filed"),
                            ("set_aside", "Set Aside"),
                        ],
                        default="saved",
                        max_length=10,
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When the sweep takes it up, if unfiled.", null=True
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("problem", models.TextField(blank=True, help_text="Why it is set aside.")),
                ("sender", models.CharField(blank=True, db_index=True, max_length=254)),
                ("subject", models.CharField(blank=True, max_length=300)),
                (
                    "identity",
                    models.CharField(blank=True, help_text="Shared by its copies.", max_length=64),
                ),
                (
                    "nature",
                    models.CharField(
                        choices=[
                            ("personal", "Personal"),
                            ("auto_reply", "Auto-reply"),
                            ("bounce", "Bounce"),
                            ("delay", "Delay warning"),
                            ("automatic", "Automatic"),
                        ],
                        default="personal",
                        max_length=10,
                    ),
                ),
                (
                    "from_customer",
                    models.BooleanField(default=False, help_text="Its ticket's customer sent it."),
                ),
                ("references", models.TextField(blank=True)),
                (
                    "full_text",
                    models.TextField(blank=True, help_text="If history was cut from the message."),
                ),
                (
                    "draft",
                    models.CharField(
                        choices=[
                            ("none", "None"),
                            ("wanted", "The agent has not read this yet."),
                            ("read", "Read"),
                            (
                                "capped",
                                "No run was started: this sender has had their runs for the day.",
                            ),
                            (
                                "looping",
                                "No run was started: a person should look at this exchange first.",
                            ),
                        ],
                        default="none",
                        max_length=10,
                    ),
                ),
                (
                    "message",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mail",
                        to="desk.message",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "base_manager_name": "objects",
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "content_type",
                    models.CharField(help_text="As its sender gave it.", max_length=255),
                ),
                ("size", models.PositiveIntegerField(help_text="In bytes.")),
                ("content", models.BinaryField()),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="desk.message",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100, unique=True, verbose_name="order id")),
                (
                    "total",
                    models.DecimalField(
                        decimal_places=3,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        max_length=3, validators=[kitebase.desk.money.validate_currency]
                    ),
                ),
                (
                    "customer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="desk.customer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Refund",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.DecimalField(decimal_places=3, max_digits=12)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="refunds",
                        to="desk.order",
                    ),
                ),
                (
                    "proposal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.proposal",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=300)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("pending", "Pending"),
                            ("solved", "Solved"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "imported_as",
                    models.CharField(
                        blank=True,
                        editable=False,
                        help_text="Keeps an import from adding it twice.",
                        max_length=200,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "customer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tickets",
                        to="desk.customer",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="message",
            name="ticket",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="desk.ticket",
            ),
        ),
        migrations.AddConstraint(
            model_name="customer",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("email"),
                name="one_customer_per_address",
                violation_error_message="There is already a customer with this address.",
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(fields=["state"], name="mail_by_state"),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(fields=["draft"], name="mail_by_draft"),
        ),
        migrations.AddConstraint(
            model_name="mail",
            constraint=models.UniqueConstraint(
                condition=models.Q(("identity", ""), _negated=True),
                fields=("identity",),
                name="mail_counts_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.CheckConstraint(
                condition=models.Q(("total__gte", 0)), name="total_not_negative"
            ),
        ),
        migrations.AddConstraint(
            model_name="refund",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount__gt", 0)), name="amount_positive"
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(fields=["-updated_at", "-id"], name="tickets_by_activity"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(fields=["status", "-updated_at", "-id"], name="tickets_by_status"),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                condition=models.Q(("imported_as", ""), _negated=True),
                fields=("imported_as",),
                name="imported_once",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("mail_id", ""), _negated=True),
                fields=["mail_id"],
                name="by_mail_id",
            ),
        ),
    ]
