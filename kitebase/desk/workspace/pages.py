"""The workspace. Each of its addresses draws the same screen, with something else open."""

from datetime import datetime
from functools import cache
from typing import Any

from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from approvals.gate import review_queue
from approvals.models import Proposal, User
from approvals.models.active_policy import read_once
from approvals.models.people import the_team
from approvals.plumbing.errors import Refusal
from approvals.plumbing.statements import compiled, totals
from approvals.views.card import card_context
from approvals.views.requests import SignedInRequest
from kitebase.desk import mentions
from kitebase.desk.exercises import dealing
from kitebase.desk.exercises.scene import KEY, TO_REVEAL, Scene
from kitebase.desk.folders import Folder
from kitebase.desk.models import Exercise, Practice, Ticket, ticket_led_to_by
from kitebase.desk.translation.views import translations_context
from kitebase.desk.workspace import seats
from kitebase.desk.workspace.conversation import ticket_context
from kitebase.desk.workspace.places import REVIEW, Place
from kitebase.desk.workspace.row_html import html_of
from kitebase.desk.workspace.rows import rows_of


@require_safe
def review(request: SignedInRequest) -> HttpResponse:
    """With the first card that no colleague has open."""
    place = Place(request, REVIEW)
    if (first := place.first_free(place.page()[1])) is None:
        return screen(place)
    return screen_of_card(place, review_queue.CARDS.get(pk=first.card_id or 0), chosen=False)


@require_safe
def card(request: SignedInRequest, pk: int) -> HttpResponse:
    place, found = Place.of(request, REVIEW), get_object_or_404(review_queue.CARDS, pk=pk)
    ended = request.session.pop(TO_REVEAL, None)
    if ended and Exercise.objects.filter(pk=ended, source=pk).exists():
        return redirect(f"{reverse('exercise', args=[ended])}?{place.query}")
    exercise = None if found.in_queue else dealing.open_for(request.user).filter(source=pk).first()
    if scene := Scene.of(exercise):
        return screen_of_exercise(place, scene)
    return screen_of_card(place, found)


@require_safe
def ticket_list(request: SignedInRequest) -> HttpResponse:
    place = Place.of(request, Folder.ALL)
    return review(request) if place.is_review else screen(place)


@require_safe
def ticket(request: SignedInRequest, key: str) -> HttpResponse:
    found = ticket_or_404(key)
    if found.key == key.upper() or "X-Live" in request.headers:
        return screen(place_of(request, found), found)
    if found.has_taken_in(key):
        messages.info(request, f"{key.upper()} was merged into this ticket.")
    return redirect(f"{found.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))


@require_safe
def step(request: SignedInRequest) -> HttpResponse:
    """Leads to the next or the previous ticket that no colleague has open."""
    place, key = Place.of(request, REVIEW), request.GET.get("from", "")
    entry = place.beside(key, forwards="back" not in request.GET)
    return redirect(place.url_of(entry)) if entry else HttpResponse(status=204)


@require_safe
def list_alone(request: SignedInRequest) -> HttpResponse:
    """For a page whose own ticket has not changed."""
    key = request.GET.get("open", "")
    scene = Scene.of(dealing.open_for(request.user).first()) if key.startswith(KEY) else None
    context = _list_context(Place.of(request, Folder.ALL), Practice.current(), key, scene)
    return render(request, "workspace/frame.html", context)


def ticket_or_404(key: str) -> Ticket:
    if (found := ticket_led_to_by(key)) is None:
        raise Http404
    return found


def place_of(request: SignedInRequest, ticket: Ticket) -> Place:
    """A link from elsewhere names no list."""
    usual = Folder.NEEDS_REPLY if ticket.needs_reply else Folder.ALL
    return Place.of(request, Folder.SPAM if ticket.spam else usual)


def screen_of_card(place: Place, card: Proposal, **more: Any) -> HttpResponse:
    return screen(place, ticket_led_to_by(card.mandate.subject), card, **more)


def screen_of_exercise(place: Place, scene: Scene) -> HttpResponse:
    context = _list_context(place, Practice.current(), scene.key, scene)
    title = f"{scene.ticket} {scene.ticket.subject}"
    context |= {"chosen": True, "title": title}
    context["drawn"] = scene.html(place, context)
    return render(place.request, "workspace/workspace.html", context)


@read_once()
def screen(
    place: Place,
    ticket: Ticket | None = None,
    card: Proposal | None = None,
    *,
    refusal: Refusal | None = None,
    refused_form: str = "",
    chosen: bool = True,
    more: dict[str, Any] | None = None,
) -> HttpResponse:
    """A refusal is the card's, unless `refused_form` names another form."""
    request, practice = place.request, Practice.current()
    key = ticket.key if ticket else card.mandate.subject if card else ""
    if key and _is_looking(request):
        _sit_down(request, key, ticket)
    title = f"{ticket} {ticket.subject}" if ticket and chosen else place.label
    context: dict[str, Any] = _list_context(place, practice, key) | {
        "chosen": chosen,
        "title": title,
    }
    if ticket:
        context |= ticket_context(request, ticket, practice, refused_form)
        card = card or _first_of(context["cards"], request.user)
        context |= translations_context(request.user, ticket, context["conversation"], card)
    if card:
        context |= card_context(request, card, None if refused_form else refusal)
    context |= {"ticket_refusal": refusal if refused_form else None, "refused_form": refused_form}
    status = refusal.status if refusal else 200
    return render(request, "workspace/workspace.html", context | (more or {}), status=status)


def _list_context(
    place: Place, practice: Practice, open_key: str, scene: Scene | None = None
) -> dict[str, Any]:
    page, entries = place.page()
    is_review, rows = place.is_review and place.is_a_queue, rows_of(entries, practice)
    if scene:
        rows.insert(sum(row.entry.is_urgent for row in rows), scene.row(practice))
    user = place.request.user
    return {
        "place": place,
        "open_key": open_key,
        "page": page,
        "rows": rows,
        "drawn_rows": [html_of(r, reader=user, query=place.query, open_key=open_key) for r in rows],
        "has_exercises": bool(practice.exercise_one_in),
        "holds": _holds_of(user.pk, timezone.now()),
        "team": cache(the_team),
        "all_waiting": lambda: _tickets_with_cards()[0]["count"],
        "can_batch": is_review and place.cards.batchable()[1:].exists(),
    }


@compiled
def _holds_of(user_id: int, now: datetime) -> QuerySet[Proposal]:
    held = review_queue.undoable(now)
    return held.filter(decisions__by=user_id, decisions__undone_at=None).distinct()


@compiled
def _tickets_with_cards() -> QuerySet[Any, dict[str, int]]:
    return totals(review_queue.waiting(), count=Count("mandate__subject", distinct=True))


def _first_of(cards: list[Proposal], user: User) -> Proposal | None:
    return next((each for each in cards if user.has_role(each.approvers)), next(iter(cards), None))


def _is_looking(request: SignedInRequest) -> bool:
    """A tab in the background goes on catching up."""
    return request.headers.get("X-Live") != "hidden"


def _sit_down(request: SignedInRequest, key: str, ticket: Ticket | None) -> None:
    if not request.user.is_auditor:
        (seats.keep if "X-Live" in request.headers else seats.take)(key, request.user)
    if ticket:
        mentions.have_been_read(ticket, request.user)
