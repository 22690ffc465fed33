"""Which ticket a mail belongs to, and which mails a reply of ours answers."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from kitebase.desk.mail.reader import Letter
from kitebase.desk.mail.senders import Origin, is_same
from kitebase.desk.mail.subjects import bare, is_an_answer
from kitebase.desk.models import Message, Standing, Ticket, spellings
from kitebase.desk.recipients import recipients, standing_of

RECENT = timedelta(days=30)
MOST_TICKETS = 50
MOST_REFERENCES = 20


def named_by(letter: Letter) -> list[Message]:
    """The messages that the mail names, newest first, whoever's tickets they are on."""
    named = Message.objects.with_mail_id(letter.references).select_related("ticket__customer")
    return list(named.defer("body").order_by("-pk"))


def reply_that_drew(letter: Letter) -> Message | None:
    """Our reply that a machine answers. Its id can't be guessed, so any sender may name it."""
    named = Message.objects.with_mail_id([*letter.references, letter.message_id])
    return named.filter(proposal__isnull=False).order_by("pk").last()


def in_thread(named: Sequence[Message], origin: Origin) -> Ticket | None:
    """A stranger must name a reply of ours, since a customer's id may be guessed."""
    address, tickets = origin.author.address if origin.author else "", [m.ticket for m in named]
    theirs = (each for each in tickets if address and is_same(each.customer_email, address))
    shared = (each for each in tickets if standing_of(each, address))
    ours = (m.ticket for m in named if _is_ours(m))
    return next(theirs, None) or next(shared, None) or next(ours, None)


def has_seen(ticket: Ticket, named: Sequence[Message]) -> bool:
    """Whether a mail's writer was in the thread. Any later id may be that of a mail of their own,
    which joined by a subject that anyone can write.
    """
    first = ticket.messages.values_list("pk", flat=True).first()
    on_it = (each for each in named if each.ticket_id == ticket.pk)
    return first is None or any(each.pk == first or _is_ours(each) for each in on_it)


def is_our_reply(letter: Letter) -> bool:
    """A list may hand it back under an address of its own, and without our other headers."""
    sent = Message.objects.with_mail_id([letter.message_id]).filter(proposal__isnull=False)
    return sent.exists()


def of_its_copy(letter: Letter, origin: Origin) -> Ticket | None:
    """A mail to both the desk and a list comes twice, and the list has changed one of the two."""
    address = origin.author.address if origin.author else ""
    same = Message.objects.with_mail_id([letter.message_id]).filter(
        writer__email__in=spellings(address), mail__isnull=False
    )
    copies = same.exclude(mail__relay=origin.relay).select_related("ticket")
    subject = letter.heading.subject
    return next((m.ticket for m in copies if _is_about(subject, m.ticket, False)), None)


def by_subject(subject: str, origin: Origin, *, automatic: bool) -> Ticket | None:
    """Nothing that a subject says can put a mail on the ticket of someone else."""
    if origin.author is None:
        return None
    # Behind a form that no one knows of, Reply-To is all that tells its people apart.
    behind = spellings(origin.reply_to.address) if origin.reply_to else {""}
    tickets, address = Ticket.objects.filter(reply_to__in=behind), origin.author.address
    for ticket in tickets.named_in(subject)[:1]:
        has_written = ticket.messages.filter(writer__email__in=spellings(address)).exists()
        if address in recipients(ticket) or (
            has_written and standing_of(ticket, address) == Standing.SUGGESTED
        ):
            return ticket
    if origin.reply_to or not (automatic or is_an_answer(subject)):
        return None
    # Some providers replace our Message-ID, and some programs name no mail at all.
    answered = tickets.filter(
        customer__email__in=spellings(address),
        messages__kind=Message.Kind.REPLY,
        messages__created_at__gte=timezone.now() - RECENT,
    )
    recent = answered.distinct().order_by("-updated_at")[:MOST_TICKETS]
    return next((each for each in recent if _is_about(subject, each, automatic)), None)


def headers_for(reply: Message) -> dict[str, str]:
    earlier = [
        message
        for message in reply.ticket.conversation()
        if message.pk < reply.pk and message.mail_id and not message.automatic
        if message.kind == Message.Kind.CUSTOMER or message.delivery == "sent"
    ]
    headers = {"Message-ID": reply.mail_id}
    if not earlier:
        return headers
    parent = ([m for m in earlier if m.kind == Message.Kind.CUSTOMER] or earlier)[-1]
    # The thread may have begun before the desk was written to.
    before = first.references.split() if (first := earlier[0].source) else []
    before += [message.mail_id for message in earlier[: earlier.index(parent)]]
    # The first id names the thread, so a long list loses its middle.
    root, *rest = dict.fromkeys([*before, parent.mail_id])
    references = " ".join([root, *rest[1 - MOST_REFERENCES :]])
    return headers | {"In-Reply-To": parent.mail_id, "References": references}


def _is_ours(message: Message) -> bool:
    return message.kind == Message.Kind.REPLY and not message.unconfirmed


def _is_about(subject: str, ticket: Ticket, automatic: bool) -> bool:
    theirs, ours = bare(subject), bare(ticket.subject)
    # An auto-reply puts words of its own, in any language, before our subject.
    return theirs == ours or (automatic and theirs.endswith(f": {ours}"))
