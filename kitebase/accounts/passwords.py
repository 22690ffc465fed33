"""The links by which a person sets a password: an invitation, or a reset."""

import hashlib
import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from approvals.models import User
from approvals.plumbing import task_queue
from kitebase.desk.models import Mail
from kitebase.models import PasswordReset
from kitebase.notifications import team_mail

logger = logging.getLogger(__name__)

MAIL_RESET = "accounts.mail_reset"
BETWEEN_RESETS = timedelta(minutes=5)


class Tokens(PasswordResetTokenGenerator):
    """A link that bounces, or is quoted in an answer, lands where the whole team can read it."""

    def check_token(self, user: Any, token: str | None) -> bool:
        if not (token and super().check_token(user, token)):
            return False
        since = timezone.now() - timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
        mails = Mail.objects.filter(received_at__gte=since).values_list("raw", flat=True)
        signs = [token.encode(), _mark(token).encode()]
        return not any(sign in raw for raw in map(bytes, mails.iterator(10)) for sign in signs)


TOKENS = Tokens()


def link_for(user: User, token: str = "") -> str:
    """It stops working once it is used, or its owner signs in or gets another address."""
    secret = [urlsafe_base64_encode(force_bytes(user.pk)), token or TOKENS.make_token(user)]
    return team_mail.link_to(reverse("set_password", args=secret))


def mail_link(user: User, *, inviter: User | None = None) -> None:
    token = TOKENS.make_token(user)
    context = {
        "user": user,
        "inviter": inviter,
        "link": link_for(user, token),
        "days": timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT).days,
    }
    text = render_to_string("accounts/password.txt", context)
    team_mail.send(user.email, "Set your password for Kitebase", text, mark=_mark(token))


def ask_for_reset(email: str) -> None:
    """A worker sends it, so that the wait doesn't show whether the address is known."""
    now = timezone.now()
    for user in User.objects.filter(is_active=True, email__iexact=email):
        last, is_first = PasswordReset.objects.get_or_create(user=user, defaults={"asked_at": now})
        long_ago = PasswordReset.objects.filter(pk=last.pk, asked_at__lte=now - BETWEEN_RESETS)
        if is_first or long_ago.update(asked_at=now):
            task_queue.enqueue(MAIL_RESET, user.pk)


def mail_reset(user_id: int) -> None:
    for user in User.objects.filter(pk=user_id, is_active=True):
        try:
            mail_link(user)
        except team_mail.NotSent as error:
            logger.warning("A password reset for %s was not sent. %s", user, error)


def _mark(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:16]
