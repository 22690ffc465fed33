"""Keeps a run's files within what a request can hold, and takes back those that are refused."""

from collections.abc import Sequence

from django.db.models import Count, Sum

from agent import prices
from agent.budgets import MILLION
from agent.models import Run, Turn
from agent.responses import Usage
from agent.transcript import exhibits_in
from approvals.models import Exhibit, Mandate
from approvals.policy.document import Policy

# Each request repeats all of a run's files. It may hold 32 MB, of which base64 takes a quarter,
# and 100 pictures or pages. The smallest context is 200,000 tokens.
MOST_EXHIBITS = 20
MOST_BYTES = 18_000_000
MOST_TOKENS = 100_000


def want_of_room(mandate: Mandate, policy: Policy, text_tokens: int, new: Exhibit | None) -> str:
    """Why a run can't take one more file, if it can't. `text_tokens` are of all its files' text."""
    shown = Exhibit.objects.filter(proposal__mandate=mandate, refused=False)
    used = shown.aggregate(
        count=Count("pk"), size=Sum("size", default=0), tokens=Sum("tokens", default=0)
    )
    tokens = text_tokens + used["tokens"] + (new.tokens if new else 0)
    if new and used["count"] >= MOST_EXHIBITS:
        return f"A run can be shown {MOST_EXHIBITS} pictures and PDFs, and this one has been."
    if new and used["size"] + new.size > MOST_BYTES:
        return f"It would take this run's files past their limit of {MOST_BYTES // MILLION} MB."
    if tokens > MOST_TOKENS:
        return f"It would take this run's files past their limit of {MOST_TOKENS:,} tokens."
    model = Run.objects.filter(pk=mandate.pk).values_list("model", flat=True).first()
    usage = Usage(input_tokens=0, output_tokens=0, cache_creation_input_tokens=tokens)
    half = policy.budget.usd * mandate.allowances * MILLION / 2
    if model and prices.cost_in_micros(model, usage, policy) > half:
        return "It would take the cost of this run's files past half of its budget."
    return ""


def withdraw_newest(run: Run, history: Sequence[Turn]) -> bool:
    """Stop sending the files of the last turn that has any. Say whether there was one."""
    for turn in reversed(history):
        shown = Exhibit.objects.filter(pk__in=exhibits_in(turn), refused=False)
        if shown.update(refused=True, content=b""):
            if turn is not history[-1]:
                # The thinking since then is signed over them.
                run.thinking_from = max(each.pk or 0 for each in history) + 1
            return True
    return False
