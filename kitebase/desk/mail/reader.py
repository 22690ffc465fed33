"""Reads one mail, however it came. This touches no database."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import MIMEPart
from email.utils import parsedate_to_datetime

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from kitebase.desk.mail import mime, wrappers
from kitebase.desk.mail.automatic import nature_of
from kitebase.desk.mail.charsets import in_its_own_encoding
from kitebase.desk.mail.quotes import new_text
from kitebase.desk.models import MAX_MESSAGE, MAX_SUBJECT, Mail
from kitebase.desk.tickets import File

MOST_IDS = 100
# These are written into the headers of our replies, so they hold no space and no encoded word.
MESSAGE_ID = re.compile(r"<(?:(?!=\?)[!-;=?-~]){1,250}>")
REPLY = re.compile(
    r"((re|aw|sv|antw|odp|res|r|ответ|回复|答复|回覆)(\[\d+\])? ?[:：] *)+", re.IGNORECASE
)
FORWARD = re.compile(r"\[?(fwd?|wg|tr|rv|enc|vb|pd|doorst|转发|轉寄|転送) ?[:：]", re.IGNORECASE)
CUT_SHORT = "\n\n[The text is too long to show. All of it is in message.txt.]"


@dataclass(frozen=True)
class Heading:
    """What can be told of a mail even when the rest can't be read. Any of it may be missing."""

    sender: str
    sender_name: str
    subject: str
    written_at: datetime | None


@dataclass(frozen=True)
class Letter:
    heading: Heading
    nature: Mail.Nature
    message_id: str
    references: list[str]
    """The mails that it answers, oldest first. For a report, those that it mentions."""

    body: str
    """The new text."""

    text: str
    """The text with its quoted history."""

    files: list[File]

    @property
    def is_automatic(self) -> bool:
        return self.nature != Mail.Nature.PERSONAL

    @property
    def identity(self) -> str:
        """The same by whichever road it came. An id alone won't do: some programs reuse theirs."""
        if not self.message_id:
            return ""
        files = [(file.name, file.content_type) for file in self.files]
        said = (
            self.message_id,
            self.heading.sender,
            self.heading.subject,
            self.text.split(),
            files,
        )
        return hashlib.sha256(ascii(said).encode()).hexdigest()


def without_re(subject: str) -> str:
    prefix = REPLY.match(subject)
    return subject[prefix.end() if prefix else 0 :]


def read_heading(raw: bytes) -> Heading:
    mail = mime.parse_headers(raw)
    sender, name = _sender(mail)
    return Heading(sender, name, mime.header(mail, "Subject")[:MAX_SUBJECT], _date(mail))


def read(raw: bytes) -> Letter:
    heading = read_heading(raw)
    if not heading.sender:
        raise Invalid("It has no From header with an address that can be read.")
    mail = mime.parse(raw)
    nature = nature_of(mail, heading.sender)
    whole, files = wrappers.contents_of(mail)
    # A character takes four bytes at most, so this is enough to tell a text that is too long.
    text = whole[: 4 * (MAX_MESSAGE + 1)].decode(errors="ignore")
    references = _ids(mail, "References") + _ids(mail, "In-Reply-To")
    if nature in (Mail.Nature.BOUNCE, Mail.Nature.DELAY):
        # Each server returns our mail in its own way: attached, as headers, or in the text.
        returned = text[:MAX_MESSAGE] + raw[: mime.MAX_HEADERS].decode("latin-1")
        references += MESSAGE_ID.findall(returned)
    if len(text) > MAX_MESSAGE:
        files.append(File("message.txt", "text/plain", whole))
        text = text[: MAX_MESSAGE - len(CUT_SHORT)] + CUT_SHORT
    text = text.strip()
    is_reply = bool(references or REPLY.match(heading.subject))
    return Letter(
        heading=heading,
        nature=nature,
        message_id=next(iter(_ids(mail, "Message-ID")), ""),
        references=list(dict.fromkeys(references))[-MOST_IDS:],
        body=text if FORWARD.match(heading.subject) else new_text(text, is_reply=is_reply),
        text=text,
        files=files,
    )


def _sender(mail: MIMEPart) -> tuple[str, str]:
    # The parser raises all manner of errors on a malformed address.
    with suppress(Exception):
        address = mail["From"].addresses[0]
        if address.username:
            # A server's own reports may come from a MAILER-DAEMON with no proper domain.
            is_bare = address.username.lower() == "mailer-daemon" and "." not in address.domain
            sender = "mailer-daemon@unknown.invalid" if is_bare else address.addr_spec
            name = clean(in_its_own_encoding(address.display_name))
            return _utf8(sender).lower()[:254], " ".join(name.split())[:200]
    return "", ""


def _utf8(text: str) -> str:
    """An address keeps the bytes of a header that was written in UTF-8."""
    return clean(text.encode(errors="surrogateescape").decode(errors="replace"))


def _date(mail: MIMEPart) -> datetime | None:
    try:
        date = parsedate_to_datetime(mime.header(mail, "Date"))
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _ids(mail: MIMEPart, name: str) -> list[str]:
    values = [value for key, value in mail.raw_items() if key.lower() == name.lower()]
    return MESSAGE_ID.findall(" ".join(values)[-mime.MAX_HEADERS :])
