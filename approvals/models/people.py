"""The people who ask and decide."""

from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models, transaction

from approvals.models.fields import ExactJSONField, choices
from approvals.plumbing import pushes
from approvals.plumbing.statements import compiled
from approvals.policy.terms import Role

RULED = frozenset(["username", "email", "role", "is_active"])


class UserManager(auth.UserManager["User"]):
    def create_superuser(
        self, username: str, email: str | None = None, password: str | None = None, **fields: Any
    ) -> "User":
        return super().create_superuser(username, email, password, role=Role.ADMIN, **fields)

    def team(self) -> models.QuerySet["User"]:
        team = self.filter(is_active=True, takes_tickets=True).exclude(role=Role.AUDITOR)
        return team.order_by("username")

    def lock_admins(self) -> list["User"]:
        """Changes to the team take turns, or two admins could demote each other at once."""
        admins = self.filter(role=Role.ADMIN, is_active=True).order_by("pk")
        return list(admins.select_for_update(no_key=True))


class User(auth.AbstractUser):
    role = models.CharField(
        max_length=20,
        choices=choices(Role),
        default=Role.REVIEWER.value,
        help_text="Reviewers decide cards. Managers also decide critical ones and read the "
        "metrics. Admins also use this admin site. Auditors read everything and change nothing.",
    )
    takes_tickets = models.BooleanField(default=True, help_text="Work can be assigned to them.")
    languages = ExactJSONField(
        default=list, editable=False, help_text="Those that they read, with their own first."
    )

    objects: ClassVar[UserManager] = UserManager()

    changed_by: "User | None" = None
    """The admin who is making the change that is about to be saved, if one is."""

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.is_superuser = self.role == Role.ADMIN
        self.is_staff = self.role in (Role.ADMIN, Role.AUDITOR)
        with transaction.atomic():
            if RULED.intersection(kwargs.get("update_fields") or RULED):
                User.objects.lock_admins()
                self._hold_to_the_teams_rules()
            super().save(*args, **kwargs)
        pushes.recheck_sockets(self.pk)

    def clean(self) -> None:
        super().clean()
        self._hold_to_the_teams_rules()

    def _hold_to_the_teams_rules(self) -> None:
        """For every page and command. Only what changes is held to them."""
        stored = User.objects.filter(pk=self.pk).first() or User(is_active=False)
        others = User.objects.exclude(pk=self.pk)
        renamed = self.username.lower() != stored.username.lower()
        if renamed and others.filter(username__iexact=self.username).exists():
            raise ValidationError(f"There is already an account named {self.username}.")
        readdressed = self.email and self.email.lower() != stored.email.lower()
        if readdressed and (other := others.filter(email__iexact=self.email).first()):
            raise ValidationError(f"{other} already has that address.")
        if stored.is_admin and not self.is_admin:
            is_the_last = not others.filter(role=Role.ADMIN, is_active=True).exists()
            if is_the_last or self.changed_by == self:
                raise ValidationError(
                    "Ask another admin to do this, so that the desk is never left without one."
                )

    def has_role(self, needed: str) -> bool:
        return self.is_active and Role(self.role).covers(Role(needed))

    @property
    def is_manager(self) -> bool:
        return self.has_role(Role.MANAGER)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def is_auditor(self) -> bool:
        return self.is_active and self.role == Role.AUDITOR

    @property
    def oversees(self) -> bool:
        """They may read the metrics and the policy."""
        return self.is_manager or self.is_auditor

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        return ".view_" in perm if self.is_auditor else super().has_perm(perm, obj)

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_auditor or super().has_module_perms(app_label)


@compiled
def the_team() -> models.QuerySet[User]:
    return User.objects.team()
