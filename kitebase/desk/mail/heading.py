"""Reads from a mail's headers who wrote it, to whom, and by which way it came."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import MIMEPart
from email.utils import parsedate_to_datetime

from kitebase.desk.mail import mime, trust
from kitebase.desk.mail.address_lists import (
    LONGEST_ADDRESS,
    addresses_of,
    is_valid,
    people_in,
    reachable_in,
)
from kitebase.desk.mail.addresses import Person, is_no_reply, is_the_desks
from kitebase.desk.models import MAX_SUBJECT, Authentication, spellings

DELIVERED_TO = (
    "Delivered-To",
    "X-Delivered-To",
    "X-Original-To",
    "X-Forwarded-To",
    "X-Forwarded-For",
    "Envelope-To",
    "X-Envelope-To",
    "Resent-To",
)
AUTHORS = ("X-Original-From", "Original-From", "X-Original-Sender", "X-MailFrom")
DAEMON = re.compile(r"\bmailer-daemon\b", re.IGNORECASE)
# An envelope's sender may be a server's stand-in, which leads to no one.
STAND_IN = re.compile(r"(srs[01]|prvs|btv1)[=+-]|(.*[._+-])?bounces?[@._+=-]|mailer-daemon@")
# As in ann=fern.example@groups.io.
FOLDED_IN = re.compile(r"(.+)=([^=@]+)@(.+)")


@dataclass(frozen=True)
class Heading:
    """What can be told of a mail even when the rest can't be read. Any of it may be missing."""

    sender: str
    sender_name: str
    subject: str
    written_at: datetime | None
    to: list[str]
    cc: list[str]
    came_by: frozenset[str]
    """The mailboxes, aliases and lists by which it reached the desk."""

    reply_to: Person | None
    """Only if that is someone other than the sender."""

    original: Person | None
    """The author that a list or a gateway names. Anyone can write such a header."""

    is_from_a_list: bool
    """A list has put an address of its own in place of the author's."""

    is_spam: bool
    authentication: Authentication
    """Of the domain in From, and so not of `reply_to` or `original`."""


def heading_of(mail: MIMEPart) -> Heading:
    authors, reply_tos = _people(mail, "From"), _people(mail, "Reply-To")
    to, cc = _people(mail, "To"), _people(mail, "Cc")
    sender = _sender(mail, authors or _people(mail, "Sender") or reply_tos)
    senders = spellings(sender.address)
    lists = _lists(mail, [sender, *to, *cc, *reply_tos])
    folded_in = _folded_in(sender, lists)
    is_from_a_list = bool(senders & lists or folded_in)
    came_by = set(addresses_of(_people(mail, *DELIVERED_TO))) - senders | lists
    no_one_else = senders.union(*map(spellings, came_by))

    def someone_else(people: list[Person]) -> Person | None:
        others = (each for each in people if each.address not in no_one_else)
        return next((each for each in others if may_be_a_customer(each.address)), None)

    # A person may ask for answers at two addresses, but a form lists itself beside its writer.
    is_answered_itself = senders & {*addresses_of(reply_tos)} and may_be_a_customer(sender.address)
    named = [each for each in _people(mail, *AUTHORS) if not STAND_IN.match(each.address)]
    if is_from_a_list:
        # Mailman moves the author to Cc when answers are to go to the list.
        moved = [each for each in cc if sender.name.startswith(f"{each.name} via ")]
        named += [*folded_in, *moved, *reply_tos]
    return Heading(
        sender=sender.address,
        sender_name=sender.name,
        subject=mime.header(mail, "Subject")[:MAX_SUBJECT],
        written_at=_date(mail),
        to=addresses_of(to),
        cc=addresses_of(cc),
        came_by=frozenset(came_by),
        reply_to=None if is_answered_itself else someone_else(reply_tos),
        original=someone_else(named),
        is_from_a_list=is_from_a_list,
        is_spam=trust.is_spam(mail),
        authentication=trust.authentication_of(mail, sender.address if authors else ""),
    )


def may_be_a_customer(address: str) -> bool:
    return not (is_the_desks(address) or is_no_reply(address))


def _people(mail: MIMEPart, *names: str) -> list[Person]:
    lines = (", ".join(mime.as_written(mail, name)) for name in names)
    return [person for line in lines if line for person in reachable_in(line)]


def _sender(mail: MIMEPart, reachable: list[Person]) -> Person:
    line = ", ".join(mime.as_written(mail, "From"))
    written = next(iter(people_in(line)), Person(""))
    # A server's own reports may come from a MAILER-DAEMON with no proper domain.
    if DAEMON.search(written.address or line) and not is_valid(written.address):
        return Person("mailer-daemon@unknown.invalid", written.name)
    return reachable[0] if reachable else Person(written.address[:LONGEST_ADDRESS], written.name)


def _lists(mail: MIMEPart, named: list[Person]) -> set[str]:
    """The addresses of the lists that it went through."""
    # The rest of Mailing-List is the address of the list's owner.
    own = [line.partition(";")[0].strip() for line in mime.as_written(mail, "Mailing-List")]
    stated = reachable_in(", ".join(line for line in own if line.lower().startswith("list ")))
    stated += _people(mail, "List-Post", "X-BeenThere")
    return {*addresses_of(stated), *_by_list_id(mail, named)}


def _by_list_id(mail: MIMEPart, named: list[Person]) -> Iterator[str]:
    """An id is mostly the list's address, with a dot for its @."""
    name = mime.header(mail, "List-Id").lower().rpartition("<")[2].rstrip(">")
    alike = (each.address for each in named if each.address.replace("@", ".") == name)
    if is_valid(address := next(alike, name.replace(".", "@", 1))):
        yield address


def _folded_in(sender: Person, lists: set[str]) -> list[Person]:
    """The author whose address a list has made into one at its own domain."""
    found = FOLDED_IN.fullmatch(sender.address)
    if not found or not any(each.endswith((f"@{found[3]}", f".{found[3]}")) for each in lists):
        return []
    address = f"{found[1]}@{found[2]}"
    return [Person(address, sender.name.partition(" via ")[0])] if is_valid(address) else []


def _date(mail: MIMEPart) -> datetime | None:
    try:
        date = parsedate_to_datetime(mime.header(mail, "Date"))
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
