"""What a page needs to show one card, with its editor and its answers."""

from typing import Any

from approvals.gate import review_queue, stop_switch
from approvals.gate.assessment import call_for
from approvals.gate.earlier_calls import History
from approvals.gate.explanations import what_became_of
from approvals.gate.reassessment import approved_by
from approvals.models import Proposal, User
from approvals.models.cards import Card
from approvals.models.proposals import Status
from approvals.plumbing.errors import Conflict, Refusal
from approvals.policy.terms import Role, Ruling
from approvals.tools import Tool
from approvals.tools.subjects import subjects
from approvals.views import highlights
from approvals.views.forms import EditorForm
from approvals.views.requests import SignedInRequest


def card_context(
    request: SignedInRequest, card: Proposal, refusal: Refusal | None
) -> dict[str, Any]:
    """The context of approvals/card.html."""
    context = _card(request, card) | {"refusal": refusal}
    if card.status == Status.PENDING:
        return context | _authority(request, card)
    # What became of the card is told once, in its state, which is kept up to date.
    return context | {"too_late": isinstance(refusal, Conflict)}


def _card(request: SignedInRequest, proposal: Proposal) -> dict[str, Any]:
    pending = proposal.status == Status.PENDING
    # Whatever has become of a card, its editor is there to give a person their draft back.
    call = call_for(proposal) if proposal.verdict == Ruling.ASK else None
    form = request.POST
    editing = form.get("action") in ("edit", "override") or bool(form.get("editing"))
    if pending and form.get("digest", proposal.digest) != proposal.digest:
        # They must read a colleague's version first. The page then offers them their own.
        editing = False
    history = History.before(call) if call else None
    last_draft = history and history.sent_back
    return {
        "plan": history and history.plan,
        "last_draft": last_draft,
        "revision_diff": last_draft
        and highlights.changes(_words(last_draft.card), _words(proposal.first_card())),
        "follow_ups": proposal.mandate.follow_ups.select_related("by"),
        "proposal": proposal,
        "card": proposal.card,
        "call": call,
        "reasons": _reasons(call) if call else [],
        "pending": pending,
        "outcome": "" if pending else what_became_of(proposal),
        "successor": None if pending else review_queue.successor(proposal),
        "unsent_edit": _unsent_edit(call, request.user) if call and pending else None,
        "may_decide": request.user.has_role(proposal.approvers),
        "editor": EditorForm(call, request.POST if editing else None) if call else None,
        "editing": editing,
        # A card that was drawn during its hold lacks part of its form, should it come back.
        "answerable": proposal.digest if pending else "",
        "changed": pending and request.GET.get("shown", proposal.digest) != proposal.digest,
        "decisions": proposal.decisions.select_related("by"),
        "edit_diff": highlights.edits(proposal.first_card(), proposal.card),
        "calls": proposal.mandate.calls,
        "panel": subjects().panel(proposal.mandate),
    }


def _unsent_edit(call: Tool[Any], user: User) -> dict[str, Any] | None:
    """Their edit of an earlier card for the same thing, as values for this one's editor."""
    edit = review_queue.unsent_edit(call.proposal, user)
    if edit is None:
        return None
    editor, arguments = EditorForm(call), call.proposal.arguments
    fixed = (arguments.keys() & call.gist().keys()) - editor.fields.keys()
    if any(edit.get(name) != arguments[name] for name in fixed):
        return None
    values: dict[str, object] = {}
    for field in editor.visible_fields():
        value = field.field.prepare_value(edit.get(field.name))
        if isinstance(value, list):
            offered = (str(box.data["value"]) for box in field.subwidgets)
            values |= {f"{field.html_name}={each}": each in map(str, value) for each in offered}
        elif value is not None:
            values[field.html_name] = str(value)
    return {"values": values}


def _reasons(call: Tool[Any]) -> list[dict[str, object]]:
    """Each common reason, with what its button does."""
    back = call.reasons_to_revise
    denying = [(reason, "Deny") for reason in call.common_reasons if reason not in back]
    each = enumerate([*denying, *((reason, "Send back") for reason in back)], 1)
    return [{"key": key, "words": words, "verb": verb} for key, (words, verb) in each]


def _words(card: Card) -> str:
    lines = (f"{label}: {value}" for label, value in card.lines.items())
    return card.text or " · ".join([card.title, *lines])


def _authority(request: SignedInRequest, card: Proposal) -> dict[str, Any]:
    able = list(review_queue.who_can_decide(card))
    ids = approved_by(card, Role(card.approvers))
    approved = list(User.objects.filter(pk__in=ids).order_by("username")) if ids else []
    return {
        "approved": approved,
        "needs_someone_else": request.user in approved and len(approved) < card.approvals_needed,
        "too_few_people": len(approved) + len(able) < card.approvals_needed,
        "holder": card.holder if card.holder in able else None,
        "colleagues": [user for user in able if user not in (request.user, card.holder)],
        "stopped": stop_switch.holds(card),
    }
