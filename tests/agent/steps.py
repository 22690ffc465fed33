"""The calls that these tests' model makes on KITE-142, and sam's usual answer to them."""

from approvals.gate import decisions
from approvals.models import Proposal

WORDS = "Hi Dana, there is no need to reset her password."
READ = ("get_ticket", {"ticket_id": "KITE-142"})
ASSIGN = ("assign_ticket", {"ticket_id": "KITE-142", "assignee": "sam"})
REPLY = ("reply_to_customer", {"ticket_id": "KITE-142", "message": WORDS})


def cards():
    return list(Proposal.objects.filter(status="pending").order_by("pk"))


def approve(by):
    [card] = cards()
    decisions.approve(card, by=by, digest=card.digest)


def replayed(request):
    """The content of each of the model's own turns, as a request sends it back."""
    return [m["content"] for m in request["messages"] if m["role"] == "assistant"]
