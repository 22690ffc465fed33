"""What the readers of every helpdesk's tickets share while they read one file."""

from collections.abc import Sequence
from dataclasses import dataclass

from kitebase.desk.imports.files import Source
from kitebase.desk.imports.readers.columns import STATUSES
from kitebase.desk.imports.readers.history import NO_ADDRESS, OldCustomer, no_address
from kitebase.desk.imports.readers.people import Directory, Person, Team
from kitebase.desk.imports.readers.table import folded
from kitebase.desk.imports.report import Report
from kitebase.desk.models import Ticket

NO_ONE = ("", "noagent", "none", "unassigned")


@dataclass(frozen=True)
class Reading:
    source: Source
    team: Team
    directory: Directory
    report: Report

    def warn(self, remark: str) -> None:
        self.report.warn(self.source, remark)

    def status(self, word: str) -> Ticket.Status:
        if word and folded(word) not in STATUSES:
            self.warn(f"The status “{word:.60}” is unknown, so it became open.")
        return STATUSES.get(folded(word), Ticket.Status.OPEN)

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

    def body(self, text: str, attachments: Sequence[str]) -> str:
        if attachments:
            self.warn("Attachments are only links in it, and were not fetched.")
        if text.strip():
            return text
        return f"(Not imported: {', '.join(attachments)})" if attachments else "(No text)"
