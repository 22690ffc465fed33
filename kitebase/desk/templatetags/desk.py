"""What the ticket pages ask of a message."""

from django import template

from kitebase.desk import corrections
from kitebase.desk.models import Message, Ticket
from kitebase.desk.recipients import recipients

register = template.Library()
register.filter(corrections.may_be_a_persons)


@register.filter
def part_on(message: Message, ticket: Ticket) -> str:
    """What its writer is to the ticket."""
    if message.writer is None:
        return "Not named"
    if message.writer == ticket.customer:
        return "Customer"
    return "In copy" if message.writer.email in recipients(ticket) else "Someone new"
