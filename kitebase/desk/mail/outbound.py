"""Makes the mail of a reply from its card, and sends it."""

from collections.abc import Sequence
from email.utils import parseaddr
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone
from django.utils.encoding import punycode
from django.utils.text import slugify

from approvals.models.cards import Card
from approvals.tools import NoEffect
from kitebase.desk.mail import smtp, threads
from kitebase.desk.mail.addresses import own_address, why_not_to
from kitebase.desk.models import Message, validate_address


def message_id(card: Card, unique: str) -> str:
    return f"<{unique}@{punycode(parseaddr(card.lines['From'])[1].rpartition('@')[2])}>"


def send(reply: Message, card: Card) -> None:
    """All that a person can read in the mail is taken from the card."""
    lines = card.lines
    if refusal := why_not_to(lines["To"]):
        raise NoEffect(refusal, retry=False)
    try:
        validate_address(lines["To"])
    except ValidationError as error:
        raise NoEffect(f"The mail could not be put together: {error}", retry=False) from error
    smtp.hand_over(
        EmailMessage(
            lines["Subject"], card.text, lines["From"], [lines["To"]], headers=_headers(reply)
        )
    )


def _headers(reply: Message) -> dict[str, str]:
    # A provider may replace the Message-ID. A bounce returns this copy of it all the same.
    ours = {"X-Kitebase-Reply": reply.mail_id, "X-Loop": own_address()}
    unapproved = {"Auto-Submitted": "auto-replied", "X-Auto-Response-Suppress": "All"}
    return threads.headers_for(reply) | ours | (unapproved if reply.is_unapproved else {})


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
