"""Imports mail from .eml files, mbox files and folders of them."""

import mailbox
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from approvals.plumbing.errors import Invalid
from kitebase.desk import waiting
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.ledger import Ledger, ticket_state
from kitebase.desk.imports.models import Entry
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.mail import inbound
from kitebase.desk.mail.reader import read_heading
from kitebase.desk.models import Mail, Message, Ticket, spellings

Opener = Callable[[], IO[Any]]

SUFFIXES = (".eml", ".mbox", ".mbx")
MAILDIR = ("cur", "new")
MOVED_BY_MAIL = ("updated_at", "waiting_since", "standings", "spam")


def import_mail(
    sources: Sequence[Source], options: Options, report: Report, ledger: Ledger
) -> None:
    """Oldest first, whatever the files are called, so that an answer finds its ticket."""
    with ExitStack() as archives:
        found: list[tuple[datetime, str, Opener]] = []
        for path in (source.path for source in sources):
            files = _files_in(path) if path.is_dir() else [path]
            if not files:
                report.refuse(path, "It holds no .eml or .mbox file, and no Maildir.")
            for file in files:
                try:
                    found += _dated(_mails_in(file, archives), report)
                except OSError as error:
                    report.refuse(file, f"It can't be read: {error.strerror}.")
        found.sort(key=lambda each: each[0])
        for done, (_, place, opener) in enumerate(found):
            if report.progress:
                report.progress("Mail", done / len(found))
            mail, is_new = inbound.receive(_read(opener), Mail.Road.IMPORT)
            if mail.state == Mail.State.SET_ASIDE:
                report.refuse(place, f"{mail.problem} It is set aside on the Mail page.")
            else:
                report.count(Change.ADDED if is_new else Change.UNCHANGED)
                if is_new and mail.message:
                    write_down(mail.message, ledger)


def write_down(message: Message, ledger: Ledger) -> None:
    """A ticket has one entry, which takes in the import's own mails and no one else's work."""
    ticket = Ticket.objects.get(pk=message.ticket_id)
    # A teammate's forward also leaves what they said of it, as a note.
    comment = Q(pk__gt=message.pk, kind=Message.Kind.NOTE, mail=None, created_at=message.created_at)
    added = [message, *ticket.messages.filter(comment)]
    if entry := Entry.objects.filter(ticket=ticket, record=ledger.record).first():
        now = ticket_state(ticket, added)
        entry.after["messages"] |= now["messages"]
        entry.after |= {name: now[name] for name in MOVED_BY_MAIL}
        entry.save()
    else:
        earlier = [each for each in ticket.conversation() if each.pk < message.pk]
        before = ticket_state(ticket, earlier)
        del before["standings"][_already_on(ticket, message, earlier) :]
        since = _wait_before(ticket, message, earlier)
        before["waiting_since"] = since and since.timestamp()
        is_new = not earlier and ticket.created_at == message.created_at
        after = ticket_state(ticket, [*earlier, *added])
        ledger.write([Entry(ticket=ticket, before=None if is_new else before, after=after)])


def _wait_before(ticket: Ticket, message: Message, earlier: Sequence[Message]) -> datetime | None:
    """Its mail has been filed by now. If it is in doubt whether an answer was owed, it was."""
    owed = waiting.since_in(sorted(earlier, key=lambda each: each.created_at))
    if ticket.waiting_since == message.created_at:
        return owed if owed and owed >= message.created_at else None
    if message.delivery == "sent" and ticket.status == Ticket.Status.OPEN:
        return owed or ticket.waiting_since
    return ticket.waiting_since


def _already_on(ticket: Ticket, message: Message, earlier: Sequence[Message]) -> int:
    """How many participants it had. Those whom only this mail names were put last."""
    brought = _named_by([message]) - _named_by(earlier)
    return len(list(dropwhile(brought.__contains__, reversed(ticket.participants))))


def _named_by(messages: Sequence[Message]) -> set[str]:
    named = [address for each in messages for address in each.went_to.split(", ")]
    named += [each.writer.email for each in messages if each.writer]
    return {spelling for address in named for spelling in spellings(address)}


def _files_in(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file()
        if path.suffix.lower() in SUFFIXES or path.name == "mbox" or path.parent.name in MAILDIR
    ]


def _mails_in(path: Path, archives: ExitStack) -> Iterator[tuple[str, Opener]]:
    with path.open("rb") as file:
        is_mbox = file.read(5) == b"From " and path.suffix.lower() != ".eml"
    if not is_mbox:
        yield str(path), partial(path.open, "rb")
        return
    archive = archives.enter_context(closing(mailbox.mbox(path, create=False)))
    for key in archive.iterkeys():
        yield f"{path}, mail {int(key) + 1}", partial(archive.get_file, key)  # type: ignore[misc]


def _dated(
    mails: Iterator[tuple[str, Opener]], report: Report
) -> Iterator[tuple[datetime, str, Opener]]:
    for place, opener in mails:
        with report.refusing(place):
            yield read_heading(_read(opener)).written_at or timezone.now(), place, opener


def _read(opener: Opener) -> bytes:
    with opener() as file:
        raw: bytes = file.read(settings.MAX_MAIL_SIZE + 1)
    if len(raw) > settings.MAX_MAIL_SIZE:
        raise Invalid(f"It is over the limit of {settings.MAX_MAIL_SIZE // 2**20} MiB.")
    if not raw.strip():
        raise Invalid("It is empty.")
    return raw
