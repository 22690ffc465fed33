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

from approvals.tools import NoEffect
from kitebase.desk.models import validate_address


def send(*, sender: str, to: str, subject: str, text: str, unique: str) -> None:
    domain = punycode(parseaddr(sender)[1].rpartition("@")[2])
    message = EmailMessage(
        subject, text, sender, [to], headers={"Message-ID": f"<{unique}@{domain}>"}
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
