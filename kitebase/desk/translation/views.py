"""What the workspace shows of translations, and what its buttons for them post to."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from approvals.models import Proposal, User
from approvals.plumbing.errors import Invalid, Refusal
from approvals.plumbing.text import accept, clean
from approvals.policy.terms import Severity
from approvals.views.requests import SignedInRequest, for_the_team, ticked
from kitebase.desk import work
from kitebase.desk.models import Message, Ticket
from kitebase.desk.translation import store
from kitebase.desk.translation.languages import base_of, language_name, looks_foreign
from kitebase.desk.translation.store import MOST_TRANSLATED, Rendering

NEWEST_MESSAGES = 6
NO_LANGUAGES = "First say which languages you read, on the page of your account."


def translations_context(
    user: User, ticket: Ticket, messages: Sequence[Message], card: Proposal | None
) -> dict[str, Any]:
    """It asks for those of the card and the newest messages that they seem to need."""
    if not user.languages:
        return {"may_need_translations": base_of(ticket.language) not in ("", "en")}
    drafts = [card.card.text] if card and card.card.text else []
    found = store.made(ticket, [*(each.body for each in messages), *drafts], user.languages[0])
    is_foreign = base_of(ticket.language) not in ("", *user.languages)
    spoken = [m.body for m in messages if m.kind != Message.Kind.NOTE and not m.automatic]
    waiting = drafts if card and card.is_open else []
    for text in [*spoken[-NEWEST_MESSAGES:], *waiting]:
        is_wanted = text and text not in found and not (user.is_auditor or ticket.spam)
        if is_wanted and (is_foreign or looks_foreign(text, user.languages)):
            found[text] = store.ask(ticket, text, user.languages[0], by=user)
    theirs = _their_language(ticket, [found.get(m.body) for m in messages if m.writer_id])
    return {
        "translations": found,
        "own_language": language_name(user.languages[0]),
        "their_language": base_of(theirs) not in ("", *user.languages) and language_name(theirs),
        "their_code": theirs,
    }


@require_POST
@for_the_team
def show(request: SignedInRequest, key: str) -> HttpResponse:
    """Asks for a message's or a card's, which then appears beneath it."""
    ticket = get_object_or_404(Ticket.objects.led_to_by(key))
    messages = ticket.messages.filter(pk__in=ticked(request, "message", 1))
    cards = Proposal.objects.filter(pk__in=ticked(request, "card", 1), mandate__subject=ticket.key)
    if not request.user.languages:
        return HttpResponse(NO_LANGUAGES, "text/plain; charset=utf-8", 422)
    for text in filter(None, [*(m.body for m in messages), *(each.card.text for each in cards)]):
        store.ask(ticket, text, request.user.languages[0], by=request.user, again=True)
    return HttpResponse(status=204)


@require_POST
@for_the_team
def typed(request: SignedInRequest, key: str) -> HttpResponse:
    """For what someone is writing. The page posts it again until it is no longer awaited."""
    ticket, form = get_object_or_404(Ticket.objects.led_to_by(key)), request.POST
    try:
        text = accept(form.get("text", ""), name="text to translate", limit=MOST_TRANSLATED)
        into = clean(form.get("into", ""))
        known = store.made(ticket, [text], into).get(text)
        if known is None or "again" in form:
            _refuse_if_unfit(ticket, text, into, request.user)
            known = store.ask(ticket, text, into, by=request.user, again="again" in form)
    except Refusal as refusal:
        return JsonResponse({"problem": str(refusal)})
    state = {"is_awaited": known.is_awaited, "problem": known.row.problem, "words": known.words}
    return JsonResponse(state)


def _refuse_if_unfit(ticket: Ticket, text: str, into: str, by: User) -> None:
    """In another language, the outgoing check would no longer know a note's words."""
    if not by.languages:
        raise Invalid(NO_LANGUAGES)
    if into == by.languages[0]:
        return
    if not (into.isascii() and into.replace("-", "").isalnum() and len(into) <= 20):
        raise Invalid("Set the ticket's language first.")
    findings = work.preview_reply(ticket, text, by=by).case.findings
    if copied := [
        f.message for f in findings if f.kind == "copied" and f.severity is Severity.BLOCK
    ]:
        raise Invalid(f"The outgoing check blocks it. {copied[0]}")


def _their_language(ticket: Ticket, of_their_messages: Sequence[Rendering | None]) -> str:
    heard = [each.row.language for each in of_their_messages if each and each.row.language]
    return ticket.language or next(reversed(heard), "")
