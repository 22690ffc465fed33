"""The names under which imported tickets are known again. Desks hold them, so they can't change."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from kitebase.desk.imports.readers.words import folded
from kitebase.desk.models import Ticket

MAX_ID = 64


@dataclass(frozen=True)
class RowOrigin:
    """What tells a row of a CSV file from others."""

    place: str
    written_id: str
    date: datetime | None
    email: str
    subject: str
    body: str
    encoding: str

    @property
    def id(self) -> str:
        """A spreadsheet may save 007 as 7, and 7000 as 7,000.00."""
        whole = self.written_id.removesuffix(".00").removesuffix(".0")
        return (folded(whole).lstrip("0") or whole)[:MAX_ID]

    def own(self) -> str:
        """A spreadsheet may drop a time's seconds."""
        minute = self.date and self.date.replace(second=0, microsecond=0)
        return self._origin(self.written_id or str(minute), self.subject, self.body)

    def other_origins(self) -> list[str]:
        """Its origin if an earlier import passed over a column, or took it for Windows-1252."""
        numbers = filter(None, [self.written_id, str(self.date), str(None)])
        texts = [(self.subject, self.body), (self.subject, "")]
        if not self.encoding.upper().startswith("UTF"):
            texts += [(self._misread(subject), self._misread(body)) for subject, body in texts]
        return [self._origin(number, *text) for number in numbers for text in dict.fromkeys(texts)]

    def _origin(self, number: str, subject: str, body: str) -> str:
        return f"csv:{_fingerprint(number, self.email, subject, body or subject)}"

    def _misread(self, text: str) -> str:
        return text.encode(self.encoding, "replace").decode("windows-1252", "replace")


def helpdesk_origin(helpdesk: str, ticket_id: int, created_at: datetime) -> str:
    """The date tells two accounts' tickets apart. Fixed widths keep those of one id in a range."""
    return f"{helpdesk}:{ticket_id:019}:{max(0, int(created_at.timestamp())):010}"


def origin_of(ticket: Ticket, first_message: str) -> str:
    """How a ticket of this desk is known again, here or on the desk that it is exported to."""
    return ticket.imported_as or our_origin(
        ticket.key, ticket.customer_email, ticket.subject, first_message
    )


def our_origin(key: str, email: str, subject: str, first_message: str) -> str:
    return f"kitebase:{_fingerprint(key, email, subject, first_message)}"


def _fingerprint(number: str, email: str, subject: str, body: str) -> str:
    """Every helpdesk counts from 1 and files get renamed, so neither id nor name is enough."""
    # A spreadsheet may save 7 as 7.0, and curl the quotation marks.
    text = "\n".join([number.removesuffix(".0"), email.lower(), folded(subject), folded(body)])
    return hashlib.sha256(text.encode()).hexdigest()
