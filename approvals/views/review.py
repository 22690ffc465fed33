"""The review page: the queue, one card, and the answers to it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from approvals import decisions, marks, queue, routing, switch
from approvals.assessment import call_for
from approvals.errors import Conflict, Invalid, Refusal
from approvals.explain import what_became_of
from approvals.models import Proposal, User
from approvals.models.proposals import Action, Status
from approvals.panels import panel_for
from approvals.policy.terms import Role, Ruling
from approvals.standing import approved_by
from approvals.summary import whom
from approvals.text import clean
from approvals.views.forms import AnswerForm, EditorForm
from approvals.views.requests import SignedInRequest

PAGE_SIZE = 50


@require_safe
def review(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    return _page(request, None if pk is None else get_object_or_404(queue.CARDS, pk=pk))


@require_POST
def decide(request: SignedInRequest, pk: int) -> HttpResponse:
    proposal = get_object_or_404(queue.CARDS, pk=pk)
    try:
        answer = _cleaned(AnswerForm(request.POST))
        match answer.pop("action"):
            case "approve":
                decided = decisions.approve(proposal, by=request.user, **answer)
            case "deny":
                decided = decisions.deny(proposal, by=request.user, **answer)
            case _:
                changes = _changes(request, proposal)
                decided = decisions.edit(proposal, by=request.user, arguments=changes, **answer)
    except Refusal as refusal:
        return _page(request, queue.CARDS.get(pk=pk), refusal)
    return _on_to_the_next(request, decided)


@require_POST
def settle(request: SignedInRequest, pk: int) -> HttpResponse:
    proposal = get_object_or_404(queue.CARDS, pk=pk)
    try:
        if request.POST.get("action") not in (Action.HAPPENED, Action.DID_NOT_HAPPEN):
            raise Invalid("Say whether it went through or not.")
        happened = request.POST["action"] == Action.HAPPENED
        settled = decisions.settle(proposal, by=request.user, happened=happened)
    except Refusal as refusal:
        return _page(request, queue.CARDS.get(pk=pk), refusal)
    return _on_to_the_next(request, settled)


@require_POST
def hand_over(request: SignedInRequest, pk: int) -> HttpResponse:
    proposal = get_object_or_404(queue.CARDS, pk=pk)
    try:
        card = routing.hand_over(proposal, by=request.user, to=clean(request.POST.get("to", "")))
    except Refusal as refusal:
        return _page(request, queue.CARDS.get(pk=pk), refusal)
    return _on_to_the_next(request, card, f"It is with {card.holder} now.")


@require_POST
def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    """The diff and the checks for an edit as it is typed. This changes nothing."""
    proposal = get_object_or_404(queue.CARDS, pk=pk)
    context: dict[str, Any] = {}
    try:
        edited = decisions.preview_edit(proposal, _changes(request, proposal))
    except Refusal as refusal:
        context["problem"] = str(refusal)
    else:
        context["findings"] = edited.case.findings
        if edited.verdict.ruling is Ruling.BLOCK and not edited.case.findings:
            context["problem"] = edited.verdict.reason
        if edited.verdict.ruling is Ruling.ASK:
            needs = edited.verdict.approvers, edited.verdict.approvals
            context["needs"] = (
                whom(*needs) if needs[1] > 1 or not request.user.has_role(needs[0]) else ""
            )
        if edited.card and edited.card.text != proposal.card.text:
            context["diff"] = marks.diff(proposal.card.text, edited.card.text)
    return render(request, "approvals/preview.html", context)


def _changes(request: SignedInRequest, proposal: Proposal) -> dict[str, Any]:
    call = call_for(proposal)
    if call is None:
        raise Conflict(what_became_of(proposal))
    return _cleaned(EditorForm(call, request.POST))


def _cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        faults = (f"{name.capitalize()}: {errors[0]}" for name, errors in form.errors.items())
        raise Invalid(" ".join(faults))
    return form.cleaned_data


def _on_to_the_next(request: SignedInRequest, decided: Proposal, news: str = "") -> HttpResponse:
    messages.info(request, f"{decided.card.title}: {news or what_became_of(decided)}")
    return redirect(reverse("review", query={"show": "all"} if _tab(request) == "all" else None))


def _tab(request: SignedInRequest) -> str:
    show = request.GET.get("show", "")
    return show if show in ("all", "decided") else "mine"


def _page(
    request: SignedInRequest, proposal: Proposal | None, refusal: Refusal | None = None
) -> HttpResponse:
    tab = _tab(request)
    cards = {
        "mine": queue.waiting_for(request.user),
        "all": queue.waiting(),
        "decided": queue.decided(),
    }
    page = Paginator(cards[tab], PAGE_SIZE).get_page(request.GET.get("page"))
    proposal = proposal or next(iter(page), None)
    context = {"tab": tab, "page": page, "all_waiting": cards["all"].count(), "refusal": refusal}
    if proposal:
        context |= _card(request, proposal)
    if proposal and proposal.status == Status.PENDING:
        context |= _authority(request, proposal)
    status = refusal.status if refusal else 200
    return render(request, "approvals/review.html", context, status=status)


def _card(request: SignedInRequest, proposal: Proposal) -> dict[str, Any]:
    pending = proposal.status == Status.PENDING
    # A refused edit comes back in the editor, whatever has become of its card.
    editing = request.POST.get("action") == "edit" or bool(request.POST.get("editing"))
    call = call_for(proposal) if pending or editing else None
    drafts = [answer.shown["text"] for answer in proposal.decisions.filter(action=Action.EDIT)]
    return {
        "proposal": proposal,
        "card": proposal.card,
        "pending": pending,
        "outcome": "" if pending else what_became_of(proposal),
        "may_decide": request.user.has_role(proposal.approvers),
        "editor": EditorForm(call, request.POST if editing else None) if call else None,
        "editing": editing,
        "outgoing": call is not None and call.outgoing,
        "changed": pending and request.GET.get("shown", proposal.digest) != proposal.digest,
        "edit_diff": marks.diff(drafts[0], proposal.card.text) if any(drafts) else None,
        "calls": proposal.mandate.proposals.order_by("pk").defer("result"),
        "panel": panel_for(proposal.mandate),
    }


def _authority(request: SignedInRequest, card: Proposal) -> dict[str, Any]:
    able = list(routing.who_can_decide(card))
    approvers = User.objects.filter(pk__in=approved_by(card, Role(card.approvers)))
    approved = list(approvers.order_by("username"))
    return {
        "approved": approved,
        "needs_someone_else": request.user in approved and len(approved) < card.approvals_needed,
        "too_few_people": len(approved) + len(able) < card.approvals_needed,
        "holder": card.holder if card.holder in able else None,
        "colleagues": [user for user in able if user not in (request.user, card.holder)],
        "stopped": switch.holds(card),
    }
