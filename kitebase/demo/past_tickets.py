"""Puts solved tickets round some of the history's replies, so that the reports have a past too."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import count, product
from random import Random

from django.utils import timezone

from approvals.models import Proposal
from approvals.models.proposals import Status
from kitebase.desk import search, targets
from kitebase.desk.models import KEY, WEEKDAYS, Customer, Message, Practice, Ticket

HOURS = {day: [[8 * 60, 18 * 60]] for day in WEEKDAYS[:5]} | {
    day: [[9 * 60, 16 * 60]] for day in WEEKDAYS[5:]
}
SUBJECTS = {
    "Billing": [
        "A copy of our last receipt",
        "Paying by bank transfer",
        "Charged for a spare seat",
    ],
    "How to": ["Sharing a board with a guest", "Repeating a task each week"],
    "Sign-in": ["The reset link has run out", "Changing my address"],
    "Orders": ["When will the deck arrive?"],
    "Bugs": ["Due dates are a day out"],
}
GIVEN_NAMES = ["Felix", "Carmen", "Kofi", "Mei", "Arne", "Leila", "Hugo", "Anika"]
SURNAMES = ["Brandt", "Ruiz", "Mensah", "Lin", "Solberg", "Novak", "Okafor", "Dumas"]
ASKED = "Sample data: this ticket is part of the demo's invented history."
BY_HAND = "Sample data: a teammate wrote this reply, and no one was sent it."


def load(drafts: Sequence[Proposal]) -> None:
    """Each draft's subject is the key of a ticket that is yet to be made."""
    dice, hours = Random(11), targets.working_hours(_set_hours_and_target())
    customers = Customer.objects.bulk_create(
        Customer(name=f"{given} {surname}", email=f"{given}.{surname}@sample.example".lower())
        for given, surname in product(GIVEN_NAMES, SURNAMES)
    )
    tickets, messages = [], []
    for draft in drafts:
        assert draft.finished_at
        key = KEY.fullmatch(draft.mandate.subject)
        assert key
        waited = timedelta(minutes=min(dice.lognormvariate(4.3, 1.1), 1_200))
        opened, by = hours.before(draft.created_at, waited), draft.mandate.requester
        lingered = timedelta(minutes=dice.choice([1, dice.randint(60, 900)]))
        solved = min(hours.after(draft.finished_at, lingered), timezone.now())
        ticket = Ticket(
            pk=int(key["number"]),
            customer=dice.choice(customers),
            subject=dice.choice(SUBJECTS[draft.topic]),
            topic=draft.topic,
            status=Ticket.Status.SOLVED,
            assignee=by,
            solved_by=by,
            solved_at=solved,
            created_at=opened,
            updated_at=draft.finished_at,
        )
        asked = Message(kind=Message.Kind.CUSTOMER, body=ASKED, writer=ticket.customer)
        reply = Message(kind=Message.Kind.REPLY, body=BY_HAND, author=by)
        if draft.status == Status.DONE:
            reply.body, reply.author, reply.proposal = draft.card.text, None, draft
        for message, at in [(asked, opened), (reply, draft.finished_at)]:
            message.ticket, message.created_at = ticket, at
        tickets.append(ticket)
        messages += [asked, reply]
    Ticket.objects.bulk_create(tickets)
    Message.objects.bulk_create(messages)
    search.index_tickets(tickets)


def _set_hours_and_target() -> Practice:
    """The demo may start at any hour, so the target is one that some customer's wait is near."""
    practice = Practice.current()
    practice.hours = HOURS
    hours, now = targets.working_hours(practice), timezone.now()
    waits = [hours.between(t.waiting_since, now) for t in Ticket.objects.all() if t.waiting_since]
    practice.target = next(
        target
        for target in (timedelta(hours=number) for number in count(4))
        if target > max(waits) or any(targets.NEAR <= wait / target < 0.97 for wait in waits)
    )
    practice.save()
    return practice
