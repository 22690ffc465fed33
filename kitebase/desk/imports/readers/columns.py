"""The names that helpdesks give their CSV columns and their statuses."""

from enum import Enum

from kitebase.desk.imports.readers.table import Layout, folded
from kitebase.desk.models import Ticket


class Column(Enum):
    """Each column's headings, the surest first."""

    ID = "ticket id, id, ticket number, ticket no, ticket, case id, case number, number, key"
    EMAIL = (
        "customer email, requester email, contact email, customer email address, "
        "requester email address, from email, sender email, user email, email, email address, "
        "email id, contact id, from, requester, customer"
    )
    NAME = "customer name, requester name, contact name, full name, requester, customer, name"
    SUBJECT = "ticket subject, subject, title, summary"
    BODY = "ticket description, description, body, message, text, content, details, question"
    STATUS = "ticket status, status, state"
    ASSIGNEE = "assignee email, agent email, assignee, assigned to, agent, agent name, owner"
    CREATED = (
        "created at, created time, created date, created on, date created, creation date, "
        "created, opened at, opened, submitted at, date, timestamp"
    )
    RESOLUTION = "resolution, resolution note, resolution notes, solution"


TICKETS = Layout(
    Column,
    [{Column.EMAIL}, {Column.SUBJECT, Column.BODY}],
    "a column named “Email”, and one named “Subject” or “Description”",
)
# The numbers are Freshdesk's.
STATUS_WORDS = {
    Ticket.Status.OPEN: "open, new, active, reopened, in progress, assigned, unresolved, 2",
    Ticket.Status.PENDING: (
        "pending, hold, on hold, waiting, pending customer response, waiting on customer, "
        "waiting for customer, awaiting reply, waiting on third party, snoozed, 3"
    ),
    Ticket.Status.SOLVED: "solved, resolved, done, completed, fixed, 4",
    Ticket.Status.CLOSED: "closed, archived, cancelled, canceled, deleted, spam, 5",
}


STATUSES = {
    folded(word): status for status, words in STATUS_WORDS.items() for word in words.split(",")
}
