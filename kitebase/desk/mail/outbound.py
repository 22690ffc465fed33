"""Makes the mail of a reply from its card, and sends it."""

import mimetypes
from collections.abc import Sequence
from email.encoders import encode_base64
from email.mime.base import MIMEBase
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
from kitebase.desk.models import Attachment, Message, in_ascii, validate_address
from kitebase.desk.recipients import Recipients


def message_id(card: Card, unique: str) -> str:
    return f"<{unique}@{punycode(parseaddr(card.lines['From'])[1].rpartition('@')[2])}>"


def recipients_on(card: Card) -> Recipients:
    copied = card.lines.get("Cc", "")
    return Recipients(card.lines.get("To", ""), tuple(copied.split(", ")) if copied else ())


def send(reply: Message, card: Card) -> list[str]:
    """All that a person can read in the mail is taken from the card.

    Gives a sentence on each person in copy who did not get it.
    """
    lines, getting = card.lines, recipients_on(card)
    if refusal := why_not_to(getting.to):
        raise NoEffect(refusal, retry=False)
    try:
        for address in getting:
            validate_address(address)
    except ValidationError as error:
        raise NoEffect(f"The mail could not be put together: {error}", retry=False) from error
    mail = EmailMessage(
        lines["Subject"],
        card.text,
        lines["From"],
        [in_ascii(getting.to)],
        cc=[in_ascii(address) for address in getting.cc if not why_not_to(address)],
        headers=_headers(reply),
    )
    for file in reply.attachments.defer(None) if "Files" in lines else ():
        mail.attach(_part(file))
    return [*filter(None, map(why_not_to, getting.cc)), *smtp.hand_over(mail)]


def _part(file: Attachment) -> MIMEBase:
    """Byte for byte. Django would rewrite a text's line ends, and parse an attached mail."""
    kind, encoding = mimetypes.guess_type(file.name)
    is_plain = kind and not encoding and not kind.startswith(("message/", "multipart/"))
    part = MIMEBase(*(kind if kind and is_plain else "application/octet-stream").split("/"))
    part.set_payload(bytes(file.content))
    encode_base64(part)
    part.add_header("Content-Disposition", "attachment", filename=file.name)
    return part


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
