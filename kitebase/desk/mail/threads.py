"""Which ticket a mail belongs to, and which mails a reply of ours answers."""

from datetime import timedelta

from django.utils import timezone

from kitebase.desk.mail.reader import REPLY, Letter, without_re
from kitebase.desk.models import KEY, Message, Ticket

RECENT = timedelta(days=30)
MOST_TICKETS = 50
MOST_REFERENCES = 20


def answered_by(letter: Letter) -> Message | None:
    """The newest message that the mail names, whoever's ticket that is on."""
    return Message.objects.with_mail_id(letter.references).last()


def reply_that_drew(letter: Letter) -> Message | None:
    """Our reply that a machine answers. Its id can't be guessed, so any sender may name it."""
    named = Message.objects.with_mail_id([*letter.references, letter.message_id])
    return named.filter(proposal__isnull=False).last() if letter.is_automatic else None


def senders_ticket(letter: Letter) -> Ticket | None:
    """Nothing that a mail says can put it on a ticket of someone else's."""
    theirs = Ticket.objects.filter(customer__email=letter.heading.sender)
    if named := Message.objects.with_mail_id(letter.references).filter(ticket__in=theirs).last():
        return named.ticket
    subject = letter.heading.subject
    if (key := KEY.search(subject)) and (ticket := theirs.with_key(key[0]).first()):
        return ticket
    if not (letter.is_automatic or REPLY.match(subject)):
        return None
    # Some providers replace our Message-ID, and some programs name no mail at all.
    answered = theirs.filter(
        messages__kind=Message.Kind.REPLY, messages__created_at__gte=timezone.now() - RECENT
    )
    recent = answered.distinct().order_by("-updated_at")[:MOST_TICKETS]
    return next((each for each in recent if _is_about(letter, each)), None)


def headers_for(reply: Message) -> dict[str, str]:
    earlier = [
        message
        for message in reply.ticket.conversation()
        if message.pk < reply.pk and message.mail_id and not message.automatic
        if message.delivery in ("", "sent")
    ]
    headers = {"Message-ID": reply.mail_id}
    if not earlier:
        return headers
    parent = ([m for m in earlier if m.kind == Message.Kind.CUSTOMER] or earlier)[-1]
    # The thread may have begun before the desk was written to.
    before = first.references.split() if (first := earlier[0].source) else []
    before += [message.mail_id for message in earlier if message.pk < parent.pk]
    # The first id names the thread, so a long list loses its middle.
    root, *rest = dict.fromkeys([*before, parent.mail_id])
    references = " ".join([root, *rest[1 - MOST_REFERENCES :]])
    return headers | {"In-Reply-To": parent.mail_id, "References": references}


def _is_about(letter: Letter, ticket: Ticket) -> bool:
    theirs, ours = _bare(letter.heading.subject), _bare(ticket.subject)
    # An auto-reply puts words of its own, in any language, before our subject.
    return theirs == ours or (letter.is_automatic and theirs.endswith(f": {ours}"))


def _bare(subject: str) -> str:
    return without_re(subject).casefold()
