"""Puts calls to the gate directly, as a model's turn would, with no agent behind them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import count
from uuid import uuid4

from django.db import connection

from approvals.gate import decisions
from approvals.gate.explanations import reports
from approvals.gate.intake import Call, propose
from approvals.gate.locks import locked
from approvals.gate.mandates import grant
from approvals.models import Proposal, Tally
from approvals.plumbing.errors import Refusal
from approvals.policy.terms import Mode
from approvals.tools import registered
from kitebase.desk.scopes import scope_for


class Proposer:
    def __init__(self, ticket, by, *, mode=Mode.ASK, tools=None, has_read=True):
        self.key = ticket.key
        scope = scope_for(ticket, registered() if tools is None else tools)
        self.mandate = grant(scope, by=by, request="Work this ticket.", mode=Mode(mode))
        self._ids = count()
        if has_read:
            self.read()

    def turn(self, *calls):
        with locked(self.mandate.pk) as mandate:
            batch = propose(mandate, [Call(f"call_{next(self._ids)}", *call) for call in calls])
        return list(batch.proposals.order_by("pk"))

    def call(self, tool, **arguments):
        return self.turn((tool, arguments))[0]

    def read(self, key=None):
        return self.call("get_ticket", ticket_id=key or self.key)

    def assign(self, assignee="sam"):
        return self.turn(assignment(assignee, self.key))[0]

    def reply(self, message="We are on it."):
        return self.turn(reply(message, self.key))[0]


def assignment(assignee="sam", key="KITE-142"):
    return "assign_ticket", {"ticket_id": key, "assignee": assignee}


def reply(message="We are on it.", key="KITE-142"):
    return "reply_to_customer", {"ticket_id": key, "message": message}


def approve(card, by, read_ms=None, **more):
    return decisions.approve(card, by=by, digest=card.digest, read_ms=read_ms, **more)


def edit(card, by, **arguments):
    return decisions.edit(card, by=by, digest=card.digest, arguments=arguments)


def deny(card, by, reason="Not this."):
    return decisions.deny(card, by=by, digest=card.digest, reason=reason)


def repeat(card, times):
    """Copy a decided card and its tally, so that there are that many like it."""
    card, tally = fresh(card), fresh(card.tally)
    copies = [copy(card) for _ in range(times - 1)]
    for each in copies:
        each.pk, each.call_id = None, uuid4().hex
    tallies = [copy(tally) for _ in copies]
    for each, proposal in zip(tallies, Proposal.objects.bulk_create(copies), strict=True):
        each.proposal = proposal
    Tally.objects.bulk_create(tallies)


def told_of(call):
    """What the model would be told of each call in this one's turn."""
    call = fresh(call)
    return reports(call.mandate, call.batch)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def at_once(*actions):
    """Run each in a thread of its own, released together. A refusal is given as its result."""
    start = threading.Barrier(len(actions))

    def run(action):
        start.wait()
        try:
            return action()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))
