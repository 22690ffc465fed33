"""What the buttons on a card post to."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from approvals.gate import decisions, holds, review_queue
from approvals.gate.assessment import call_for
from approvals.gate.explanations import what_became_of
from approvals.models import Proposal
from approvals.models.proposals import MAY_HAVE_HAPPENED, Action
from approvals.plumbing.errors import Conflict, Invalid, Refusal
from approvals.plumbing.text import clean
from approvals.tools.base import HANDLE_IT_MYSELF
from approvals.views import highlights
from approvals.views.forms import AnswerForm, EditorForm, cleaned
from approvals.views.preview import outlook
from approvals.views.requests import SignedInRequest
from kitebase.desk.exercises import dealing
from kitebase.desk.models import Ticket
from kitebase.desk.teaching.lessons import can_teach
from kitebase.desk.tools.reply import ReplyToCustomer
from kitebase.desk.workspace.pages import screen_of_card
from kitebase.desk.workspace.places import REVIEW, Entry, Place


def card_action(
    action: Callable[[SignedInRequest, Proposal], tuple[Proposal, str]],
) -> Callable[[SignedInRequest, int], HttpResponse]:
    """The action gives the card and its news. If it is refused, the card comes back as typed."""

    @require_POST
    @wraps(action)
    def view(request: SignedInRequest, pk: int) -> HttpResponse:
        place, before = Place.of(request, REVIEW), get_object_or_404(review_queue.CARDS, pk=pk)
        order = place.entries()
        try:
            card, news = action(request, before)
        except Refusal as refusal:
            return screen_of_card(place, review_queue.CARDS.get(pk=pk), refusal=refusal)
        key = card.mandate.subject
        offer = f"{card.pk} remember" if can_teach(card) else ""
        if not card.can_be_undone:
            messages.info(
                request, f"{key}, {card.card.title}: {news or what_became_of(card)}", offer
            )
        elif offer:
            # Its hold is listed by itself.
            messages.info(request, f"{key}: you changed what the agent proposed.", offer)
        return redirect(_following(place, card, order))

    return view


@card_action
def decide(request: SignedInRequest, card: Proposal) -> tuple[Proposal, str]:
    answer: dict[str, Any] = cleaned(AnswerForm(call_for(card), request.POST))
    answer["by"] = request.user
    action = answer.pop("action")
    if action not in (Action.DENY, Action.REVISE, Action.ANSWER):
        answer["hold_seconds"] = settings.UNDO_SECONDS
    if service := decisions.WITH_WORDS_ONLY.get(action):
        return service(card, **answer), ""
    changes = _variant(request, card) if action == "variant" else _changes(request, card)
    answer |= {"arguments": changes, "override": action == "override"}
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
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    place, card = Place.of(request, REVIEW), get_object_or_404(review_queue.CARDS, pk=pk)
    try:
        holds.undo(card, by=request.user)
    except Refusal as refusal:
        messages.warning(request, str(refusal))
    else:
        messages.info(request, f"{card.mandate.subject}: undone. Nothing has left.")
    return redirect(place.url_of(Entry(card.mandate.subject, None, card_id=pk)))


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


def _variant(request: SignedInRequest, card: Proposal) -> Mapping[str, Any]:
    call = call_for(card)
    if not (variant := call and call.variants().get(request.POST["variant"])):
        raise Conflict("This card is not as you saw it. Read it again before you decide.")
    return variant[1]


def _changes(request: SignedInRequest, card: Proposal) -> dict[str, Any]:
    call = call_for(card)
    if call is None:
        raise Conflict(what_became_of(card))
    return cleaned(EditorForm(call, request.POST))


def _following(place: Place, card: Proposal, order: list[Entry]) -> str:
    """The ticket's other cards come first. Whoever has turned its draft down may want to write."""
    key = card.mandate.subject
    theirs = review_queue.waiting_for(place.request.user).exclude(pk=card.pk)
    if other := theirs.filter(mandate__subject=key).first():
        return place.url_of(Entry(key, None, card_id=other.pk))
    ticket = Ticket.objects.led_to_by(key).first()
    is_sent = card.tool == ReplyToCustomer.name and card.status in MAY_HAVE_HAPPENED
    moves_on = place.is_review or (place.is_a_queue and is_sent)
    if ticket and (not moves_on or (card.was_denied and card.reason.startswith(HANDLE_IT_MYSELF))):
        return place.url_of(Entry(ticket.key, ticket.pk))
    is_a_draft = card.tool == ReplyToCustomer.name and card.decided_at and not card.mandate.by_hand
    if place.is_review and is_a_draft and (exercise := dealing.now_and_then(place.request.user)):
        return f"{exercise.get_absolute_url()}?{place.query}"
    return place.url_of(place.after(key, order))
