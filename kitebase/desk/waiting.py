"""Who is owed an answer. Only a person, or a reply that has left, ends a customer's wait.

Each function changes a ticket whose lock the caller holds, and leaves it to them to save.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.db.models import Q

from kitebase.desk.models import Mail, Message, Ticket

HAS_WRITTEN = "The customer has written since. Read that first."

# A form that names no one can't be told from a machine, so a person must look.
ASKS_FOR_AN_ANSWER = Q(kind=Message.Kind.CUSTOMER) & (
    Q(automatic=False) | Q(mail__nature=Mail.Nature.NO_REPLY)
)


def begin(ticket: Ticket, since: datetime) -> None:
    """It reopens the ticket, too."""
    ticket.waiting_since = min(since, ticket.waiting_since or since)
    ticket.set_status(Ticket.Status.OPEN)


def end(ticket: Ticket) -> None:
    """A person has said so."""
    ticket.waiting_since = None


def reply_has_left(ticket: Ticket, reply: Message) -> None:
    """It answers only what came before it. An archive's may be older than what is here."""
    # Merged since it was written, it may not answer all that is now before it.
    if reply.place or ticket.waiting_since is None:
        return
    after = Q(pk__gt=reply.pk) | Q(created_at__gt=reply.created_at)
    later = ticket.messages.filter(ASKS_FOR_AN_ANSWER, after).only("created_at").first()
    ticket.waiting_since = max(ticket.waiting_since, later.created_at) if later else None


def take_in(ticket: Ticket, added: Collection[Message], *, settled_until: datetime) -> None:
    """Messages from elsewhere, which count by their dates. The status stays as it is."""
    conversation = list(ticket.messages.select_related("proposal").order_by("created_at", "pk"))
    asking = set(ticket.messages.filter(ASKS_FOR_AN_ANSWER).values_list("pk", flat=True))
    added, was = set(added), ticket.waiting_since
    kept, begun = was, None
    for message in conversation:
        if message.delivery == "sent":
            begun = None
            if was and message in added and message.created_at >= was:
                kept = None
        elif message.pk in asking and message in added:
            if message.created_at > settled_until:
                begun = begun or message.created_at
        elif message.pk in asking and was and message.created_at >= was:
            kept = kept or message.created_at
    ticket.waiting_since = min(filter(None, [kept, begun]), default=None)


def first_after(ticket: Ticket, message_id: int) -> Message | None:
    return ticket.messages.filter(ASKS_FOR_AN_ANSWER, pk__gt=message_id).only("created_at").first()


def since_in(conversation: Iterable[Message]) -> datetime | None:
    """By the messages alone, as for a ticket that was worked elsewhere."""
    since = None
    for message in conversation:
        if message.kind == Message.Kind.CUSTOMER and not message.automatic:
            since = since or message.created_at
        elif message.delivery == "sent":
            since = None
    return since
