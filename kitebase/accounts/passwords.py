"""The links that set a password or link single sign-on: an invitation, or a reset."""

import hashlib
import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from approvals.models import User
from approvals.models.mandates import new_salt
from approvals.plumbing import task_queue
from kitebase.desk.models import Mail
from kitebase.models import Issuer, PasswordReset
from kitebase.notifications import team_mail

logger = logging.getLogger(__name__)

MAIL_RESET = "accounts.mail_reset"
BETWEEN_RESETS = timedelta(minutes=5)


class Tokens(PasswordResetTokenGenerator):
    """Only an account's newest link works, since each is made with a salt of its own."""

    def __init__(self, salt: str | None = None) -> None:
        super().__init__()
        self.salt = salt

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        stored = PasswordReset.objects.filter(user=user).values_list("salt", flat=True)
        return super()._make_hash_value(user, timestamp) + (self.salt or stored.first() or "")

    def check_token(self, user: Any, token: str | None) -> bool:
        """A link that bounces, or is quoted in an answer, lands where the team can read it."""
        if not (token and super().check_token(user, token)):
            return False
        since = timezone.now() - timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
        mails = Mail.objects.filter(received_at__gte=since).values_list("raw", flat=True)
        signs = [token.encode(), _mark(token).encode()]
        return not any(sign in raw for raw in map(bytes, mails.iterator(10)) for sign in signs)


TOKENS = Tokens()


def link_for(user: User) -> str:
    """It stops working once it is used, or its owner signs in or gets another address or link."""
    end_links(user)
    return _link(user, TOKENS.make_token(user))


def end_links(user: User, *, but_for: str = "") -> None:
    PasswordReset.objects.update_or_create(user=user, defaults={"salt": but_for or new_salt()})


def end_resets() -> None:
    """With passwords off, no one may get in by holding an address and asking for a link."""
    lately = timezone.now() - timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    for reset in PasswordReset.objects.filter(asked_at__gte=lately).select_related("user"):
        end_links(reset.user)


def mail_link(user: User, *, inviter: User | None = None) -> None:
    salt = new_salt()
    token = Tokens(salt).make_token(user)
    context = {
        "user": user,
        "inviter": inviter,
        "issuer": Issuer.objects.first(),
        "link": _link(user, token),
        "days": timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT).days,
    }
    text = render_to_string("accounts/password.txt", context)
    subject = "Your link to Kitebase" if context["issuer"] else "Set your password for Kitebase"
    team_mail.send(user.email, subject, text, mark=_mark(token))
    # Only now, or a stranger's request could end a link that can't be replaced by mail.
    end_links(user, but_for=salt)


def ask_for_reset(email: str) -> None:
    """A worker sends it, so that the wait doesn't show whether the address is known."""
    now = timezone.now()
    for user in User.objects.filter(is_active=True, email__iexact=email):
        last, _ = PasswordReset.objects.get_or_create(user=user)
        lately = Q(asked_at__gt=now - BETWEEN_RESETS)
        if PasswordReset.objects.filter(~lately, pk=last.pk).update(asked_at=now):
            task_queue.enqueue(MAIL_RESET, user.pk)


def mail_reset(user_id: int) -> None:
    if Issuer.objects.filter(passwords_off=True).exists():
        return
    for user in User.objects.filter(pk=user_id, is_active=True):
        try:
            mail_link(user)
        except team_mail.NotSent as error:
            logger.warning("A password reset for %s was not sent. %s", user, error)


def _link(user: User, token: str) -> str:
    secret = [urlsafe_base64_encode(force_bytes(user.pk)), token]
    return team_mail.link_to(reverse("set_password", args=secret))


def _mark(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:16]
