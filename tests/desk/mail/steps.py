"""What the team does in these tests."""

from agent.models import Run
from approvals.gate import decisions
from approvals.models import Proposal

UNASKED = '[[rule]]\nname = "unasked"\ntool = "reply_to_customer"\nverdict = "run"\n'


def runs_on(ticket):
    return Run.objects.filter(mandate__subject=ticket.key).order_by("pk")


def card_on(ticket):
    return Proposal.objects.get(mandate__subject=ticket.key, status="pending")


def approve_draft(ticket, by, queue):
    card = card_on(ticket)
    decisions.approve(card, by=by, digest=card.digest)
    queue.work()


def said_on(ticket):
    """Who said what, as what."""
    return [
        (each.kind, each.writer.email if each.writer else str(each.author or ""), each.body)
        for each in ticket.conversation()
    ]
