import uuid

import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import approvals.models.fields
import approvals.models.mandates
import approvals.models.people


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Proposal",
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
                ("call_id", models.CharField(max_length=200)),
                ("tool", models.CharField(max_length=200)),
                (
                    "risk",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("consult", "Consult"),
                            ("read", "Read"),
                            ("write", "Write"),
                            ("irreversible", "Irreversible"),
                            ("critical", "Critical"),
                        ],
                        max_length=20,
                    ),
                ),
                ("proposed_arguments", approvals.models.fields.ExactJSONField(null=True)),
                (
                    "arguments",
                    approvals.models.fields.ExactJSONField(
                        help_text="As they stand after any edit.", null=True
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[("run", "Run"), ("ask", "Ask"), ("block", "Block")], max_length=10
                    ),
                ),
                ("cause", models.CharField(max_length=30)),
                ("verdict_reason", models.TextField()),
                ("rule", models.CharField(blank=True, max_length=100)),
                ("policy_version", models.PositiveIntegerField()),
                ("facts", approvals.models.fields.ExactJSONField(default=dict)),
                ("findings", approvals.models.fields.ExactJSONField(default=list)),
                (
                    "opinion",
                    approvals.models.fields.ExactJSONField(
                        default=list, help_text="A second model's flags on the agent's text."
                    ),
                ),
                (
                    "overridden",
                    approvals.models.fields.ExactJSONField(
                        default=list, help_text="The blocks that its writer overrode."
                    ),
                ),
                ("basis", approvals.models.fields.ExactJSONField(default=dict)),
                (
                    "first_case",
                    approvals.models.fields.ExactJSONField(
                        help_text="What its first verdict rested on.", null=True
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        blank=True, help_text="Which of its tool's kinds.", max_length=40
                    ),
                ),
                (
                    "routine",
                    models.BooleanField(
                        default=False, help_text="It asked only for want of a rule."
                    ),
                ),
                ("shown", approvals.models.fields.ExactJSONField(help_text="The card.", null=True)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("edits", models.PositiveIntegerField(default=0)),
                (
                    "approvers",
                    models.CharField(
                        choices=[
                            ("auditor", "Auditor"),
                            ("reviewer", "Reviewer"),
                            ("manager", "Manager"),
                            ("admin", "Admin"),
                        ],
                        default="reviewer",
                        max_length=20,
                    ),
                ),
                ("approvals_needed", models.PositiveSmallIntegerField(default=1)),
                (
                    "in_queue",
                    models.BooleanField(
                        default=False,
                        help_text="A person must decide it, settle it, or learn that it failed.",
                    ),
                ),
                ("escalates_at", models.DateTimeField(null=True)),
                (
                    "escalated",
                    models.BooleanField(
                        default=False, help_text="It has gone to the managers too."
                    ),
                ),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("approved", "Approved unchanged"),
                            ("edited", "Edited"),
                            ("revised", "Sent back"),
                            ("denied", "Denied"),
                            ("expired", "Expired"),
                            ("stale", "Stale"),
                        ],
                        max_length=20,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("blocked", "Blocked"),
                            ("pending", "Waiting"),
                            ("denied", "Denied"),
                            ("expired", "Expired"),
                            ("stale", "Stale"),
                            ("cancelled", "Cancelled"),
                            ("approved", "Approved"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=20,
                    ),
                ),
                ("status_reason", models.TextField(blank=True)),
                (
                    "in_doubt",
                    models.BooleanField(
                        default=False, help_text="An attempt may have gone through."
                    ),
                ),
                ("result", approvals.models.fields.ExactJSONField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("started_at", models.DateTimeField(null=True)),
                (
                    "awaited_since",
                    models.DateTimeField(help_text="By the customer whom it answers.", null=True),
                ),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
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
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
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
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("auditor", "Auditor"),
                            ("reviewer", "Reviewer"),
                            ("manager", "Manager"),
                            ("admin", "Admin"),
                        ],
                        default="reviewer",
                        help_text="Reviewers decide cards. Managers also decide critical ones and read the metrics. Admins also use this admin site. Auditors read everything and change nothing.",
                        max_length=20,
                    ),
                ),
                (
                    "takes_tickets",
                    models.BooleanField(default=True, help_text="Work can be assigned to them."),
                ),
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
                ("objects", approvals.models.people.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Mandate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request", models.TextField()),
                ("by_hand", models.BooleanField(default=False)),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("read_only", "Read only"),
                            ("plan", "Plan"),
                            ("ask", "Ask"),
                            ("accept_writes", "Accept writes"),
                            ("unattended", "Unattended"),
                        ],
                        max_length=20,
                    ),
                ),
                ("subject", models.CharField(db_index=True, max_length=64)),
                ("customer", models.CharField(db_index=True, max_length=64)),
                ("tools", approvals.models.fields.ExactJSONField()),
                ("team", approvals.models.fields.ExactJSONField()),
                ("contacts", approvals.models.fields.ExactJSONField(default=list)),
                (
                    "seen",
                    approvals.models.fields.ExactJSONField(
                        default=dict, help_text="Facts as the run's results last gave them."
                    ),
                ),
                (
                    "sources",
                    approvals.models.fields.ExactJSONField(
                        default=list, help_text="What the run has read."
                    ),
                ),
                (
                    "read_private",
                    models.BooleanField(
                        default=False,
                        help_text="The run has read something that its customer may not see.",
                    ),
                ),
                (
                    "preconditions",
                    approvals.models.fields.ExactJSONField(
                        default=list,
                        help_text="The tools that a person must say yes to before the run may act.",
                    ),
                ),
                (
                    "resumed_after",
                    models.BigIntegerField(
                        default=0,
                        help_text="The id of its last proposal before the newest follow-up.",
                    ),
                ),
                ("closed_tools", approvals.models.fields.ExactJSONField(default=list)),
                (
                    "allowances",
                    models.PositiveIntegerField(
                        default=1,
                        help_text="How many times over the run may use the policy's budget.",
                    ),
                ),
                (
                    "cost_micros",
                    models.BigIntegerField(default=0, help_text="In millionths of a US dollar."),
                ),
                (
                    "tokens",
                    models.BigIntegerField(default=0, help_text="In and out, cached ones too."),
                ),
                ("cancelled_at", models.DateTimeField(null=True)),
                ("erased_at", models.DateTimeField(null=True)),
                (
                    "salt",
                    models.CharField(
                        default=approvals.models.mandates.new_salt, editable=False, max_length=32
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        help_text="Whose queue its cards go to first. Empty for everyone's.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "requester",
                    models.ForeignKey(
                        help_text="Empty when a customer's mail started the run.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FollowUp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "mandate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="follow_ups",
                        to="approvals.mandate",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "claim",
                    models.TextField(
                        blank=True, help_text="What the model said as it made these calls."
                    ),
                ),
                ("settled_at", models.DateTimeField(null=True)),
                (
                    "mandate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="batches",
                        to="approvals.mandate",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="PolicyVersion",
            fields=[
                ("number", models.PositiveIntegerField(primary_key=True, serialize=False)),
                ("source", models.TextField()),
                ("reason", models.TextField()),
                (
                    "evidence",
                    models.TextField(blank=True, help_text="What an adopted suggestion rested on."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        help_text="Empty when it came from the command line.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SpotCheck",
            fields=[
                (
                    "proposal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="spot_check",
                        serialize=False,
                        to="approvals.proposal",
                    ),
                ),
                ("checked_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "proposal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="tally",
                        serialize=False,
                        to="approvals.proposal",
                    ),
                ),
                ("at", models.DateTimeField(db_index=True)),
                (
                    "way",
                    models.CharField(
                        choices=[
                            ("approved", "Approved unchanged"),
                            ("edited", "Edited"),
                            ("revised", "Sent back"),
                            ("denied", "Denied"),
                            ("expired", "Expired"),
                            ("stale", "Stale"),
                            ("blocked", "Blocked"),
                            ("unasked", "Ran unasked"),
                            ("consulted", "Questions, checkpoints and plans"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "tool",
                    models.CharField(
                        blank=True, help_text="Empty if there is no such tool.", max_length=200
                    ),
                ),
                ("kind", models.CharField(blank=True, max_length=40)),
                ("rule", models.CharField(blank=True, max_length=100)),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        help_text="Of a denial or a block; a consultation's ending.",
                        max_length=200,
                    ),
                ),
                ("wait_ms", models.BigIntegerField(null=True)),
                ("read_ms", models.BigIntegerField(null=True)),
                ("reply_ms", models.BigIntegerField(null=True)),
                ("batched", models.BooleanField(default=False)),
                ("routine", models.BooleanField(default=False)),
                ("incident", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "tallies",
            },
        ),
        migrations.AddField(
            model_name="proposal",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="proposals",
                to="approvals.batch",
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="holder",
            field=models.ForeignKey(
                help_text="Whose queue the card is in, if they can decide it.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="mandate",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="proposals",
                to="approvals.mandate",
            ),
        ),
        migrations.CreateModel(
            name="Incident",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("description", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "rule",
                    models.CharField(
                        blank=True, help_text="The rule that it suspended.", max_length=100
                    ),
                ),
                ("restored_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "restored_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="incidents",
                        to="approvals.proposal",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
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
                        choices=[
                            ("auditor", "Auditor"),
                            ("reviewer", "Reviewer"),
                            ("manager", "Manager"),
                            ("admin", "Admin"),
                        ],
                        help_text="Theirs at the time.",
                        max_length=20,
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("approve", "approved"),
                            ("edit", "edited"),
                            ("revise", "sent back"),
                            ("answer", "answered"),
                            ("deny", "denied"),
                            ("happened", "confirmed"),
                            ("did_not_happen", "ruled out"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "shown",
                    approvals.models.fields.ExactJSONField(help_text="The card that they saw."),
                ),
                ("digest", models.CharField(help_text="Of the card that they saw.", max_length=64)),
                (
                    "arguments",
                    approvals.models.fields.ExactJSONField(
                        help_text="The arguments that they decided on, or wrote."
                    ),
                ),
                (
                    "edits",
                    models.PositiveIntegerField(
                        help_text="Which version of the card this counts for."
                    ),
                ),
                (
                    "read_ms",
                    models.PositiveIntegerField(
                        help_text="How long the card was on screen.", null=True
                    ),
                ),
                (
                    "batched",
                    models.BooleanField(
                        default=False, help_text="It was one of several in one click."
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="approvals.proposal",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("action", models.CharField(db_index=True, max_length=40)),
                ("verdict", models.CharField(blank=True, max_length=10)),
                ("cause", models.CharField(blank=True, max_length=30)),
                ("rule", models.CharField(blank=True, max_length=100)),
                ("policy_version", models.PositiveIntegerField(null=True)),
                (
                    "detail",
                    models.CharField(
                        blank=True, help_text="A tool, a limit or a user's id.", max_length=200
                    ),
                ),
                ("digest", models.CharField(blank=True, max_length=64)),
                (
                    "nonce",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="Tells a copy from its original."
                    ),
                ),
                ("signature", models.CharField(max_length=64)),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        help_text="The account that it is about.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        help_text="Empty when the gate or the agent acted.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="approvals.decision",
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.incident",
                    ),
                ),
                (
                    "mandate",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="approvals.mandate",
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="approvals.proposal",
                    ),
                ),
            ],
            options={
                "verbose_name": "event",
            },
        ),
        migrations.CreateModel(
            name="Seal",
            fields=[
                ("number", models.PositiveBigIntegerField(primary_key=True, serialize=False)),
                ("value", models.CharField(max_length=64)),
                (
                    "event",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="seal",
                        to="approvals.auditevent",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "tool",
                    models.CharField(
                        blank=True, help_text="Empty for the whole agent.", max_length=200
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("stopped_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lifted_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="mandate",
            index=models.Index(
                condition=models.Q(("erased_at", None)),
                fields=["created_at"],
                name="mandates_unerased",
            ),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(
                condition=models.Q(("settled_at", None)), fields=("mandate",), name="one_open_batch"
            ),
        ),
        migrations.AddField(
            model_name="spotcheck",
            name="by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tally",
            name="mandate",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="approvals.mandate",
            ),
        ),
        migrations.AddField(
            model_name="tally",
            name="reviewer",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("in_queue", True)), fields=["id"], name="the_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["status", "id"], name="proposals_by_status"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("status", "pending")),
                fields=["expires_at"],
                name="cards_by_expiry",
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("escalated", False), ("status", "pending")),
                fields=["escalates_at"],
                name="cards_to_escalate",
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="effects_due"
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("decided_at__isnull", False)),
                fields=["decided_at"],
                name="cards_decided",
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                fields=("mandate", "call_id"), name="one_proposal_per_call"
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "pending"), _negated=True),
                    ("expires_at__isnull", False),
                    _connector="OR",
                ),
                name="every_card_expires",
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("verdict", "block"), _negated=True),
                    ("status", "blocked"),
                    _connector="OR",
                ),
                name="a_block_stays_blocked",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("action__in", ("approve", "edit", "answer"))),
                fields=("proposal", "by", "edits"),
                name="one_approval_per_person",
            ),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(
                condition=models.Q(("account__isnull", False)),
                fields=["account"],
                name="events_about",
            ),
        ),
        migrations.AddConstraint(
            model_name="stop",
            constraint=models.UniqueConstraint(
                condition=models.Q(("lifted_at", None)), fields=("tool",), name="one_stop_in_force"
            ),
        ),
        migrations.AddIndex(
            model_name="spotcheck",
            index=models.Index(
                condition=models.Q(("checked_at", None)),
                fields=["proposal"],
                name="spot_checks_due",
            ),
        ),
    ]
