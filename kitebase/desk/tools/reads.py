"""The tools that only read: a ticket, and the customer's tickets."""

from collections import defaultdict
from typing import Any, Literal

from django.utils.functional import cached_property
from pydantic import Field, field_validator

from approvals.models.cards import Card
from approvals.policy.terms import Risk
from approvals.tools import Arguments, Outcome, Source, Tool, register
from kitebase.desk import attachments, past, search
from kitebase.desk.help.words import terms_of
from kitebase.desk.models import Mail, Message, Ticket
from kitebase.desk.recipients import recipients
from kitebase.desk.scopes import messages_to_read, people_read, readable_tickets, ticket_to_read
from kitebase.desk.tools import basis
from kitebase.desk.tools.ticket_tool import TicketArguments

# How much one result may show the model, in characters.
MESSAGE_ROOM = 12_000
TICKET_ROOM = 60_000
NAMES_ROOM = 500
MOST_NAMES = 50
TICKETS_FOUND = 20
PAST_TICKETS_SEARCHED = 50


@register
class GetTicket(Tool[TicketArguments]):
    name = "get_ticket"
    description = (
        "Read a ticket: its customer, who is in copy, its status, assignee, priority, topic and "
        "conversation, internal notes included. Read a ticket before you change it or reply to it."
    )
    risk = Risk.READ
    arguments = TicketArguments
    identifiers = ("key", "assignee")
    keeps_to_the_past = True

    @cached_property
    def ticket(self) -> Ticket:
        return ticket_to_read(self.scope, self.args.ticket_id)

    def check_scope(self) -> None:
        _ = self.ticket

    def card(self) -> Card:
        return Card(f"Read {self.ticket.key}")

    def act(self) -> Outcome:
        ticket, messages = self.ticket, self.ticket.conversation()
        readable = messages_to_read(messages, self.hides_notes)
        if self.mandate.from_mail and ticket.key == self.scope.subject:
            # This run now answers for them, so they start no other.
            unread = Mail.objects.filter(message__in=messages, draft=Mail.Draft.WANTED)
            unread.update(draft=Mail.Draft.READ)
        files = self._files_on(readable)
        shown = _fitting([_describe(m, ticket) | files.get(m.pk, {}) for m in readable])
        result = _summary(ticket) | {
            "customer_email": ticket.customer_email,
            "cc": list(recipients(ticket).cc),
            "company": ticket.company,
            "priority": ticket.priority,
            "topic": ticket.topic,
            "language": ticket.language,
            "looks_like_spam": ticket.looks_like_spam,
            "messages": shown,
            "older_messages_left_out": len(readable) - len(shown),
        }
        seen = basis.assignee(ticket) | basis.status(ticket)
        seen |= basis.conversation(ticket, messages, self.mandate)
        private = ticket.key != self.scope.subject or any(
            message.is_private or message.delivery == "failed" for message in readable
        )
        own = list(recipients(ticket)) if ticket.key == self.scope.subject else []
        people = [ticket.customer_id, *(message.writer_id for message in readable)]
        sources = [Source("ticket", ticket.pk), *people_read(people)]
        return Outcome(result, seen, sources, private, own)

    def _files_on(self, messages: list[Message]) -> dict[int, dict[str, Any]]:
        """What is said of each message's attachments, by its id."""
        names = defaultdict(list)
        for name, file in attachments.by_name(messages).items():
            names[file.message_id].append(name)
        if attachments.TOOL in self.scope.tools and self.policy.attachments.read:
            return {pk: {"attachments": each[:MOST_NAMES]} for pk, each in names.items()}
        return {
            pk: {"attachments_you_cannot_open": _cut(", ".join(each), NAMES_ROOM)}
            for pk, each in names.items()
        }


class SearchTicketsArguments(Arguments):
    query: str = Field("", max_length=500, description="Words that must all appear. Empty: all.")
    status: Literal["all", "open", "pending", "solved", "closed"] = "all"

    @field_validator("status", mode="before")
    @classmethod
    def _no_status_means_all(cls, status: object) -> object:
        if status in (None, "", "any"):
            return "all"
        return status.lower() if isinstance(status, str) else status


