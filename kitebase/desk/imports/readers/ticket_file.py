"""What the readers of every helpdesk's tickets share while they read one file."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from email.utils import parseaddr

from django.utils.functional import cached_property

from kitebase.desk.imports.files import Source
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers import statuses
from kitebase.desk.imports.readers.history import NO_ADDRESS, OldCustomer, no_address
from kitebase.desk.imports.readers.layout import SKIP, key_of
from kitebase.desk.imports.readers.people import Directory, Person, Team
from kitebase.desk.imports.readers.threads import Thread, Threads
from kitebase.desk.imports.readers.words import folded
from kitebase.desk.imports.report import LeftOut, Report
from kitebase.desk.models import Standing, Ticket
from kitebase.desk.recipients import can_be_listed

MAX_WORD = 60
NO_ONE = ("", "noagent", "none", "unassigned")
# Bare numbers are left out, since helpdesks count in both directions.
PRIORITIES = {
    Ticket.Priority.LOW: ("low", "lowest", "minor", "trivial", "p4"),
    Ticket.Priority.NORMAL: ("", "none", "normal", "medium", "moderate", "p3"),
    Ticket.Priority.HIGH: ("high", "major", "p2"),
    Ticket.Priority.URGENT: ("urgent", "highest", "critical", "blocker", "p0", "p1"),
}


@dataclass(frozen=True)
class Reading:
    source: Source
    options: Options
    team: Team
    directory: Directory
    threads: Threads
    report: Report

    def warn(self, remark: str) -> None:
        self.report.warn(self.source, remark)

    @cached_property
    def meanings(self) -> dict[str, str]:
        return statuses.meanings(self.options.statuses)

    def status(self, word: str, thread: Thread | None = None) -> Ticket.Status:
        """Ask it first: a ticket that is left out need not be sound."""
        word = " ".join(word.split())[:MAX_WORD].strip()
        meaning = self.meanings.get(key_of(word), "")
        if word:
            self.report.met_status(word, meaning)
        if meaning == SKIP:
            self.warn(f"Tickets with the status “{word}” are left out.")
            if thread:
                self.threads.left_out.add(thread)
            raise LeftOut
        if word and not meaning:
            self.warn(
                f"The status “{word}” is unknown, so it is taken as open. "
                f"Say what it means, as in --status {shlex.quote(f'{word}=closed')}."
            )
        return Ticket.Status(meaning or Ticket.Status.OPEN)

    def priority(self, word: str) -> Ticket.Priority:
        for priority, words in PRIORITIES.items():
            if folded(word) in words:
                return priority
        self.warn(f"The priority “{word:.60}” is unknown, so it is taken as normal.")
        return Ticket.Priority.NORMAL

    def assignee(self, person: Person) -> str:
        username = self.team.find(person.email, person.name)
        name = person.name or person.email or (f"agent {person.id}" if person.id else "")
        if not username and folded(name) not in NO_ONE:
            self.warn(
                f"“{name:.60}” is no one person on the team, so their tickets are unassigned."
            )
        return username

    def customer(self, person: Person, helpdesk: str) -> OldCustomer:
        """Someone who only ever phoned has no address, and their history is worth having."""
        if person.email or person.id is None:
            return OldCustomer(person.email, person.name)
        self.warn(
            f"Some requesters have no address here, so theirs ends in {NO_ADDRESS}. "
            "Import it again together with the file of users or contacts to put that right."
        )
        return OldCustomer(no_address(helpdesk, person.id), person.name)

    def writer(self, person: Person) -> OldCustomer | None:
        """None leaves the message with its ticket's customer."""
        name, address = parseaddr(person.email)
        return OldCustomer(address, person.name or name) if can_be_listed(address) else None

    def participants(
        self, written: Iterable[str], standing: Standing = Standing.COPIED
    ) -> dict[str, Standing]:
        """Each may be written with a name, as in a mail's header."""
        given = [parseaddr(each)[1].lower() for each in written]
        listed = [each for each in given if can_be_listed(each)]
        if listed != given:
            self.warn(
                "Some people in copy have no address here, or a faulty one, and are left out."
            )
        return dict.fromkeys(listed, standing)

    def body(self, text: str, attachments: Sequence[str]) -> str:
        if attachments:
            self.warn("Attachments are only links in it, and were not fetched.")
        if text.strip():
            return text
        return f"(Not imported: {', '.join(attachments)})" if attachments else "(No text)"
