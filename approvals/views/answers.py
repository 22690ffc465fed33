"""What the buttons on a card post to."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from approvals.gate import decisions, review_queue
from approvals.gate.assessment import call_for
from approvals.gate.explanations import what_became_of
from approvals.models import Proposal
from approvals.models.proposals import Action
from approvals.plumbing.errors import Conflict, Invalid, Refusal
from approvals.plumbing.text import clean
from approvals.views import highlights, review
from approvals.views.forms import AnswerForm, EditorForm, FilterForm, cleaned
from approvals.views.preview import outlook
from approvals.views.requests import SignedInRequest


def card_action(
    action: Callable[[SignedInRequest, Proposal], tuple[Proposal, str]],
) -> Callable[[SignedInRequest, int], HttpResponse]:
    """The action gives the card and its news. If it is refused, the card comes back as typed."""

    @require_POST
    @wraps(action)
    def view(request: SignedInRequest, pk: int) -> HttpResponse:
        try:
            card, news = action(request, get_object_or_404(review_queue.CARDS, pk=pk))
        except Refusal as refusal:
            return review.page(request, review_queue.CARDS.get(pk=pk), refusal)
        messages.info(request, f"{card.card.title}: {news or what_became_of(card)}")
        following = FilterForm(request.GET).listing(request.user).after(card)
        route, arguments = ("card", [following.pk]) if following else ("review", [])
        return redirect(reverse(route, args=arguments, query=request.GET))

    return view


@card_action
def decide(request: SignedInRequest, card: Proposal) -> tuple[Proposal, str]:
    answer: dict[str, Any] = cleaned(AnswerForm(call_for(card), request.POST))
    answer["by"] = request.user
    action = answer.pop("action")
    if service := decisions.WITH_WORDS_ONLY.get(action):
        return service(card, **answer), ""
    answer |= {"arguments": _changes(request, card), "override": action == "override"}
    return decisions.edit(card, **answer), ""


@card_action
def settle(request: SignedInRequest, card: Proposal) -> tuple[Proposal, str]:
    if request.POST.get("action") not in (Action.HAPPENED, Action.DID_NOT_HAPPEN):
        raise Invalid("Say whether it went through or not.")
    happened = request.POST["action"] == Action.HAPPENED
    return decisions.settle(card, by=request.user, happened=happened), ""


@card_action
def dismiss(request: SignedInRequest, card: Proposal) -> tuple[Proposal, str]:
    return decisions.dismiss(card, by=request.user), "Dismissed."


@card_action
def hand_over(request: SignedInRequest, card: Proposal) -> tuple[Proposal, str]:
    card = review_queue.hand_over(card, by=request.user, to=clean(request.POST.get("to", "")))
    return card, f"It is with {card.holder} now."


@require_POST
def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    """The diff and the checks for an edit as it is typed. This changes nothing."""
    card = get_object_or_404(review_queue.CARDS, pk=pk)
    try:
        edited = decisions.preview_edit(card, _changes(request, card))
    except Refusal as refusal:
        return render(request, "approvals/preview.html", {"problem": refusal})
    diff = highlights.edits(card.first_card(), edited.card) if edited.card else []
    return render(request, "approvals/preview.html", outlook(edited, request.user) | {"diff": diff})


def _changes(request: SignedInRequest, card: Proposal) -> dict[str, Any]:
    call = call_for(card)
    if call is None:
        raise Conflict(what_became_of(card))
    return cleaned(EditorForm(call, request.POST))
