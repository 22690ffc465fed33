"""The names that helpdesks give their CSV columns."""

from enum import Enum

from kitebase.desk.imports.readers.layout import Layout


class Column(Enum):
    """Each column's headings, the surest first."""

    ID = (
        "ticket id, id, ticket number, ticket no, ticket, case id, case number, number, key, "
        "issue key, issue id"
    )
    EMAIL = (
        "customer email, requester email, contact email, customer email address, "
        "requester email address, from email, sender email, user email, email, email address, "
        "email id, contact id, from, requester, customer, reporter email, reporter"
    )
    NAME = "customer name, requester name, contact name, full name, requester, customer, name"
    SUBJECT = "ticket subject, subject, title, summary"
    BODY = (
        "ticket description, description, body, message, text, content, details, question, "
        "issue description"
    )
    STATUS = "ticket status, status, state, current status"
    PRIORITY = "ticket priority, priority"
    ASSIGNEE = "assignee email, agent email, assignee, assigned to, agent, agent name, owner"
    CREATED = (
        "created at, created time, created date, created on, date created, creation date, "
        "created, opened at, opened, submitted at, date, timestamp, date opened"
    )
    SOLVED = (
        "solved at, resolved at, resolved time, resolved date, date solved, date resolved, "
        "resolved, closed at, closed time, date closed"
    )
    CHANNEL = "ticket channel, channel, via, source"
    RESOLUTION = "resolution, resolution note, resolution notes, solution"
    NOTE = (
        "comment, comments, note, notes, internal note, internal notes, private note, "
        "private notes, internal comment, internal comments, work notes, agent notes"
    )


TICKETS = Layout(
    Column,
    labels={
        Column.ID: "Old id",
        Column.EMAIL: "Customer's address",
        Column.NAME: "Customer's name",
        Column.SUBJECT: "Subject",
        Column.BODY: "Description",
        Column.STATUS: "Status",
        Column.PRIORITY: "Priority",
        Column.ASSIGNEE: "Assignee",
        Column.CREATED: "Date created",
        Column.SOLVED: "Date solved",
        Column.CHANNEL: "Channel",
        Column.RESOLUTION: "Resolution",
        Column.NOTE: "Internal note",
    },
    needs=[[Column.EMAIL], [Column.SUBJECT, Column.BODY]],
    repeated=[Column.NOTE],
)
