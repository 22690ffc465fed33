"""The people who ask and decide."""

from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.db import models, transaction

from approvals.models.fields import choices
from approvals.plumbing import pushes
from approvals.policy.terms import Role


class UserManager(auth.UserManager["User"]):
    def create_superuser(
        self, username: str, email: str | None = None, password: str | None = None, **fields: Any
    ) -> "User":
        return super().create_superuser(username, email, password, role=Role.ADMIN, **fields)

    def team(self) -> models.QuerySet["User"]:
        team = self.filter(is_active=True, takes_tickets=True).exclude(role=Role.AUDITOR)
        return team.order_by("username")


class User(auth.AbstractUser):
    role = models.CharField(
        max_length=20,
        choices=choices(Role),
        default=Role.REVIEWER.value,
        help_text="Reviewers decide cards. Managers also decide critical ones and read the "
        "metrics. Admins also use this admin site. Auditors read everything and change nothing.",
    )
    takes_tickets = models.BooleanField(default=True, help_text="Work can be assigned to them.")

    objects: ClassVar[UserManager] = UserManager()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.is_superuser = self.role == Role.ADMIN
        self.is_staff = self.role in (Role.ADMIN, Role.AUDITOR)
        with transaction.atomic():
            super().save(*args, **kwargs)
        pushes.recheck_sockets(self.pk)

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
