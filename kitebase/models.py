"""API tokens, requests to reset a password, single sign-on, and receipts for forms."""

import hashlib
import re
import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models import User
from approvals.models.mandates import MAX_AGENT_NAME
from approvals.plumbing.errors import Invalid
from kitebase.encryption import CiphertextField


class Token(models.Model):
    """Only a hash is kept, so a token can be shown once and never again."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100, blank=True, help_text="What it is for.")
    agent = models.CharField(
        max_length=MAX_AGENT_NAME,
        blank=True,
        help_text="The outside agent that it is for. It then has none of its user's rights.",
    )
    hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Token {self.pk} of {self.user}"

    @classmethod
    def issue(cls, user: User, name: str = "", *, agent: str | None = None) -> str:
        if agent is not None:
            _check_agent(user, agent)
        secret = f"kb_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, agent=agent or "", hash=_hash(secret))
        return secret

    @classmethod
    def find(cls, secret: str) -> "Token | None":
        tokens = cls.objects.filter(hash=_hash(secret), user__is_active=True)
        return tokens.select_related("user").first()


class PasswordReset(models.Model):
    """Which link is an account's newest, and when one was last asked for."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    asked_at = models.DateTimeField(null=True, help_text="So that no one can flood it with mail.")
    salt = models.CharField(max_length=32, blank=True)

    def __str__(self) -> str:
        return f"Password reset of {self.user}"


class Issuer(models.Model):
    """Where the team signs in by OpenID Connect. There is one at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    name = models.CharField(max_length=40, help_text="What the team calls it.")
    url = models.CharField(max_length=255)
    client_id = models.CharField(max_length=254)
    client_secret = CiphertextField()
    changed_at = models.DateTimeField(default=timezone.now)
    passwords_off = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_issuer")]

    def __str__(self) -> str:
        return self.name

    @property
    def identities(self) -> models.QuerySet["Identity"]:
        return Identity.objects.filter(issuer=self.url)


class Identity(models.Model):
    """Who a teammate is at an issuer. An address can change hands, so none is part of the key."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    label = models.CharField(max_length=254, help_text="Their address there. It is only shown.")
    used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "identities"
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="identity_is_one_persons"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_identity_at_an_issuer"),
        ]

    def __str__(self) -> str:
        return self.label


class Receipt(models.Model):
    """A form that has been sent. It names no one, and holds none of the form's words."""

    digest = models.CharField(max_length=64, primary_key=True)
    taken_at = models.DateTimeField(default=timezone.now, db_index=True)
    acted = models.BooleanField(default=False, help_text="If not, its view has yet to answer.")
    location = models.TextField(blank=True, help_text="The page that it led to.")

    def __str__(self) -> str:
        return f"Receipt {self.digest[:8]}"


def _check_agent(user: User, name: str) -> None:
    if user.is_auditor:
        raise Invalid("An auditor changes nothing, so no agent can work on their behalf.")
    if len(name) > MAX_AGENT_NAME or not re.fullmatch(r"\w[\w.-]*( [\w.-]+)*", name):
        raise Invalid(
            f"An agent's name has 1 to {MAX_AGENT_NAME} letters, digits, dots, hyphens and spaces."
        )


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
