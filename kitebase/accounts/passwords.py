"""The links by which a person sets a password: an invitation, or a reset."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from approvals import hints
from approvals.models import User
from kitebase import team_mail
from kitebase.models import PasswordReset

logger = logging.getLogger(__name__)

MAIL_RESET = "accounts.mail_reset"
BETWEEN_RESETS = timedelta(minutes=5)


def link_for(user: User) -> str:
    """It stops working once it is used, or its owner signs in or gets another address."""
    secret = [urlsafe_base64_encode(force_bytes(user.pk)), default_token_generator.make_token(user)]
    return team_mail.link_to(reverse("set_password", args=secret))


def mail_link(user: User, *, inviter: User | None = None) -> None:
    context = {
        "user": user,
        "inviter": inviter,
        "link": link_for(user),
        "days": timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT).days,
    }
    text = render_to_string("accounts/password.txt", context)
    team_mail.send(user.email, "Set your password for Kitebase", text)


def ask_for_reset(email: str) -> None:
    """A worker sends it, so that the wait doesn't show whether the address is known."""
    now = timezone.now()
    for user in User.objects.filter(is_active=True, email__iexact=email):
        last, is_first = PasswordReset.objects.get_or_create(user=user, defaults={"asked_at": now})
        long_ago = PasswordReset.objects.filter(pk=last.pk, asked_at__lte=now - BETWEEN_RESETS)
        if is_first or long_ago.update(asked_at=now):
            hints.enqueue(MAIL_RESET, user.pk)


def mail_reset(user_id: int) -> None:
    for user in User.objects.filter(pk=user_id, is_active=True):
        try:
            mail_link(user)
        except team_mail.NotSent as error:
            logger.warning("A password reset for %s was not sent. %s", user, error)
