"""A notice for the sample desk, with tickets that are ready for its all-clear."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from approvals.models import User
from kitebase.desk import tickets
from kitebase.desk.models import Message
from kitebase.desk.notices import board, links

NOTICE = "Calendar sync is down, and nothing is lost. See https://status.kitebase.example"
ANSWER = f"Thanks for telling us. {NOTICE}\n\nWe will write again when it is over."
ASKED = (
    ("Imran Haddad", "imran@lindenrow.example", "Deadlines missing from my calendar"),
    ("Pavel Novak", "pavel@mossgate.example", "Calendar sync has stopped"),
    ("Greta Lund", "greta@fjordline.example", "Is calendar sync down?"),
)


@transaction.atomic
def load() -> None:
    """All have been answered. The second has someone in copy, and the last has written since."""
    priya, now = User.objects.get(username="priya"), timezone.now()
    notice = board.post(NOTICE, 12, by=priya)
    for name, email, subject in ASKED:
        ticket = tickets.open_ticket(
            subject=subject,
            body="Nothing that we have changed since this morning has reached our calendars.",
            customer_email=email,
            customer_name=name,
            assignee=priya,
            at=now - timedelta(minutes=40),
        )
        links.link(notice, ticket, by=priya)
        tickets.add_message(ticket, Message.Kind.REPLY, ANSWER, by=priya)
        if name == ASKED[1][0]:
            tickets.copy(ticket, ["it@mossgate.example"])
    later = "Thanks. While I have you: can we move our renewal to March?"
    tickets.add_message(ticket, Message.Kind.CUSTOMER, later)
