"""Mail to the team, and the links in it. Mail to customers goes through the gate instead."""

from email.utils import make_msgid

from django.conf import settings
from django.core.mail import EmailMessage

from approvals.plumbing.text import clean
from approvals.tools import NoEffect
from kitebase.desk.mail import smtp
from kitebase.desk.mail.addresses import own_address, why_not_to


class NotSent(Exception):
    """The message says why, for an admin."""


def link_to(path: str) -> str:
    """Never from a request's Host header, which its sender chooses."""
    return f"{settings.PUBLIC_URL or settings.LOCAL_URL}{path}"


def send(to: str, subject: str, text: str, *, mark: str | None = None) -> None:
    """`mark` goes into the Message-ID, which a bounce or an answer brings back."""
    if refusal := _why_not(to):
        raise NotSent(refusal)
    headers = {
        "Message-ID": make_msgid(mark, domain=own_address().rpartition("@")[2]),
        "Auto-Submitted": "auto-generated",
        "X-Auto-Response-Suppress": "All",
        "X-Loop": own_address(),
    }
    try:
        smtp.hand_over(EmailMessage(subject, text, to=[to], headers=headers))
    except (NoEffect, OSError) as error:
        raise NotSent(clean(f"{error!s:.400}")) from error


def _why_not(to: str) -> str:
    if not smtp.is_set_up():
        return "No mailbox is connected and EMAIL_URL is not set, so no mail can be sent."
    if not to:
        return "The account has no e-mail address."
    if to.lower() == own_address():
        return f"{to} is the desk's own address, where the whole team would read it."
    return why_not_to(to)
