"""Mail to the team, and the links in it. Mail to customers goes through the gate instead."""

import smtplib
from email.utils import make_msgid

from django.conf import settings
from django.core.mail import EmailMessage

from approvals.plumbing.text import clean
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
        EmailMessage(subject, text, to=[to], headers=headers).send()
    except smtplib.SMTPException as error:
        raise NotSent(clean(f"The mail server refused it: {error!s:.300}")) from error
    except OSError as error:
        raise NotSent(f"The mail server could not be reached: {error}") from error
    except ValueError as error:
        raise NotSent(f"The mail could not be put together: {error}") from error


def _why_not(to: str) -> str:
    if settings.MAIL_FOLDER:
        return "EMAIL_URL is not set, so no mail can be sent."
    if not to:
        return "The account has no e-mail address."
    if to.lower() == own_address():
        return f"{to} is the desk's own address, where the whole team would read it."
    return why_not_to(to)