@register
class SearchTickets(Tool[SearchTicketsArguments]):
    name = "search_tickets"
    description = "Search this customer's tickets, newest first. Other customers' are never found."
    risk = Risk.READ
    arguments = SearchTicketsArguments
    identifiers = ("key", "assignee")
    keeps_to_the_past = True

    def check_scope(self) -> None:
        """The search itself is filtered."""

    def card(self) -> Card:
        query = self.args.query
        return Card(f"Search tickets for “{query}”" if query else "List the customer's tickets")

    def act(self) -> Outcome:
        found, total = self._found_in_the_past() if self.scope.as_of else self._found()
        return Outcome(
            {"tickets": [_summary(ticket) for ticket in found], "total": total},
            sources=people_read(ticket.customer_id for ticket in found),
            private=any(map(self._may_reveal, found)),
        )

    def _found(self) -> tuple[list[Ticket], int]:
        tickets = search.filter_by_whole_words(readable_tickets(self.scope), self.args.query)
        if self.args.status != "all":
            tickets = tickets.filter(status=self.args.status)
        return list(tickets.order_by("-updated_at", "-pk")[:TICKETS_FOUND]), tickets.count()

    def _found_in_the_past(self) -> tuple[list[Ticket], int]:
        """Not by the index, which holds later words too."""
        newest = readable_tickets(self.scope).order_by("-created_at")[:PAST_TICKETS_SEARCHED]
        wanted = set(terms_of(self.args.query))
        tickets = [
            ticket
            for ticket in (past.as_seen_by(self.scope, each) for each in newest)
            if self.args.status in ("all", ticket.status)
            if not wanted or wanted <= set(terms_of(_words_on(ticket)))
        ]
        tickets.sort(key=lambda ticket: (ticket.updated_at, ticket.pk), reverse=True)
        return tickets[:TICKETS_FOUND], len(tickets)

    def _may_reveal(self, ticket: Ticket) -> bool:
        """The search covers notes, so even a match on the run's own ticket tells of their words."""
        if ticket.key != self.scope.subject:
            return True
        if not self.args.query:
            return False
        if self.scope.as_of:
            return any(each.is_private for each in ticket.conversation())
        return ticket.messages.filter(kind=Message.Kind.NOTE, shareable=False).exists()


def _words_on(ticket: Ticket) -> str:
    about = [ticket.key, ticket.subject, ticket.customer_name, ticket.customer_email]
    return " ".join([*about, *(message.body for message in ticket.conversation())])


def _summary(ticket: Ticket) -> dict[str, Any]:
    return {
        "key": ticket.key,
        "subject": ticket.subject,
        "status": ticket.status,
        "assignee": ticket.assignee.username if ticket.assignee else None,
        "customer_name": ticket.customer_name,
    }


def _describe(message: Message, ticket: Ticket) -> dict[str, str]:
    is_ours = message.kind != Message.Kind.CUSTOMER
    author = message.author if is_ours else message.writer or "someone who is not named"
    described = {
        "kind": message.kind,
        "author": "the agent" if message.by_agent else str(author or "the team"),
        "at": message.created_at.isoformat(timespec="minutes"),
        "body": _cut(message.body, MESSAGE_ROOM),
    }
    if writer := message.writer if message.writer != ticket.customer else None:
        is_copied = writer.email in recipients(ticket)
        described["from"] = f"{writer.email}, who is {'' if is_copied else 'not '}in copy"
    if message.unconfirmed:
        described["unconfirmed"] = "yes: anyone could have written it in this teammate's name"
    if message.automatic:
        described["automatic"] = "yes: no person wrote it"
    if message.kind == Message.Kind.NOTE:
        return described | {"customer_may_be_told": "yes" if message.shareable else "no"}
    return described | ({"delivery": message.delivery} if message.delivery else {})


def _fitting(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The opening message, and as many of the newest as there is room for."""
    room = TICKET_ROOM - MESSAGE_ROOM
    newest: list[dict[str, Any]] = []
    for message in reversed(messages[1:]):
        room -= sum(len(str(value)) for value in message.values())
        if room < 0:
            break
        newest.append(message)
    return messages[:1] + newest[::-1]


def _cut(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    return f"{text[:room]}\n[{len(text) - room:,} more characters are left out]"
