"""Takes out of a mail the history that its ticket already holds."""

from email.utils import parseaddr

from django.conf import settings

from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.attributions import Attributions
from kitebase.desk.mail.quotes import Earlier, new_text
from kitebase.desk.models import MAX_MESSAGE, Message, Ticket, spellings

MOST_MESSAGES = 50
MOST_CHARACTERS = 2 * MAX_MESSAGE


def without_history(text: str, ticket: Ticket | None) -> str:
    """It may be empty. A mail that opens a ticket is kept whole."""
    if ticket is None:
        return text
    messages = _newest(ticket)
    # Not a mail's full text: what was cut from that is held elsewhere, or was never shown.
    earlier = [Earlier(each.body, each.kind == Message.Kind.REPLY) for each in messages]
    earlier.append(Earlier(settings.MAIL_SIGNATURE, by_team=True))
    subjects = {ticket.subject, *(each.source.subject for each in messages if each.source)}
    times = [each.created_at for each in messages]
    return new_text(text, earlier, Attributions(_people(ticket, messages), subjects - {""}, times))


def _newest(ticket: Ticket) -> list[Message]:
    """Only what the team and the agent are both shown, whatever the policy."""
    shown = ticket.messages.exclude(kind=Message.Kind.NOTE).filter(automatic=False)
    shown = shown.select_related("author", "writer", "mail").defer("mail__raw", "mail__full_text")
    messages, room = [], MOST_CHARACTERS
    for message in shown.reverse()[:MOST_MESSAGES].iterator(5):
        room -= len(message.body)
        if room < 0:
            break
        messages.append(message)
    return messages


def _people(ticket: Ticket, messages: list[Message]) -> set[Person]:
    known = [parseaddr(settings.DEFAULT_FROM_EMAIL), (ticket.customer_name, ticket.customer_email)]
    known += [("", address) for address in ticket.participants]
    known += [(each.writer.name, each.writer.email) for each in messages if each.writer]
    known += [(each.author.get_full_name(), each.author.email) for each in messages if each.author]
    known += [("", each.source.relay) for each in messages if each.source]
    return {Person(each, name) for name, address in known if address for each in spellings(address)}
