"""One approval cycle in one process: model, read, model, gated write, pause, approve, model."""

from contextlib import contextmanager
from itertools import cycle
from unittest import mock

from agent import claude, loop
from agent.responses import Response
from approvals.gate import decisions
from approvals.models import Proposal
from approvals.plumbing import task_queue
from kitebase.desk import work


class Model:
    """Stands where the SDK's client would, and gives the ticket to each teammate in turn."""

    def __init__(self, key):
        self.key, self.team = key, cycle(["sam", "lena"])

    def __call__(self, request):
        step = len(request["messages"]) // 2
        use = {"type": "tool_use", "id": f"call_{step}"}
        if step == 0:
            block = use | {"name": "get_ticket", "input": {"ticket_id": self.key}}
        elif step == 1:
            arguments = {"ticket_id": self.key, "assignee": next(self.team)}
            block = use | {"name": "assign_ticket", "input": arguments}
        else:
            block = {"type": "text", "text": "It is assigned."}
        ending = "end_turn" if block["type"] == "text" else "tool_use"
        usage = {"input_tokens": 10, "output_tokens": 1}
        return Response(content=[block], stop_reason=ending, usage=usage)


@contextmanager
def cycles(ticket, by):
    """Gives the function that makes one. It calls the task's code itself, with no queue."""

    def once():
        run = work.ask_agent(ticket, "Assign it.", by=by, model="claude-haiku-4-5")
        loop.advance(run.pk)
        card = Proposal.objects.get(mandate=run.pk, status="pending")
        assert decisions.approve(card, by=by, digest=card.digest).status == "done"
        loop.advance(run.pk)
        return run

    with (
        mock.patch.object(claude, "ask", Model(ticket.key)),
        mock.patch.object(task_queue, "enqueue", _no_queue),
    ):
        yield once


def _no_queue(task, pk, queue=None):
    pass
