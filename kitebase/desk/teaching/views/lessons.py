"""Asking for a lesson, following one, and the page of gaps."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from approvals.gate import review_queue
from approvals.models import Proposal
from approvals.plumbing.errors import Refusal
from approvals.views.requests import SignedInRequest, for_managers, for_the_team, telling, ticked
from kitebase.desk.models import Lesson
from kitebase.desk.teaching import gaps, lessons


@require_POST
@for_the_team
def remember(request: SignedInRequest) -> HttpResponse:
    """From the workspace, it leaves them where they are."""
    [pk] = ticked(request, "card", 1) or [0]
    in_place = "X-Live" in request.headers
    try:
        lesson = lessons.remember(get_object_or_404(review_queue.CARDS, pk=pk), by=request.user)
    except Refusal as refusal:
        return HttpResponse(str(refusal), "text/plain; charset=utf-8", refusal.status)
    return HttpResponse(status=204) if in_place else redirect(lesson)


@require_safe
def lesson(request: SignedInRequest, pk: int) -> HttpResponse:
    """Leads to its newest card, or to its run until it has one."""
    found = get_object_or_404(Lesson, pk=pk)
    cards = Proposal.objects.filter(mandate=found.mandate_id or 0, expires_at__isnull=False)
    card = cards.order_by("pk").last()
    return redirect(card) if card else redirect("run", found.mandate_id)


@require_safe
@for_managers
def gaps_page(request: SignedInRequest) -> HttpResponse:
    context = {"questions": gaps.questions(), "topics": gaps.topics(), "days": gaps.PERIOD.days}
    return render(request, "teaching/gaps.html", context)


@require_POST
@for_managers
def draft_article(request: SignedInRequest) -> HttpResponse:
    with telling(request):
        lessons.draft_article(ticked(request, "reply", lessons.MOST_REPLIES + 1), by=request.user)
        messages.success(request, "The agent is drafting an article. It will be in To review.")
    return redirect("gaps")
