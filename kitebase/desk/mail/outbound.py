"""Hands one reply to the mail server, and tells a sure failure from an unknown fate."""

import contextlib
import smtplib
from collections.abc import Sequence
from email.utils import parseaddr
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone
from django.utils.encoding import force_str, punycode
from django.utils.text import slugify

from approvals.models.cards import Card
from approvals.tools import NoEffect
from kitebase.desk.mail import threads
from kitebase.desk.mail.addresses import own_address, why_not_to
from kitebase.desk.models import Message, validate_address


def message_id(card: Card, unique: str) -> str:
    return f"<{unique}@{punycode(parseaddr(card.lines['From'])[1].rpartition('@')[2])}>"


def send(reply: Message, card: Card) -> None:
    """All that a person can read in the mail is taken from the card."""
    lines = card.lines
    if refusal := why_not_to(lines["To"]):
        raise NoEffect(refusal, retry=False)
    message = EmailMessage(
        lines["Subject"], card.text, lines["From"], [lines["To"]], headers=_headers(reply)
    )
    connection = get_connection()
    try:
        _prepare(connection, message)
        connection.send_messages([message])
    except smtplib.SMTPRecipientsRefused as error:
        raise _refused(*next(iter(error.recipients.values()))) from error
    except (smtplib.SMTPSenderRefused, smtplib.SMTPDataError) as error:
        raise _refused(error.smtp_code, error.smtp_error) from error
    finally:
        # The mail's fate is settled by now; a failed goodbye must not cast doubt on it.
        with contextlib.suppress(OSError):
            connection.close()


def _headers(reply: Message) -> dict[str, str]:
    # A provider may replace the Message-ID. A bounce returns this copy of it all the same.
    ours = {"X-Kitebase-Reply": reply.mail_id, "X-Loop": own_address()}
    unapproved = {"Auto-Submitted": "auto-replied", "X-Auto-Response-Suppress": "All"}
    return threads.headers_for(reply) | ours | (unapproved if reply.is_unapproved else {})


def _prepare(connection: BaseEmailBackend, message: EmailMessage) -> None:
    """All that can fail before the server has seen any of the mail."""
    try:
        validate_address(message.to[0])
        message.message()
        connection.open()
    except smtplib.SMTPResponseException as error:
        raise _refused(error.smtp_code, error.smtp_error) from error
    except OSError as error:
        raise NoEffect(f"The mail server could not be reached: {error}", retry=True) from error
    except (ValueError, ValidationError) as error:
        raise NoEffect(f"The mail could not be put together: {error}", retry=False) from error


def _refused(code: int, answer: bytes | str) -> Exception:
    message = f"The mail server answered {code} {force_str(answer, errors='replace')}"
    # smtplib gives -1 for an answer that it couldn't read, which is no refusal.
    return NoEffect(message, retry=code < 500) if code >= 400 else OSError(message)


class FolderBackend(BaseEmailBackend):
    """Without a mail server, each mail becomes an .eml file in the data folder."""

    def open(self) -> None:
        self.folder = Path(str(settings.MAIL_FOLDER))
        self.folder.mkdir(exist_ok=True)

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        self.open()
        for email in email_messages:
            mail = email.message()
            name = f"{timezone.now():%Y%m%d-%H%M%S}-{slugify(mail['Message-ID'])[:12]}.eml"
            (self.folder / name).write_bytes(mail.as_bytes())
        return len(email_messages)
