"""Answered tickets, and rehearsals of them."""

import re
from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from agent import runs
from kitebase.desk import tickets
from kitebase.desk.models import Message, Ticket
from kitebase.desk.rehearsals import casting, plans, progress
from tests.support.claude import calls, says


def answered(name="kim", asked="My export ends early.", answer="Use the full export.", **fields):
    at = timezone.now() - timedelta(days=3)
    ticket = tickets.open_ticket(
        subject="A question", body=asked, customer_email=f"{name}@kestrel.example", at=at
    )
    tickets.add_message(ticket, Message.Kind.REPLY, answer, at=at + timedelta(hours=1))
    Ticket.objects.filter(pk=ticket.pk).update(**fields)
    return ticket


def plan_for(*chosen, **more):
    return plans.Plan(casting.chosen([ticket.key for ticket in chosen]), **more)


def begin(plan, cap=5, by=None):
    return plans.begin(plan, cap=Decimal(cap), by=by)


def work(rehearsal, queue):
    """Of the sweep, only the parts that a rehearsal needs."""
    for _ in range(50):
        progress.sweep()
        runs.sweep()
        queue.work()
        rehearsal.refresh_from_db()
        if rehearsal.ending:
            return rehearsal
    raise AssertionError(f"{rehearsal} does not end")


def key_in(request):
    return re.match(r"Ticket: (\S+)", request["messages"][0]["content"][0]["text"])[1]


def playing(*turns, **usage):
    """A step for every run, which reads its ticket and then takes these turns.

    Each is a function from the ticket's key and the request to a list of calls.
    """

    def step(request):
        key = key_in(request)
        taken = sum(message["role"] == "assistant" for message in request["messages"])
        script = [lambda *_: [("get_ticket", {"ticket_id": key})], *turns]
        if taken >= len(script):
            return says("That is all.", **usage)
        return calls(*script[taken](key, request), **usage)

    return step


def replying(message="Try the full export.", **more):
    """`message` may be a function of the key and the request."""

    def turn(key, request):
        words = message(key, request) if callable(message) else message
        return [("reply_to_customer", {"ticket_id": key, "message": words, **more})]

    return turn
