"""API tokens."""

import hashlib
import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models import User


class Token(models.Model):
    """Only a hash is kept, so a token can be shown once and never again."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Token {self.pk} of {self.user}"

    @classmethod
    def issue(cls, user: User) -> str:
        secret = f"kb_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, hash=_hash(secret))
        return secret

    @classmethod
    def holder(cls, secret: str) -> User | None:
        tokens = cls.objects.filter(hash=_hash(secret), user__is_active=True)
        token = tokens.select_related("user").first()
        return token.user if token else None


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
