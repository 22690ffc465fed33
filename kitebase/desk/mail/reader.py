"""Reads one mail, however it came. This touches no database."""

import hashlib
import re
from dataclasses import dataclass, field
from email.message import MIMEPart

from django.utils.functional import cached_property

from approvals.plumbing.errors import Invalid
from kitebase.desk.mail import automatic, forwards, mime, subjects, wrappers
from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.forwards import Forward
from kitebase.desk.mail.heading import Heading, heading_of
from kitebase.desk.models import MAX_MESSAGE, Mail
from kitebase.desk.tickets import File

MOST_IDS = 100
# These are written into the headers of our replies, so they hold no space and no encoded word.
MESSAGE_ID = re.compile(r"<(?:(?!=\?)[!-;=?-~]){1,250}>")
ATTACHED_MAIL = ("message/rfc822", "message/global")
CUT_SHORT = "\n\n[The text is too long to show. All of it is in message.txt.]"


@dataclass(frozen=True)
class Letter:
    heading: Heading
    nature: Mail.Nature
    message_id: str
    references: list[str]
    """The mails that it answers, oldest first. For a report, those that it mentions."""

    text: str
    """The text with its quoted history."""

    files: list[File]
    undelivered: list[str] = field(default_factory=list)
    """The addresses that a bounce says failed."""

    @cached_property
    def forward(self) -> Forward | None:
        """The mail that this one passes on, in its text or as its one attached mail."""
        return _forward_in(self, forwards.MOST_FORWARDS)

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


def read_heading(raw: bytes) -> Heading:
    return heading_of(mime.parse_headers(raw))


def read(raw: bytes) -> Letter:
    heading = read_heading(raw)
    if not heading.sender:
        raise Invalid("It has no From header with an address that can be read.")
    mail = mime.parse(raw)
    whole, files = wrappers.contents_of(mail)
    # A character takes four bytes at most, so this is enough to tell a text that is too long.
    text = whole[: 4 * (MAX_MESSAGE + 1)].decode(errors="ignore")
    nature = automatic.nature_of(mail, heading, text[:MAX_MESSAGE].strip())
    references = _ids(mail, "References") + _ids(mail, "In-Reply-To")
    if nature in (Mail.Nature.BOUNCE, Mail.Nature.DELAY):
        # Each server returns our mail in its own way: attached, as headers, or in the text.
        returned = text[:MAX_MESSAGE] + raw[: mime.MAX_HEADERS].decode("latin-1")
        references += MESSAGE_ID.findall(returned)
    if len(text) > MAX_MESSAGE:
        files.append(File("message.txt", "text/plain", whole))
        text = text[: MAX_MESSAGE - len(CUT_SHORT)] + CUT_SHORT
    text = text.strip()
    return Letter(
        heading=heading,
        nature=nature,
        message_id=next(iter(_ids(mail, "Message-ID")), ""),
        references=list(dict.fromkeys(references))[-MOST_IDS:],
        text=text,
        files=[file for file in files if file.content_type != automatic.REACTION_PART],
        undelivered=automatic.undelivered(mail, text) if nature == Mail.Nature.BOUNCE else [],
    )


def _forward_in(letter: Letter, depth: int) -> Forward | None:
    heading = letter.heading
    to = [*heading.to, *heading.cc]
    inline = forwards.inline(letter.text, heading.subject, letter.files, to=to, depth=depth)
    mails = [file for file in letter.files if _is_a_mail(file)]
    if inline or len(mails) != 1 or not depth:
        return inline
    try:
        attached = read(mails[0].content)
    except (Invalid, RecursionError):
        return None
    theirs = attached.heading
    author = theirs.original if theirs.is_from_a_list else None
    return Forward(
        sender=author or Person(theirs.sender, theirs.sender_name),
        subject=theirs.subject or subjects.without_fwd(heading.subject),
        recipients=list(dict.fromkeys([*theirs.to, *theirs.cc])),
        comment=letter.text,
        text=attached.text,
        files=[*attached.files, *(file for file in letter.files if file is not mails[0])],
        reply_to=None if theirs.reply_to == author else theirs.reply_to,
        inner=_forward_in(attached, depth - 1),
    )


def _is_a_mail(file: File) -> bool:
    return file.content_type in ATTACHED_MAIL or file.name.lower().endswith(".eml")


def _ids(mail: MIMEPart, name: str) -> list[str]:
    return MESSAGE_ID.findall(" ".join(mime.as_written(mail, name))[-mime.MAX_HEADERS :])
