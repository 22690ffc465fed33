"""The page on which calls that can be undone are approved together."""

import re

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from approvals.gate import decisions, review_queue
from approvals.plumbing.errors import Refusal
from approvals.tools.subjects import subjects
from approvals.views.forms import FilterForm
from approvals.views.requests import SignedInRequest

MOST_AT_ONCE = 25
CHOICE = re.compile(r"([0-9]{1,18}):(\w+)")


@require_http_methods(["GET", "HEAD", "POST"])
def batch(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        return _approve(request)
    cards = FilterForm(request.GET).listing(request.user).batchable()[:MOST_AT_ONCE]
    captions = subjects().captions({card.mandate.subject for card in cards})
    items = [(card, captions.get(card.mandate.subject, "")) for card in cards]
    return render(request, "approvals/batch.html", {"items": items})


def _approve(request: SignedInRequest) -> HttpResponse:
    """Each is a decision of its own, so one that is refused holds up no other."""
    choices = filter(None, map(CHOICE.fullmatch, request.POST.getlist("card")[:MOST_AT_ONCE]))
    digests = {int(choice[1]): choice[2] for choice in choices}
    approved = 0
    for card in review_queue.CARDS.filter(pk__in=digests).order_by("pk"):
        try:
            decisions.approve_in_batch(card, by=request.user, digest=digests[card.pk])
            approved += 1
        except Refusal as refusal:
            messages.warning(request, f"{card.card.title} on {card.mandate.subject}: {refusal}")
    messages.info(request, f"You approved {approved} of {len(digests)}.")
    return redirect(reverse("review" if digests else "batch", query=request.GET))
